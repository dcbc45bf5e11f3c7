package machine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
)

const (
	// MaxWidth is the greatest width, and the most decimals.
	MaxWidth = 10_000
	// wholeWrite is the most bytes that a pipe takes in one piece, while other workers write to it too.
	wholeWrite = 4096
)

// A Write is a WRITE or a WRITELN.
type Write struct {
	ir.At
	Items []Item
}

// An Item is a Value, or else a Text. Width and Decimals may be nil.
type Item struct {
	Text                   string
	Value, Width, Decimals ir.Expr
	IsChar                 bool
}

// Compile implements interp.Statement.
func (s *Write) Compile(c *interp.Compiler) interp.Step {
	var items []func(interp.Frame, *process)
	for _, item := range s.Items {
		items = append(items, item.compile(c))
	}
	return func(f interp.Frame) interp.Jump {
		p := processOf(f)
		for _, item := range items {
			item(f, p)
		}
		if p.virtual && !p.alone() {
			// The output is in the order of virtual time.
			p.pause(s.Line)
			p.resume()
		}
		if len(p.output)+len(p.pending) > wholeWrite {
			p.flush()
		}
		p.output, p.pending = append(p.output, p.pending...), p.pending[:0]
		return 0
	}
}

// compile returns a function that adds the item to the pending text. A function among its parts may write too.
func (item Item) compile(c *interp.Compiler) func(interp.Frame, *process) {
	width, decimals, line := size(c, item.Width), size(c, item.Decimals), c.Line()
	switch {
	case item.Value == nil:
		return func(f interp.Frame, p *process) {
			w := width(f)
			p.pad(append(p.pending, item.Text...), w)
		}
	case item.Value.Type().IsReal():
		value := c.Real(item.Value)
		return func(f interp.Frame, p *process) {
			x, w, d := value(f), width(f), decimals(f)
			if math.IsInf(x, 0) || math.IsNaN(x) {
				interp.Fail(line, "overflow: the result is too large for a real")
			}
			p.pad(appendReal(p.pending, x, item.Width != nil, w, d), w)
		}
	}
	value, format := c.Int(item.Value), func(text []byte, x int64) []byte { return strconv.AppendInt(text, x, 10) }
	if item.IsChar {
		format = func(text []byte, x int64) []byte { return append(text, byte(x)) }
	} else if item.Value.Type() == ir.Bool {
		format = func(text []byte, x int64) []byte { return append(text, [...]string{"FALSE", "TRUE"}[x&1]...) }
	}
	return func(f interp.Frame, p *process) {
		x, w := value(f), width(f)
		p.pad(format(p.pending, x), w)
	}
}

// size compiles a width or a number of decimals. One that is missing is negative.
func size(c *interp.Compiler, e ir.Expr) func(interp.Frame) int {
	if e == nil {
		return func(interp.Frame) int { return -1 }
	}
	value, line := c.Int(e), c.Line()
	return func(f interp.Frame) int {
		n := value(f)
		if n > MaxWidth {
			interp.Fail(line, "a width of %d is past the limit of %d", n, MaxWidth)
		}
		return int(max(n, -1))
	}
}

// pad takes the pending text with one more item, and puts blanks before that item.
func (p *process) pad(longer []byte, width int) {
	start := len(p.pending)
	if blanks := width - utf8.RuneCount(longer[start:]); blanks > 0 {
		longer = slices.Grow(longer, blanks)[:len(longer)+blanks]
		copy(longer[start+blanks:], longer[start:])
		for i := range blanks {
			longer[start+i] = ' '
		}
	}
	p.pending = longer
}

func (p *process) flush() {
	if len(p.output) == 0 {
		return
	}
	_, err := p.console.Out.Write(p.output)
	if p.output = p.output[:0]; err != nil {
		p.runner.Abort(fmt.Errorf("the output cannot be written: %w", err))
	}
}
