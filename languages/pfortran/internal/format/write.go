package format

import (
	"strconv"
	"strings"
)

// A Writer carries out one WRITE.
type Writer struct {
	control
	emit   func(line []byte, ended bool) error
	record []byte
	// afterText says that the last item of a list was CHARACTER, which the next such item joins.
	afterText bool
}

// NewWriter starts output by a format, or list-directed output if that is nil. It hands each line to emit.
func NewWriter(format *Format, emit func(line []byte, ended bool) error) *Writer {
	return &Writer{control: control{format: format}, emit: emit}
}

func (w *Writer) literal(text string) error {
	end := w.column + len(text)
	if end > maxRecord {
		return errLongRecord
	}
	for len(w.record) < end {
		w.record = append(w.record, ' ')
	}
	w.column += copy(w.record[w.column:], text)
	return nil
}

func (w *Writer) nextRecord() error {
	line := w.record
	w.record, w.column = w.record[:0], 0
	return w.emit(line, true)
}

// listItem writes one item of list-directed output.
func (w *Writer) listItem(text string) error {
	w.afterText = false
	return w.literal(" " + text)
}

// Integer writes an integer that takes so many bytes.
func (w *Writer) Integer(value int64, bytes int) error {
	digits := strconv.FormatInt(value, 10)
	if w.format == nil {
		return w.listItem(fit(digits, map[int]int{4: 11, 8: 20}[bytes]))
	}
	e, err := w.next(w, "INTEGER", "I")
	if err != nil {
		return err
	}
	digits = strings.TrimPrefix(digits, "-")
	if e.code == "I" && e.digits == 0 && value == 0 {
		return w.literal(fit("", max(e.width, 1)))
	}
	if e.code == "I" {
		digits = zeros(e.digits-len(digits)) + digits
	}
	return w.literal(fit(w.sign(value < 0)+digits, e.width))
}

// Real writes a real that takes so many bytes.
func (w *Writer) Real(value float64, bytes int) error {
	if w.format == nil {
		return w.listItem(listReal(value, bytes))
	}
	e, err := w.next(w, "REAL", "F", "E", "ES", "D")
	if err != nil {
		return err
	}
	text, err := w.real(value, *e)
	if err != nil {
		return err
	}
	return w.literal(text)
}

// Logical writes T or F.
func (w *Writer) Logical(value bool) error {
	text := "F"
	if value {
		text = "T"
	}
	if w.format == nil {
		return w.listItem(text)
	}
	e, err := w.next(w, "LOGICAL", "L")
	if err != nil {
		return err
	}
	return w.literal(fit(text, e.width))
}

// Text writes characters.
func (w *Writer) Text(value []byte) error {
	if w.format == nil {
		if !w.afterText {
			w.column++
		}
		w.afterText = true
		return w.literal(string(value))
	}
	e, err := w.next(w, "CHARACTER", "A")
	if err != nil {
		return err
	}
	if e.width == absent {
		return w.literal(string(value))
	}
	return w.literal(fit(string(value[:min(len(value), e.width)]), e.width))
}

// Close ends the statement, and with advance the line too.
func (w *Writer) Close(advance bool) error {
	if w.format != nil {
		if _, err := w.advance(w, false); err != nil {
			return err
		}
	}
	if advance && !w.staysOnLine {
		return w.nextRecord()
	}
	if err := w.literal(""); err != nil {
		return err
	}
	return w.emit(w.record, false)
}

func (c *control) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.plus:
		return "+"
	}
	return ""
}

func zeros(n int) string { return strings.Repeat("0", max(n, 0)) }

// fit puts the text at the right of a field, or fills that with asterisks if it is too narrow. A width of 0 fits any.
func fit(text string, width int) string {
	switch {
	case width == 0:
		return text
	case len(text) > width:
		return strings.Repeat("*", width)
	}
	return strings.Repeat(" ", width-len(text)) + text
}
