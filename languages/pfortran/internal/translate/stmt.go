package translate

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

func (w *writer) block(body []typed.Stmt) {
	for _, s := range body {
		switch s := s.(type) {
		case *typed.Label:
			w.line("%d continue", s.Number)
		case *typed.Assign:
			w.assignment(s)
		case *typed.CallStmt:
			w.line("call %s", w.call(s.Call.Callee, nil, s.Call.Args))
		case *typed.If:
			w.choice("if", s)
			w.line("end if")
		case *typed.Branch:
			w.branch(s)
		case *typed.Do:
			w.loop(s)
		case *typed.Simple:
			w.simple(s)
		case *typed.IO:
			w.inputOutput(s)
		}
	}
}

func (w *writer) choice(keyword string, s *typed.If) {
	w.nest(fmt.Sprintf("%s (%s) then", keyword, w.expr(s.Cond)), "", func() { w.block(s.Then) })
	if len(s.Else) == 0 {
		return
	}
	if next, ok := s.Else[0].(*typed.If); ok && len(s.Else) == 1 {
		w.choice("else if", next)
	} else {
		w.nest("else", "", func() { w.block(s.Else) })
	}
}

func (w *writer) branch(s *typed.Branch) {
	switch {
	case s.Value == nil:
		w.line("go to %d", s.Labels[0])
	case s.BySign:
		w.nest(fmt.Sprintf("associate (pf_value => %s)", w.expr(s.Value)), "end associate", func() {
			w.line("if (pf_value < 0) go to %d", s.Labels[0])
			w.line("if (pf_value == 0) go to %d", s.Labels[1])
			w.line("go to %d", s.Labels[2])
		})
	default:
		w.nest(fmt.Sprintf("select case (%s)", w.expr(s.Value)), "end select", func() {
			for i, label := range s.Labels {
				w.line("case (%d); go to %d", i+1, label)
			}
		})
	}
}

func (w *writer) control(s *typed.Do) string {
	text := fmt.Sprintf("%s = %s, %s", w.expr(s.Var), w.expr(s.From), w.expr(s.To))
	if step := w.expr(s.Step); step != "1" {
		text += ", " + step
	}
	return text
}

func (w *writer) loop(s *typed.Do) {
	body := func() { w.block(s.Body) }
	switch {
	case s.While != nil:
		w.nest(fmt.Sprintf("do while (%s)", w.expr(s.While)), "end do", body)
	case s.Var == nil:
		w.nest("do", "end do", body)
	case s.Var.Kind.IsInteger():
		w.nest("do "+w.control(s), "end do", body)
	default:
		w.realLoop(s)
	}
}

// realLoop stands for what later standards have deleted. It steps at the top, where CYCLE passes too.
func (w *writer) realLoop(s *typed.Do) {
	counter := w.expr(s.Var)
	w.nest("block", "end block", func() {
		w.line("%s :: pf_control(3)", typeName(s.Var.Type))
		w.line("integer(8) :: pf_turn, pf_turns")
		w.line("pf_control = [%s, %s, %s]", w.expr(s.From), w.expr(s.To), w.expr(s.Step))
		w.line("pf_turns = max(0_8, int((pf_control(2) - pf_control(1) + pf_control(3))/pf_control(3), 8))")
		w.line("%s = pf_control(1)", counter)
		w.nest("do pf_turn = 0, pf_turns", "end do", func() {
			w.line("if (pf_turn > 0) %s = %[1]s + pf_control(3)", counter)
			w.line("if (pf_turn == pf_turns) exit")
			w.block(s.Body)
		})
	})
}

func (w *writer) simple(s *typed.Simple) {
	switch {
	case s.Keyword == "STOP", s.Keyword == "RETURN" && w.unit == w.program.Main:
		w.line("call pf_stop(%s)", quoted(s.Code))
	case s.Keyword == "SYNCHRONIZE":
		w.line("call pf_synchronize()")
	default:
		w.line("%s", strings.ToLower(s.Keyword))
	}
}

func (w *writer) inputOutput(s *typed.IO) {
	specifiers := []string{cmp.Or(w.expr(s.Unit), "*")}
	if s.Keyword == "READ" || s.Keyword == "WRITE" {
		specifiers = append(specifiers, cmp.Or(w.expr(s.Format), "*"))
	}
	for _, option := range s.Options {
		specifiers = append(specifiers, strings.ToLower(option.Name)+"="+w.expr(option.Value))
	}
	if s.Status != nil {
		specifiers = append(specifiers, "iostat="+w.expr(s.Status))
	}
	if s.OnEnd != 0 {
		specifiers = append(specifiers, "end="+strconv.Itoa(s.OnEnd))
	}
	if s.OnError != 0 {
		specifiers = append(specifiers, "err="+strconv.Itoa(s.OnError))
	}
	text := fmt.Sprintf("%s (%s) %s", strings.ToLower(s.Keyword), strings.Join(specifiers, ", "),
		joined(s.Items, w.value))
	w.line("%s", strings.TrimSuffix(text, " "))
}

// store is the part of an assignment that a rank does alone.
func (w *writer) store(s *typed.Assign) {
	to, sides := w.expr(s.To), append(arrays(s.To), arrays(s.Value)...)
	plainly := func() { w.line("%s = %s", to, w.expr(s.Value)) }
	inOrder := func() { w.line("%s = reshape(%s, shape(%[1]s))", to, w.flattened(s.Value)) }
	switch possibly, surely := conform(sides); {
	case surely:
		plainly()
	case !possibly:
		inOrder()
	default:
		others := joined(sides[1:],
			func(e typed.Expr) string { return fmt.Sprintf("shape(%s) == shape(%s)", w.expr(e), to) })
		w.nest("if (all(["+others+"])) then", "", plainly)
		w.nest("else", "end if", inOrder)
	}
}
