package format

import (
	"strconv"
	"strings"
)

// list is the state of list-directed input.
type list struct {
	// value is still due so many times. It is a null value unless present.
	value   string
	present bool
	repeats int
	// afterValue says that the next comma only ends the last value, and ended that a slash has ended the input.
	afterValue, ended bool
}

func (r *Reader) listValue(isText bool) (value string, present bool, err error) {
	l := &r.list
	for l.repeats == 0 && !l.ended && err == nil {
		rest := strings.TrimLeft(r.record[r.column:], " \t")
		switch r.column = len(r.record) - len(rest); {
		case rest == "":
			err = r.nextRecord()
		case rest[0] == '/':
			l.ended = true
		case rest[0] == ',':
			if r.column++; !l.afterValue {
				return "", false, nil
			}
			l.afterValue = false
		default:
			err = r.scanValue(rest, isText)
		}
	}
	if l.ended || err != nil {
		return "", false, err
	}
	l.repeats--
	return l.value, l.present, nil
}

// scanValue takes c, r*c or r* from the rest of the record.
func (r *Reader) scanValue(rest string, isText bool) error {
	l := &r.list
	l.repeats, l.present, l.afterValue = 1, true, true
	if digits := len(rest) - len(strings.TrimLeft(rest, "0123456789")); strings.HasPrefix(rest[digits:], "*") {
		if count, err := strconv.Atoi(rest[:digits]); err == nil && count > 0 {
			l.repeats, rest, r.column = count, rest[digits+1:], r.column+digits+1
		}
	}
	if isText && rest != "" && (rest[0] == '\'' || rest[0] == '"') {
		return r.scanQuoted()
	}
	end := strings.IndexAny(rest, " \t,/")
	if end < 0 {
		end = len(rest)
	}
	l.value, l.present, r.column = rest[:end], end > 0, r.column+end
	return nil
}

// scanQuoted takes a string, which may go on over several lines.
func (r *Reader) scanQuoted() error {
	quote := r.take(1)
	var value strings.Builder
	for {
		part, rest, closed := strings.Cut(r.record[r.column:], quote)
		value.WriteString(part)
		if !closed {
			if err := r.nextRecord(); err != nil {
				return err
			}
			continue
		}
		if r.column += len(part) + 1; !strings.HasPrefix(rest, quote) {
			r.list.value = value.String()
			return nil
		}
		value.WriteString(r.take(1))
	}
}
