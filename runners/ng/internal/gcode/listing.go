package gcode

import (
	"fmt"
	"math"
	"strings"

	"github.com/gongbench/gong/runners/ng/internal/core"
)

var mnemonics = [...]string{
	Const: "PUSHCONST", Input: "PUSHINPUT", Push: "PUSH", Move: "MOVE", Slide: "SLIDE", Alloc: "ALLOC",
	Update: "UPDATE", MkAp: "MKAP", MkOp: "MKOP", MkHd: "MKHD", MkTl: "MKTL", Cons: "CONS", Eval: "EVAL",
	Call: "CALL", TailCall: "TAILCALL", Return: "RETURN", Jump: "JUMP", Cond: "COND", Op: "OP", Prim: "PRIM",
	Hd: "HD", Tl: "TL", Zip: "ZIP", Filter: "FILTER", Sift: "SIFT", Select: "SELECT", Family: "FAMILY",
	Member: "MEMBER", Create: "CREATE", Start: "START", Send: "SEND", Wait: "WAIT", End: "END",
}

// Listing disassembles the program: its own functions, then the built-in ones, of which it shows one copy each.
func (p *Program) Listing() string {
	var own, builtIn strings.Builder
	shown := map[string]bool{}
	for i, f := range p.Functions {
		end := int32(len(p.Code))
		if i+1 < len(p.Functions) {
			end = p.Functions[i+1].Entry
		}
		out := &own
		switch {
		case f.Name[0] != '$':
			fmt.Fprintf(out, "\n%s/%d:  -- line %d\n", f.Name, f.Arity, f.Pos.Line)
		case shown[f.Name]:
			continue
		default:
			out, shown[f.Name] = &builtIn, true
			fmt.Fprintf(out, "\n%s/%d:\n", f.Name, f.Arity)
		}
		for offset, in := range p.Code[f.Entry:end] {
			line := fmt.Sprintf("%5d  %-9s %s", offset, mnemonics[in.Opcode], p.operands(in, f.Entry))
			fmt.Fprintln(out, strings.TrimRight(line, " "))
		}
	}
	return (own.String() + builtIn.String())[1:]
}

func (p *Program) operands(in Instruction, entry int32) string {
	switch in.Opcode {
	case Const:
		return constantText(p.Constants[in.A])
	case Input:
		return p.Host.Inputs[in.A].Name
	case Push, Move, Slide, Update, Eval:
		return fmt.Sprint(in.A)
	case MkAp, Call, TailCall:
		return fmt.Sprintf("%s/%d", p.Functions[in.A].Name, in.B)
	case MkOp, Op, Zip, Prim:
		return p.Functions[in.A].Name[1:]
	case Jump, Send:
		return fmt.Sprint(in.A - entry)
	case Cond:
		return fmt.Sprintf("%d %d", in.A-entry, in.B-entry)
	case Create, Family:
		if in.A >= 0 {
			return fmt.Sprintf("%d  -- %s", p.Processes[in.A].Consumers, p.Processes[in.A].Name)
		}
	}
	return ""
}

func constantText(c core.Constant) string {
	switch c.Type {
	case core.Int:
		return fmt.Sprint(c.Bits)
	case core.Real:
		return fmt.Sprintf("%#g", math.Float64frombits(c.Bits))
	case core.Bool:
		return fmt.Sprint(c.Bits != 0)
	}
	return "eod"
}
