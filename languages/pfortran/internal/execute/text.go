package execute

import (
	"bytes"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
)

// maxText is the longest value that // may make.
const maxText = 1 << 28

// A Join makes a Temporary of one value: a copy of the parts, one after another. It lasts until the node runs again.
type Join struct {
	ir.At
	Parts []ir.Text
	Into  Temporary
}

// Compile implements interp.Statement.
func (s *Join) Compile(c *interp.Compiler) interp.Step {
	var parts []func(interp.Frame) []byte
	for _, part := range s.Parts {
		parts = append(parts, c.Text(part))
	}
	set, room := s.Into.setter(c), interp.NewMemory(0)
	return func(f interp.Frame) interp.Jump {
		length := 0
		for _, part := range parts {
			text := part(f)
			if length+len(text) > maxText {
				interp.Fail(s.Line, "this joins more than %d characters, which is the limit", maxText)
			}
			if length+len(text) > room.Len() {
				larger := interp.NewMemory(2 * (length + len(text)))
				copy(interp.Bytes(larger.Start(), length), interp.Bytes(room.Start(), length))
				room = larger
			}
			length += copy(interp.Bytes(room.Start()+int64(length), len(text)), text)
		}
		set(view{address: room.Start(), count: 1, size: int64(length)})
		return 0
	}
}

// Index is the intrinsic function INDEX.
type Index struct{ Text, Part ir.Text }

// Type implements ir.Expr.
func (*Index) Type() ir.Type { return ir.Int32 }

// CompileInt implements interp.IntExpr.
func (e *Index) CompileInt(c *interp.Compiler) func(interp.Frame) int64 {
	text, part := c.Text(e.Text), c.Text(e.Part)
	return func(f interp.Frame) int64 { return int64(bytes.Index(text(f), part(f)) + 1) }
}

// LenTrim is the intrinsic function LEN_TRIM.
type LenTrim struct{ Text ir.Text }

// Type implements ir.Expr.
func (*LenTrim) Type() ir.Type { return ir.Int32 }

// CompileInt implements interp.IntExpr.
func (e *LenTrim) CompileInt(c *interp.Compiler) func(interp.Frame) int64 {
	text := c.Text(e.Text)
	return func(f interp.Frame) int64 { return int64(len(bytes.TrimRight(text(f), " "))) }
}
