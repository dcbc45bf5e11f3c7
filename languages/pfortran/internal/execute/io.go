package execute

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/pfortran/internal/format"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
	"github.com/gongbench/gong/models/excerpt"
)

// An IO is READ, WRITE, OPEN, CLOSE or REWIND.
type IO struct {
	ir.At
	Keyword string
	// Unit is nil if the records are the CHARACTER values Internal.
	Unit     ir.Expr
	Internal Elements
	// Format is nil for list-directed input and output.
	Format  *ir.Text
	Options []Option
	// Items are the statements that run the list: Items, and loops around them.
	Items []ir.Stmt
	// Status, OnEnd and OnError may be nil.
	Status         ir.Place
	OnEnd, OnError *ir.Label
}

// An Option is a specifier whose value is CHARACTER.
type Option struct {
	Name  string
	Value ir.Text
}

// The values of IOSTAT.
const (
	statusEnd   = -1
	statusError = 1
)

// An ioStatement is a compiled IO.
type ioStatement struct {
	*IO
	unit     func(interp.Frame) int64
	internal func(interp.Frame) view
	options  map[string]func(interp.Frame) []byte
	items    interp.Step
	// parsed is the format whose text was last parsedText.
	format     func(interp.Frame) []byte
	parsed     *format.Format
	parsedText []byte
}

// Compile implements interp.Statement.
func (s *IO) Compile(c *interp.Compiler) interp.Step {
	compiled := &ioStatement{IO: s, options: map[string]func(interp.Frame) []byte{}, items: c.Block(s.Items)}
	if s.Unit != nil {
		compiled.unit = c.Int(s.Unit)
	} else {
		compiled.internal = s.Internal.compile(c)
	}
	if s.Format != nil {
		compiled.format = c.Text(*s.Format)
	}
	for _, option := range s.Options {
		compiled.options[option.Name] = c.Text(option.Value)
	}
	var status func(interp.Frame) int64
	if s.Status != nil {
		status = c.Address(s.Status)
	}
	jumps := map[int32]interp.Jump{}
	for code, label := range map[int32]*ir.Label{statusEnd: s.OnEnd, statusError: s.OnError} {
		if label != nil {
			jumps[code] = c.Jump(label)
		}
	}
	return func(f interp.Frame) interp.Jump {
		err, code := compiled.run(f), int32(0)
		if err != nil {
			if code = statusError; errors.As(err, new(endOfInput)) {
				code = statusEnd
			}
		}
		if status != nil {
			*interp.At[int32](status(f)) = code
		} else if err != nil && jumps[code] == 0 {
			interp.Fail(s.Line, "%s: %v", s.Keyword, err)
		}
		return jumps[code]
	}
}

func (s *ioStatement) run(f interp.Frame) error {
	r, options := rankOf(f), map[string]string{}
	for name, value := range s.options {
		if options[name] = strings.TrimRight(string(value(f)), " "); name != "FILE" {
			options[name] = strings.ToUpper(options[name])
		}
	}
	switch s.Keyword {
	case "OPEN":
		return r.open(s.unit(f), options)
	case "CLOSE":
		return r.close(s.unit(f), options)
	case "REWIND":
		if u := r.files[s.unit(f)]; u != nil {
			return u.rewind()
		}
		return nil
	}
	if err := s.parseFormat(f); err != nil {
		return err
	}
	if s.Keyword == "READ" {
		return s.read(f)
	}
	if err := checkChoices(options, map[string][]string{"ADVANCE": {"YES", "NO"}}); err != nil {
		return err
	}
	return s.write(f, options["ADVANCE"] != "NO")
}

func (s *ioStatement) parseFormat(f interp.Frame) error {
	if s.format == nil {
		return nil
	}
	if text := s.format(f); s.parsed == nil || !bytes.Equal(text, s.parsedText) {
		parsed, err := format.Parse(string(text))
		if err != nil {
			return fmt.Errorf("the format %s is wrong at character %d: %w", excerpt.Quote(string(text)), err.Offset+1,
				err)
		}
		s.parsed, s.parsedText = parsed, slices.Clone(text)
	}
	return nil
}

func (s *ioStatement) read(f interp.Frame) error {
	var nextLine func() (string, error)
	if r := rankOf(f); s.unit == nil {
		records, next := s.internal(f), int64(0)
		nextLine = func() (string, error) {
			if next++; next > records.count {
				return "", endOfInput{"the CHARACTER variable has ended"}
			}
			return string(records.element(next - 1)), nil
		}
	} else {
		u, err := r.unit(s.unit(f), "OLD")
		if output := r.files[OutputUnit]; err == nil && u.disk == nil && output != nil {
			err = output.prompt()
		}
		if err != nil {
			return err
		}
		nextLine = u.readLine
	}
	reader, err := format.NewReader(s.parsed, nextLine)
	if err == nil {
		err = s.runItems(f, &transfer{reader: reader})
	}
	if err != nil {
		return err
	}
	return reader.Close()
}

func (s *ioStatement) write(f interp.Frame, advance bool) error {
	var emit func(line []byte, ended bool) error
	if r := rankOf(f); s.unit == nil {
		emit = internalWriter(s.internal(f))
	} else {
		u, err := r.unit(s.unit(f), "UNKNOWN")
		if err == nil {
			err = u.startWriting()
		}
		if err != nil {
			return err
		}
		if emit, u.lastWrite = u.writeLine, s.Line; !slices.Contains(r.unflushed, u) {
			r.unflushed = append(r.unflushed, u)
		}
	}
	writer := format.NewWriter(s.parsed, emit)
	if err := s.runItems(f, &transfer{writer: writer}); err != nil {
		return err
	}
	return writer.Close(advance)
}

func internalWriter(records view) func(line []byte, ended bool) error {
	next := int64(0)
	return func(line []byte, _ bool) error {
		if next++; next > records.count {
			return fmt.Errorf("this writes more lines than the %d that the CHARACTER variable holds", records.count)
		}
		if len(line) > int(records.size) {
			return fmt.Errorf("this writes %d characters, but the CHARACTER variable holds %d", len(line), records.size)
		}
		pad(records.element(next-1), line)
		return nil
	}
}

// A transfer is a running READ or WRITE.
type transfer struct {
	reader *format.Reader
	writer *format.Writer
	err    error
}

// abandoned is the Jump with which a failed Item leaves the list. No label has it.
const abandoned interp.Jump = -2

func (s *ioStatement) runItems(f interp.Frame, t *transfer) error {
	r := rankOf(f)
	outer := r.transfer // a function in a list may have input or output of its own
	r.transfer = t
	s.items(f)
	r.transfer = outer
	return t.err
}

// An Item reads or writes values, within an IO.
type Item struct {
	ir.At
	Kind   typed.Kind
	Values Elements
}

// Compile implements interp.Statement.
func (s *Item) Compile(c *interp.Compiler) interp.Step {
	values := s.Values.compile(c)
	return func(f interp.Frame) interp.Jump {
		all, t := values(f), rankOf(f).transfer
		for i := range all.count {
			if t.reader != nil {
				t.err = readValue(t.reader, s.Kind, all.element(i))
			} else {
				t.err = writeValue(t.writer, s.Kind, all.element(i))
			}
			if t.err != nil {
				return abandoned
			}
		}
		return 0
	}
}

func as[T any](value []byte) *T { return interp.At[T](addressOf(value)) }

func readValue(r *format.Reader, kind typed.Kind, value []byte) error {
	switch kind {
	case typed.Integer:
		return r.Integer(4, func(x int64) { *as[int32](value) = int32(x) })
	case typed.Long:
		return r.Integer(8, func(x int64) { *as[int64](value) = x })
	case typed.Real:
		return r.Real(4, func(x float64) { *as[float32](value) = float32(x) })
	case typed.Double:
		return r.Real(8, func(x float64) { *as[float64](value) = x })
	case typed.Logical:
		return r.Logical(func(isTrue bool) {
			if clear(value); isTrue {
				*as[int32](value) = 1
			}
		})
	}
	return r.Text(value)
}

func writeValue(w *format.Writer, kind typed.Kind, value []byte) error {
	switch kind {
	case typed.Integer:
		return w.Integer(int64(*as[int32](value)), 4)
	case typed.Long:
		return w.Integer(*as[int64](value), 8)
	case typed.Real:
		return w.Real(float64(*as[float32](value)), 4)
	case typed.Double:
		return w.Real(*as[float64](value), 8)
	case typed.Logical:
		return w.Logical(*as[int32](value) != 0)
	}
	return w.Text(value)
}
