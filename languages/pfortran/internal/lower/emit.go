package lower

import (
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/pfortran/internal/execute"
)

func (l *lowerer) at() ir.At { return ir.At{Line: l.line} }

func (l *lowerer) costing(operations int) ir.At { return ir.At{Line: l.line, Cost: operations} }

func (l *lowerer) emit(s ir.Stmt) { *l.out = append(*l.out, s) }

// collect returns the statements that a function emits.
func (l *lowerer) collect(emit func()) (statements []ir.Stmt) {
	outer := l.out
	l.out = &statements
	emit()
	l.out = outer
	return statements
}

// sequence returns an expression that first runs what the function emits. Whatever lowers an expression emits only
// within one, since the expression may be evaluated at any time.
func (l *lowerer) sequence(emit func() ir.Expr) ir.Expr {
	var value ir.Expr
	if first := l.collect(func() { value = emit() }); len(first) > 0 {
		return &ir.Sequence{First: first, Value: value}
	}
	return value
}

func (l *lowerer) scope(emit func()) { l.emit(&execute.Scope{At: l.at(), Body: l.collect(emit)}) }

func (l *lowerer) when(cond ir.Expr, emit func()) {
	l.emit(&ir.If{At: l.at(), Cond: cond, Then: l.collect(emit)})
}

// repeat emits a loop whose variable runs from 0 to count-1.
func (l *lowerer) repeat(index *ir.Var, count ir.Expr, emit func()) {
	one := &ir.Const{Of: index.Of, Int: 1}
	l.emit(&ir.For{
		At: l.at(), Var: index, From: &ir.Const{Of: index.Of}, To: ir.NewBinary(ir.Sub, count, one), Step: one,
		Body: l.collect(emit),
	})
}

func (l *lowerer) assign(to ir.Place, value ir.Expr) {
	l.emit(&ir.Assign{At: l.at(), To: to, Value: value})
}

func (l *lowerer) charge(operations int) {
	if operations > 0 {
		l.emit(&ir.Eval{At: l.costing(operations)})
	}
}

func (l *lowerer) require(cond ir.Expr, message string, values ...ir.Expr) {
	l.emit(&execute.Require{At: l.at(), Cond: cond, Message: message, Values: values})
}

func (l *lowerer) temp(of ir.Type) *ir.Var { return l.Static("temporary", of) }

func (l *lowerer) temporary() execute.Temporary {
	return execute.Temporary{Address: l.temp(ir.Address), Count: l.temp(ir.Int64), Size: l.temp(ir.Int64)}
}

// stored evaluates an expression now, into a variable of its own.
func (l *lowerer) stored(e ir.Expr) *ir.Var {
	v := l.temp(e.Type())
	l.assign(v, e)
	return v
}

// saved is stored, but leaves a constant as it is.
func (l *lowerer) saved(e ir.Expr) ir.Expr {
	if _, isConstant := e.(*ir.Const); isConstant {
		return e
	}
	return l.stored(e)
}

// wide converts an integer to Int64.
func wide(e ir.Expr) ir.Expr {
	if c, ok := e.(*ir.Const); ok {
		return ir.Int(int(c.Int))
	}
	return ir.To(ir.Int64, e)
}

// arithmetic is an operation on addresses or bounds. It is done at once if it can be.
func arithmetic(op ir.Op, x, y ir.Expr) ir.Expr {
	a, isConstant := x.(*ir.Const)
	if b, alsoConstant := y.(*ir.Const); isConstant && alsoConstant {
		return &ir.Const{Of: ir.Int64, Int: map[ir.Op]int64{
			ir.Add: a.Int + b.Int, ir.Sub: a.Int - b.Int, ir.Mul: a.Int * b.Int, ir.Max: max(a.Int, b.Int),
		}[op]}
	}
	return ir.NewBinary(op, x, y)
}

// lengthOf returns the number of integers from first to last.
func lengthOf(first, last ir.Expr) ir.Expr {
	return arithmetic(ir.Max, ir.Int(0), arithmetic(ir.Add, arithmetic(ir.Sub, last, first), ir.Int(1)))
}

func compare(op ir.Op, x, y ir.Expr) ir.Expr { return &ir.Compare{Op: op, X: x, Y: y} }

func both(x, y ir.Expr) ir.Expr { return ir.NewBinary(ir.And, x, y) }

func zero(of ir.Type) ir.Expr { return &ir.Const{Of: of} }
