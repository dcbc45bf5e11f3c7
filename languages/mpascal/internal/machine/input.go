package machine

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/models/excerpt"
)

// An Input is one action on the standard input, and is its result. Processor 0 reads for all.
type Input byte

// The actions.
const (
	ReadInteger Input = iota
	ReadReal
	ReadChar
	SkipLine
	AtEndOfFile
	AtEndOfLine
)

// Type implements ir.Expr.
func (e Input) Type() ir.Type {
	switch e {
	case ReadReal:
		return ir.Real64
	case AtEndOfFile, AtEndOfLine:
		return ir.Bool
	}
	return ir.Int64
}

// CompileReal implements interp.RealExpr.
func (e Input) CompileReal(c *interp.Compiler) func(interp.Frame) float64 {
	bits := e.CompileInt(c)
	return func(f interp.Frame) float64 { return math.Float64frombits(uint64(bits(f))) }
}

// CompileInt implements interp.IntExpr.
func (e Input) CompileInt(c *interp.Compiler) func(interp.Frame) int64 {
	line := c.Line()
	return func(f interp.Frame) int64 {
		p := processOf(f)
		// Pausing shows a prompt before the wait. Only a line's end may be left of what was typed.
		if !p.alone() || p.input == nil || p.input.Buffered() <= len("\r\n") {
			p.pause(line)
			defer p.resume()
		}
		value, err := p.read(e)
		if err != nil {
			interp.Fail(line, "%v", err)
		}
		return value
	}
}

func (p *process) read(action Input) (int64, error) {
	if p.self == 0 {
		return p.take(action)
	}
	answer := p.runner.Ask(0, []byte{byte(action)})
	if len(answer) > wordBytes {
		return 0, errors.New(string(answer[wordBytes:]))
	}
	return int64(binary.LittleEndian.Uint64(answer)), nil
}

// answer gives another processor a value, followed by the text of any error.
func (r *processor) answer(request []byte) []byte {
	value, err := r.take(Input(request[0]))
	answer := binary.LittleEndian.AppendUint64(nil, uint64(value))
	if err != nil {
		answer = append(answer, err.Error()...)
	}
	return answer
}

const endOfFile = -1

// peek returns the next character. A carriage return counts for nothing.
func (r *processor) peek() int64 {
	for {
		next, err := r.input.Peek(1)
		if err != nil {
			return endOfFile
		}
		if next[0] != '\r' {
			return int64(next[0])
		}
		r.skip(1)
	}
}

func (r *processor) skip(n int) { _, _ = r.input.Discard(n) } // they have been peeked at

func (r *processor) open() {
	// A decoder would wait for three bytes, which is more than a person may type.
	const byteOrderMark = "\ufeff"
	if r.input = bufio.NewReaderSize(r.console.In, 1<<16); r.peek() == int64(byteOrderMark[0]) {
		if start, _ := r.input.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
			r.skip(len(byteOrderMark))
		}
	}
}

func truth(is bool) int64 {
	if is {
		return 1
	}
	return 0
}

func (r *processor) take(action Input) (int64, error) {
	if r.input == nil {
		r.open()
	}
	switch next := r.peek(); action {
	case AtEndOfFile:
		return truth(next == endOfFile), nil
	case AtEndOfLine:
		return truth(next == endOfFile || next == '\n'), nil
	case SkipLine:
		for ; next != endOfFile; next = r.peek() {
			if r.skip(1); next == '\n' {
				break
			}
		}
		return 0, nil
	case ReadChar:
		if next == endOfFile {
			return 0, errors.New("missing input: it has ended where a character is to be read")
		}
		r.skip(1)
		return next, nil
	}
	return parseNumber(r.word(), action == ReadReal)
}

// word skips blanks and line ends, and returns what follows up to the next.
func (r *processor) word() string {
	const longest = 400
	var word []byte
	for next := r.peek(); next != endOfFile && len(word) < longest; next = r.peek() {
		if next > ' ' {
			word = append(word, byte(next))
		} else if len(word) > 0 {
			break
		}
		r.skip(1)
	}
	return string(word)
}

func parseNumber(word string, isReal bool) (int64, error) {
	if word == "" {
		return 0, errors.New("missing input: it has ended where a number is to be read")
	}
	if !isReal {
		n, err := strconv.ParseInt(word, 10, 64)
		if err != nil {
			return 0, fmt.Errorf("bad input: %s is not an INTEGER", excerpt.Quote(word))
		}
		return n, nil
	}
	x, err := strconv.ParseFloat(word, 64)
	if err != nil || strings.Trim(word, "0123456789+-.eE") != "" {
		return 0, fmt.Errorf("bad input: %s is not a REAL, such as 2.5 or 1e-3", excerpt.Quote(word))
	}
	return int64(math.Float64bits(x)), nil
}
