package format

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gongbench/gong/models/excerpt"
)

// A Reader carries out one READ. Each method leaves its variable alone if a list has a null value for it.
type Reader struct {
	control
	fetch  func() (string, error)
	record string
	list   list
}

// NewReader starts input by a format, or list-directed input if that is nil. It takes lines from fetch, whose error,
// such as io.EOF, it passes on.
func NewReader(format *Format, fetch func() (string, error)) (*Reader, error) {
	r := &Reader{control: control{format: format}, fetch: fetch}
	return r, r.nextRecord()
}

func (r *Reader) literal(string) error { return errors.New("a format for input may not hold a string") }

func (r *Reader) nextRecord() (err error) {
	r.record, err = r.fetch()
	r.column = 0
	return err
}

// Close ends the statement.
func (r *Reader) Close() (err error) {
	if r.format != nil {
		_, err = r.advance(r, false)
	}
	return err
}

func (r *Reader) take(width int) string {
	field := r.record[min(r.column, len(r.record)):min(r.column+width, len(r.record))]
	r.column += width
	return field
}

// field returns the text of a number or a logical value, without blanks. The edit is nil in a list.
func (r *Reader) field(item string, codes ...string) (text string, e *edit, present bool, err error) {
	if r.format == nil {
		text, present, err = r.listValue(false)
		return text, nil, present, err
	}
	if e, err = r.next(r, item, codes...); err != nil {
		return "", nil, false, err
	}
	if e.width == 0 {
		return "", nil, false, fmt.Errorf("%s needs a positive width for input", e.code)
	}
	start := r.column
	text, _, short := strings.Cut(r.take(e.width), ",")
	if short {
		r.column = start + len(text) + 1
	}
	blank := ""
	if r.blanksAreZeros && item != "LOGICAL" {
		blank = "0"
	}
	return strings.ReplaceAll(strings.TrimLeft(text, " \t"), " ", blank), e, true, nil
}

func badValue(text, want string) error {
	return fmt.Errorf("bad input: %s is not %s", excerpt.Quote(text), want)
}

// Integer reads an integer that takes so many bytes.
func (r *Reader) Integer(bytes int, store func(int64)) error {
	text, e, present, err := r.field("INTEGER", "I")
	if !present {
		return err
	}
	if e != nil && text == "" {
		text = "0"
	}
	value, err := strconv.ParseInt(text, 10, 8*bytes)
	if errors.Is(err, strconv.ErrRange) {
		return badValue(text, fmt.Sprintf("within the range of INTEGER*%d", bytes))
	} else if err != nil {
		return badValue(text, "an INTEGER")
	}
	store(value)
	return nil
}

var (
	realSyntax = regexp.MustCompile(`(?i)^([+-]?(?:\d+\.?\d*|\.\d+))(?:[ED]([+-]?\d{1,9})|([+-]\d{1,9}))?$`)
	// A field may leave out all the digits before its exponent.
	noDigits  = regexp.MustCompile(`(?i)^[+-]?\.?(?:[ED][+-]?\d+)?$`)
	nonFinite = regexp.MustCompile(`(?i)^(?:[+-]?inf(?:inity)?|nan)$`)
)

// Real reads a real that takes so many bytes.
func (r *Reader) Real(bytes int, store func(float64)) error {
	text, e, present, err := r.field("REAL", "F", "E", "ES", "D")
	if !present {
		return err
	}
	plain := text
	switch parts := realSyntax.FindStringSubmatch(text); {
	case parts != nil:
		exponent, _ := strconv.Atoi(parts[2] + parts[3]) // 0 if there is none
		if e != nil && parts[2]+parts[3] == "" {
			exponent = -r.scale
		}
		if e != nil && !strings.Contains(text, ".") {
			exponent -= e.digits
		}
		plain = parts[1] + "e" + strconv.Itoa(exponent)
	case e != nil && noDigits.MatchString(text):
		plain = "0"
	case !nonFinite.MatchString(text):
		return badValue(text, "a number")
	}
	value, err := strconv.ParseFloat(plain, 8*bytes)
	if err != nil {
		return badValue(text, fmt.Sprintf("within the range of REAL*%d", bytes))
	}
	store(value)
	return nil
}

// Logical reads T or F, which may follow a point and start a word.
func (r *Reader) Logical(store func(bool)) error {
	text, _, present, err := r.field("LOGICAL", "L")
	if !present {
		return err
	}
	word := strings.ToUpper(strings.TrimPrefix(text, "."))
	if word == "" || word[0] != 'T' && word[0] != 'F' {
		return badValue(text, "T or F")
	}
	store(word[0] == 'T')
	return nil
}

// Text reads characters, and pads them with blanks.
func (r *Reader) Text(into []byte) error {
	var text string
	if r.format == nil {
		value, present, err := r.listValue(true)
		if text = value; !present {
			return err
		}
	} else if e, err := r.next(r, "CHARACTER", "A"); err != nil {
		return err
	} else if e.width == absent {
		text = r.take(len(into))
	} else {
		r.column += max(0, e.width-len(into))
		text = r.take(min(e.width, len(into)))
	}
	for i := copy(into, text); i < len(into); i++ {
		into[i] = ' '
	}
	return nil
}
