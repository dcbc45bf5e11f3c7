package interp

import "github.com/gongbench/gong/languages/internal/ir"

// kernels chooses the kernels for operands of one type. A method returns nil if there is none.
type kernels interface {
	binary(op ir.Op, checked bool) kernel
	unary(op ir.Op, checked bool) kernel
	// triad is w outer (x inner y).
	triad(outer, inner ir.Op) kernel
	comparison(op ir.Op) kernel
	conversion(to ir.Type) kernel
	reduction(op ir.Op, checked bool) fold
	// spread repeats its operand's first value.
	spread() kernel
	// counter is the loop's own variable.
	counter() column
}

func kernelsOf(of ir.Type) kernels {
	switch of {
	case ir.Byte:
		return integerKernels[uint8]{}
	case ir.Bool, ir.Int32:
		return integerKernels[int32]{}
	case ir.Real32:
		return realKernels[float32]{}
	case ir.Real64:
		return realKernels[float64]{}
	}
	return integerKernels[int64]{}
}

type numberKernels[T number] struct{}

func (numberKernels[T]) binary(op ir.Op) kernel {
	return map[ir.Op]kernel{
		ir.Add: addAll[T], ir.Sub: subtractAll[T], ir.Mul: multiplyAll[T], ir.Min: minAll[T], ir.Max: maxAll[T],
	}[op]
}

func (numberKernels[T]) comparison(op ir.Op) kernel {
	swapped := func(do kernel) kernel { return func(n int, into, x, y, _ int64) { do(n, into, y, x, 0) } }
	return map[ir.Op]kernel{
		ir.Equal: equalAll[T], ir.NotEqual: unequalAll[T], ir.Less: lessAll[T], ir.LessEqual: atMostAll[T],
		ir.Greater: swapped(lessAll[T]), ir.GreaterEqual: swapped(atMostAll[T]),
	}[op]
}

func (numberKernels[T]) conversion(to ir.Type) kernel {
	return map[ir.Type]kernel{ir.Real32: convertAll[float32, T], ir.Real64: convertAll[float64, T]}[to]
}

func (numberKernels[T]) reduction(op ir.Op, _ bool) fold {
	return map[ir.Op]fold{
		ir.Add: foldSum[T], ir.Sub: foldDifference[T], ir.Mul: foldProduct[T], ir.Min: foldMin[T], ir.Max: foldMax[T],
	}[op]
}

func (numberKernels[T]) spread() kernel { return spreadAll[T] }

func (numberKernels[T]) counter() column {
	return func(s *strip, into int64) int64 {
		all, next, step := values[T](into, s.n), s.first+s.done*s.step, s.step
		for i := range all {
			all[i], next = T(next), next+step
		}
		return into
	}
}

type integerKernels[T integer] struct{ numberKernels[T] }

func (k integerKernels[T]) binary(op ir.Op, checked bool) kernel {
	own := map[ir.Op]kernel{ir.And: andAll[T], ir.Or: orAll[T], ir.Xor: xorAll[T]}
	if checked {
		own[ir.Add], own[ir.Sub], own[ir.Mul] = addAllChecked[T], subtractAllChecked[T], multiplyAllChecked[T]
	}
	if own[op] != nil {
		return own[op]
	}
	return k.numberKernels.binary(op)
}

func (integerKernels[T]) unary(op ir.Op, checked bool) kernel {
	if checked {
		return nil
	}
	return map[ir.Op]kernel{ir.Neg: negateAll[T], ir.Square: squareAll[T]}[op]
}

func (integerKernels[T]) triad(_, _ ir.Op) kernel { return nil }

func (k integerKernels[T]) conversion(to ir.Type) kernel {
	if to == ir.Int64 {
		return convertAll[int64, T]
	}
	return k.numberKernels.conversion(to)
}

func (k integerKernels[T]) reduction(op ir.Op, checked bool) fold {
	if checked {
		return map[ir.Op]fold{ir.Add: foldSumChecked[T], ir.Min: foldMin[T], ir.Max: foldMax[T]}[op]
	}
	return k.numberKernels.reduction(op, false)
}

type realKernels[T float] struct{ numberKernels[T] }

func (k realKernels[T]) binary(op ir.Op, checked bool) kernel {
	if op == ir.Div {
		return finite[T](widened[T](divideAll[T], wide.operations[op]), checked)
	}
	return widened[T](k.numberKernels.binary(op), wide.operations[op])
}

func (realKernels[T]) unary(op ir.Op, checked bool) kernel {
	do := map[ir.Op]kernel{ir.Neg: negateAll[T], ir.Square: squareAll[T], ir.Abs: absAll[T], ir.Sqrt: rootAll[T]}[op]
	return finite[T](widened[T](do, wide.operations[op]), checked && op == ir.Sqrt)
}

func (realKernels[T]) triad(outer, inner ir.Op) kernel {
	pair := [2]ir.Op{outer, inner}
	return widened[T](map[[2]ir.Op]kernel{
		{ir.Add, ir.Mul}: addProducts[T], {ir.Sub, ir.Mul}: subtractProducts[T], {ir.Add, ir.Add}: addSums[T],
	}[pair], wide.triads[pair])
}

func (k realKernels[T]) reduction(op ir.Op, checked bool) fold {
	return skipping[T](k.numberKernels.reduction(op, checked), wide.skips[op])
}

// finite makes a kernel fail, in a checked program, wherever its operand may be outside its domain.
func finite[T float](do kernel, checked bool) kernel {
	if !checked {
		return do
	}
	return func(n int, into, x, y, _ int64) {
		do(n, into, x, y, 0)
		mustBeFinite[T](into, n)
	}
}
