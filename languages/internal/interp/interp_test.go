package interp_test

import (
	"strings"
	"testing"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
)

// The languages' own tests run whole programs. These cover what only the form can say.

type meter struct{ operations int64 }

func (m *meter) Refuel(t *interp.Thread) { m.operations += t.Settle(1000) }

// run returns the routine's Int64 result and the operations charged, or the fault.
func run(program *ir.Program, main *ir.Routine, options interp.Options) (result, operations int64,
	fault *interp.Fault) {
	defer func() {
		if cause := recover(); cause != nil {
			fault = cause.(*interp.Fault)
		}
	}()
	host := new(meter)
	t := interp.Compile(program, options).NewThread(host)
	t.Run(main, 0, nil, func(f interp.Frame) { result = *interp.At[int64](f.Address(main.Result)) })
	return result, host.operations + t.Settle(0), nil
}

func newMain() (*ir.Program, *ir.Routine) {
	program := new(ir.Program)
	main := program.NewRoutine("main", nil)
	main.Result = main.Local("result", ir.Int64)
	return program, main
}

func TestValues(t *testing.T) {
	narrow := func(v int64) ir.Expr { return &ir.Const{Of: ir.Int32, Int: v} }
	single := func(v float64) ir.Expr { return &ir.Const{Of: ir.Real32, Real: v} }
	text := func(s string) ir.Text { return ir.Text{Address: &ir.Literal{Bytes: s}, Length: ir.Int(len(s))} }
	for name, c := range map[string]struct {
		e    ir.Expr
		want int64
	}{
		"32 bits wrap":    {ir.NewBinary(ir.Add, narrow(1<<31-1), narrow(1)), -1 << 31},
		"32 bits round":   {ir.NewBinary(ir.Add, single(1<<24), single(1)), 1 << 24},
		"logical shift":   {ir.NewBinary(ir.ShiftRight, narrow(-1), narrow(28)), 15},
		"truncated mod":   {ir.NewBinary(ir.Mod, narrow(-7), narrow(2)), -1},
		"negative power":  {ir.NewBinary(ir.Pow, narrow(-1), narrow(-3)), -1},
		"real to integer": {ir.NewBinary(ir.Pow, single(0.5), narrow(-3)), 8},
		"padded texts":    {&ir.CompareText{X: text("ab"), Y: text("ab  ")}, 0},
		"shorter text":    {&ir.CompareText{X: text("ab"), Y: text("ab c")}, -1},
	} {
		program, main := newMain()
		main.Body = []ir.Stmt{&ir.Assign{To: main.Result, Value: ir.To(ir.Int64, c.e)}}
		if got, _, fault := run(program, main, interp.Options{}); got != c.want || fault != nil {
			t.Errorf("%s: got %d and %v, want %d", name, got, fault, c.want)
		}
	}
}

func TestJumpsAndCharges(t *testing.T) {
	program, main := newMain()
	i, again, out := main.Local("i", ir.Int64), new(ir.Label), new(ir.Label)
	over := func(v *ir.Var, n int) ir.Expr { return &ir.Compare{Op: ir.Greater, X: v, Y: ir.Int(n)} }
	main.Body = []ir.Stmt{
		again,
		&ir.For{At: ir.At{Line: 1, Cost: 1000}, Var: i, From: ir.Int(1), To: ir.Int(9), Step: ir.Int(2), TurnCost: 100,
			Body: []ir.Stmt{
				&ir.Assign{At: ir.At{Line: 2, Cost: 10}, To: main.Result, Value: ir.NewBinary(ir.Add, main.Result, i)},
				&ir.If{At: ir.At{Line: 3, Cost: 1}, Cond: over(main.Result, 27), Then: []ir.Stmt{&ir.Goto{To: out}}},
			}},
		&ir.Goto{To: again},
		out,
	}
	for _, profile := range []bool{false, true} {
		if sum, operations, _ := run(program, main, interp.Options{Profile: profile}); sum != 29 || operations != 2777 {
			t.Errorf("the sum is %d after %d operations, want 29 after 2777", sum, operations)
		}
	}
}

func TestArgumentStaysInsideItsArray(t *testing.T) {
	for index, want := range map[int]string{2: "", 3: "outside the array that was passed", 0: "bounds 1 to *"} {
		program, main := newMain()
		callee := program.NewRoutine("callee", nil)
		start, end := callee.Param("a", ir.Address), callee.Param("end", ir.Address)
		callee.Body = []ir.Stmt{&ir.Assign{Value: ir.Int(7), To: &ir.Element{
			Name: "a", Of: ir.Int64, Base: start, Limit: end,
			Subscripts: []ir.Subscript{{Index: ir.Int(index), Low: ir.Int(1), Stride: ir.Int(8)}},
		}}}
		array := program.StaticBlock("array", 32)
		at := func(offset int) *ir.Var { return array.Part("array", ir.Int64, offset) }
		main.Body = []ir.Stmt{
			&ir.Eval{X: &ir.Call{
				Target: &ir.RoutineValue{Routine: callee},
				Args:   []ir.Expr{&ir.AddressOf{Place: at(16)}, &ir.AddressOf{Place: at(32)}},
			}},
			&ir.Assign{To: main.Result, Value: at(24)},
		}
		got, _, fault := run(program, main, interp.Options{})
		if want == "" && got != 7 || want != "" && (fault == nil || !strings.Contains(fault.Message, want)) {
			t.Errorf("index %d gives %d and %v", index, got, fault)
		}
	}
}
