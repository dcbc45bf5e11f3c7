package translate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

func typeName(t typed.Type) string {
	switch {
	case t.Kind == typed.Character && t.Len == typed.Varying:
		return "character(*)"
	case t.Kind == typed.Character:
		return fmt.Sprintf("character(%d)", t.Len)
	}
	return [...]string{"", "integer", "integer(8)", "real", "real(8)", "logical"}[t.Kind]
}

func zero(kind typed.Kind) string {
	return cmp.Or(map[typed.Kind]string{typed.Logical: ".false.", typed.Character: "' '"}[kind], "0")
}

// header starts a unit, and writes its body.
func (w *writer) header(keyword, rest string, body func()) {
	w.text.WriteString("\n")
	w.nest(keyword+" "+rest, "end "+keyword, func() {
		w.line("use pf_runtime")
		w.line("implicit none")
		body()
	})
}

func (w *writer) writeUnit() {
	u, keyword := w.unit, "subroutine"
	if u == w.program.Main {
		w.header("program", "pf_main", w.unitBody)
		return
	}
	if u.Result != nil {
		keyword = "function"
	}
	w.header(keyword, fmt.Sprintf("%s(%s)", name(u.Name), joined(u.Params, symbolName)), w.unitBody)
}

func (w *writer) unitBody() {
	u := w.unit
	w.declarations(u.Symbols)
	if late := selected(u.Initials, isPartial); len(late) > 0 {
		w.line("logical :: pf_first = .true.")
		w.nest("if (pf_first) then", "end if", func() {
			w.line("pf_first = .false.")
			w.initials(late)
		})
	}
	if u.Result != nil {
		w.line("%s = %s", name(u.Name), zero(u.Result.Kind))
	}
	if u == w.program.Main {
		w.line("call pf_start(%s)", quoted(filepath.Base(w.program.File.Name)))
		for i, other := range w.program.Units {
			if slices.ContainsFunc(other.Initials, isInCommon) {
				w.line("call pf_data%d()", i)
			}
		}
	}
	if w.block(u.Body); u == w.program.Main {
		w.line("call pf_finish()")
	}
	w.statementFunctions()
}

func selected[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// declarations puts the scalars first, since bounds may use them.
func (w *writer) declarations(symbols []*typed.Symbol) {
	for _, arrays := range []bool{false, true} {
		for _, s := range symbols {
			if s.Class == typed.Variable && (s.Dims != nil) == arrays {
				w.line("%s :: %s%s%s", typeName(s.Type), name(s.Name), w.bounds(s), w.initialValue(s))
			}
		}
	}
	var blocks []*typed.Common
	for _, s := range symbols {
		if s.Class == typed.Routine {
			w.external(s)
		} else if s.Common != nil && !slices.Contains(blocks, s.Common) {
			blocks = append(blocks, s.Common)
		}
	}
	for _, block := range blocks {
		members := selected(symbols, func(s *typed.Symbol) bool { return s.Common == block })
		slices.SortStableFunc(members, func(a, b *typed.Symbol) int { return cmp.Compare(a.Offset, b.Offset) })
		label := name(block.Name)
		if label != "" &&
			slices.ContainsFunc(w.program.Units, func(u *typed.Unit) bool { return u.Name == block.Name }) {
			label = "pf_" + label
		}
		w.line("common /%s/ %s", label, joined(members, symbolName))
	}
}

func (w *writer) external(routine *typed.Symbol) {
	t := routine.Type
	if len(routine.Targets) > 0 {
		if t = (typed.Type{}); routine.Targets[0].Result != nil {
			t = routine.Targets[0].Result.Type
		}
	}
	if t.Kind == typed.None {
		w.line("external :: %s", name(routine.Name))
	} else {
		w.line("%s, external :: %s", typeName(t), name(routine.Name))
	}
}

func (w *writer) bounds(s *typed.Symbol) string {
	if s.Dims == nil {
		return ""
	}
	return "(" + joined(s.Dims, func(d typed.Dim) string {
		low, high := w.expr(d.Low)+":", "*"
		if low == "1:" {
			low = ""
		}
		if d.High != nil {
			high = w.expr(d.High)
		}
		return low + high
	}) + ")"
}

// initialValue also makes a variable keep its value between calls.
func (w *writer) initialValue(s *typed.Symbol) string {
	if s.Dummy || s.Common != nil || s == w.unit.Result {
		return ""
	}
	value := zero(s.Kind)
	for _, run := range w.unit.Initials {
		if run.Variable == s && !isPartial(run) {
			value = w.expr(run.Value)
		}
	}
	return " = " + value
}

func isInCommon(run typed.Initial) bool { return run.Variable.Common != nil }

// isPartial reports whether DATA sets only a part of a local array, which is then done in the unit's first call.
func isPartial(run typed.Initial) bool { return !isInCommon(run) && run.Count < run.Variable.Count() }

func (w *writer) initials(runs []typed.Initial) {
	for _, run := range runs {
		if s := run.Variable; run.Count == s.Count() {
			w.line("%s = %s", name(s.Name), w.expr(run.Value))
		} else {
			w.line("call pf_fill(%s, %d, %d, %d, [%s])", name(s.Name), run.First, run.Count, s.Bytes(),
				w.expr(run.Value))
		}
	}
}

// writeCommonData writes the subroutine that carries out a unit's DATA for COMMON, before the program starts.
func (w *writer) writeCommonData(number int) {
	if runs := selected(w.unit.Initials, isInCommon); len(runs) > 0 {
		w.header("subroutine", fmt.Sprintf("pf_data%d()", number), func() {
			w.declarations(selected(w.unit.Symbols, func(s *typed.Symbol) bool { return s.Common != nil }))
			w.initials(runs)
		})
	}
}

// statementFunctions writes them as internal functions, which may come in any order.
func (w *writer) statementFunctions() {
	functions := selected(w.unit.Symbols, func(s *typed.Symbol) bool { return s.Class == typed.StatementFunction })
	if len(functions) == 0 {
		return
	}
	w.text.WriteString("contains\n")
	for _, f := range functions {
		header := fmt.Sprintf("%s function %s(%s)", typeName(f.Type), name(f.Name), joined(f.Params, symbolName))
		w.nest(header, "end function", func() {
			for _, param := range f.Params {
				w.line("%s :: %s", typeName(param.Type), name(param.Name))
			}
			w.line("%s = %s", name(f.Name), w.expr(f.Value))
		})
	}
}
