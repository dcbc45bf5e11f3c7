package check

import (
	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

// maxDataTurns bounds the turns of all the implied DO loops in DATA, which run during the check.
const maxDataTurns = 1 << 21

// A dataList hands out the values of a DATA statement.
type dataList struct {
	*scope
	values []syntax.Repeated
	// value is due so many more times.
	value *typed.Const
	left  int
}

func (s *scope) data(d *syntax.Data) {
	s.barred = "DATA"
	list := &dataList{scope: s, values: d.Values}
	list.targets(d.Targets)
	if list.left > 0 || len(list.values) > 0 {
		fail(d.Pos, "this DATA has more values than variables")
	}
}

func (l *dataList) targets(targets []syntax.Expr) {
	for _, target := range targets {
		if loop, ok := target.(*syntax.ImpliedDo); ok {
			l.loop(loop)
		} else {
			l.target(l.variable(target))
		}
	}
}

func (l *dataList) loop(loop *syntax.ImpliedDo) {
	from, to, step := l.integerConstant(loop.From), l.integerConstant(loop.To), int64(1)
	if loop.Step != nil {
		step = l.integerConstant(loop.Step)
	}
	if step == 0 {
		fail(loop.Pos, "the step of a DO may not be 0")
	}
	counter := &typed.Symbol{Name: loop.Var.Name, Class: typed.Constant, Type: typed.Type{Kind: typed.Integer}}
	defer l.shadow(counter)()
	for i := from; step > 0 && i <= to || step < 0 && i >= to; i += step {
		if l.dataValues++; l.dataValues > maxDataTurns {
			fail(loop.Pos, "the loops in DATA may turn at most %d times in all: use assignments", maxDataTurns)
		}
		counter.Value = integer(i)
		l.targets(loop.Items)
	}
}

// shadow makes a name stand for the symbol, until the result is called.
func (s *scope) shadow(symbol *typed.Symbol) (restore func()) {
	outer := s.names[symbol.Name]
	s.names[symbol.Name] = symbol
	return func() { s.names[symbol.Name] = outer }
}

func (l *dataList) target(ref *typed.Ref) {
	symbol := ref.Symbol
	if symbol.Dummy || symbol == l.unit.Result || ref.From != nil || ref.Rank > 0 && !ref.Whole {
		fail(ref.Pos,
			"DATA can set only variables, whole arrays and elements: not arguments, results, substrings or sections")
	}
	first, count := 0, symbol.Count()
	if !ref.Whole {
		first, count = elementIndex(ref), 1
	}
	for count > 0 {
		l.refill(ref, count)
		run := typed.Initial{Variable: symbol, First: first, Count: min(count, l.left),
			Value: l.constantAs(symbol.Type, l.value)}
		first, count, l.left = first+run.Count, count-run.Count, l.left-run.Count
		l.addInitial(run)
	}
}

// refill makes a value due. A count of * stands for all the elements that are left.
func (l *dataList) refill(ref *typed.Ref, elements int) {
	for ; l.left == 0; l.values = l.values[1:] {
		if len(l.values) == 0 {
			fail(ref.Pos, "this DATA has too few values for %s", ref.Symbol.Name)
		}
		next := l.values[0]
		l.value, l.left = l.constant(next.Value), 1
		if _, all := next.Count.(*syntax.Star); all {
			l.left = elements
		} else if next.Count != nil {
			l.left = int(max(0, l.integerConstant(next.Count)))
		}
	}
}

func (l *dataList) addInitial(run typed.Initial) {
	if n := len(l.unit.Initials); n > 0 {
		last := &l.unit.Initials[n-1]
		if last.Variable == run.Variable && last.First+last.Count == run.First && *last.Value == *run.Value {
			last.Count += run.Count
			return
		}
	}
	l.unit.Initials = append(l.unit.Initials, run)
}

func elementIndex(ref *typed.Ref) (index int) {
	stride := 1
	for i, subscript := range ref.Subscripts {
		dim := ref.Symbol.Dims[i]
		value := mustBeConstant(subscript.Index).Int
		along := int(value - dim.Low.(*typed.Const).Int)
		if along < 0 || along >= dim.Extent() {
			fail(ref.Pos, "the subscript %d is outside the bounds of %s", value, ref.Symbol.Name)
		}
		index, stride = index+along*stride, stride*dim.Extent()
	}
	return index
}
