package translate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/languages/pfortran/internal/typed"
	"github.com/gongbench/gong/models/excerpt"
)

func (w *writer) assignment(s *typed.Assign) {
	if s.Address == nil && s.Terms == nil {
		w.store(s)
		return
	}
	line := s.Pos.Line
	w.comment("line %d: %s", line, excerpt.Of(strings.Join(strings.Fields(w.lines[line-1]), " ")))
	if term, ok := s.Value.(*typed.Remote); ok && term.Rank > 0 && term.Kind != typed.Character {
		// The values go straight to their target.
		w.route(term.Route, line)
		w.send(term.Value)
		w.line("if (pf_stores) call pf_receive(%s, size(%[1]s), %d)", w.expr(s.To), term.Bytes())
		return
	}
	w.nest("block", "end block", func() {
		w.line("logical :: pf_here")
		for i, term := range s.Terms {
			w.terms[term] = "pf_term" + strconv.Itoa(i+1)
			w.temporary(term.Info(), w.terms[term])
		}
		root := w.receivers(s)
		for _, term := range s.Terms {
			if reduction, ok := term.(*typed.Reduction); ok {
				w.reduction(reduction, root, line)
			} else {
				w.fetch(term.(*typed.Remote), line)
			}
		}
		w.nest("if (pf_here) then", "end if", func() { w.store(s) })
	})
}

// temporary declares an array even for a single value, since the runtime takes arrays.
func (w *writer) temporary(of *typed.Facts, called string) {
	switch {
	case of.Kind == typed.Character:
		w.line("character(:), allocatable :: %s(:)", called)
	case of.Rank > 0:
		w.line("%s, allocatable :: %s(:)", typeName(of.Type), called)
	default:
		w.line("%s :: %s(1)", typeName(of.Type), called)
	}
}

// receivers sets pf_here on the ranks that are addressed, and returns the root for the statement's reductions.
func (w *writer) receivers(s *typed.Assign) (root string) {
	switch {
	case s.Address != nil && !typed.UsesMyProc(s.Address):
		w.line("pf_here = myproc == %s", w.address(s.Address, s.Pos.Line))
		return w.expr(s.Address)
	case s.Address == nil || typed.IsMyProc(s.Address) || slices.ContainsFunc(s.Terms, typed.IsRemote):
		w.line("pf_here = .true.")
	default:
		w.line("pf_here = .false.")
		w.forEachRank(func() { w.line("if (%s == myproc) pf_here = .true.", w.expr(s.Address)) })
	}
	return "pf_everyone"
}

// address checks the range of one that has no myProc.
func (w *writer) address(e typed.Expr, line int) string {
	if typed.UsesMyProc(e) {
		return w.expr(e)
	}
	return fmt.Sprintf("pf_address(%d, %s)", line, w.expr(e))
}

func (w *writer) forEachRank(body func()) {
	w.myProc = "pf_each"
	w.nest("block", "end block", func() {
		w.line("integer :: pf_each")
		w.nest("do pf_each = 0, nproc0", "end do", body)
	})
	w.myProc = "myproc"
}

func (w *writer) route(route typed.Route, line int) {
	switch route.Pattern {
	case typed.Broadcast:
		w.line("call pf_from(%d, %s)", line, w.expr(route.From))
	case typed.Between:
		w.line("call pf_between(%d, %s, %s)", line, w.expr(route.To), w.expr(route.From))
	case typed.Shift:
		w.line("call pf_shift(%d, %s)", line, w.expr(route.From))
	case typed.Pairs:
		w.line("call pf_pairs(%d)", line)
		w.forEachRank(func() { w.line("call pf_pair(%s, %s)", w.address(route.To, line), w.address(route.From, line)) })
	}
}

// shape returns the number of values in a designator, and the bytes in each.
func (w *writer) shape(ref *typed.Ref) string {
	count, width := "1", strconv.Itoa(ref.Bytes())
	if ref.Rank > 0 {
		count = "size(" + w.expr(ref) + ")"
	}
	if ref.Kind == typed.Character {
		width = "len(" + w.expr(ref) + ")"
	}
	return count + ", " + width
}

func (w *writer) send(ref *typed.Ref) {
	values := w.expr(ref)
	if ref.Rank == 0 {
		values = "[" + values + "]"
	}
	w.line("if (pf_sends) call pf_send(%s, %s)", values, w.shape(ref))
}

func (w *writer) fetch(term *typed.Remote, line int) {
	into := w.terms[term]
	w.route(term.Route, line)
	w.line("pf_here = pf_here .and. pf_stores")
	if term.Rank == 0 && term.Kind != typed.Character {
		w.send(term.Value)
		w.line("if (pf_stores) call pf_receive(%s, 1, %d)", into, term.Bytes())
		return
	}
	w.line("if (pf_sends) call pf_send_shape(%s)", w.shape(term.Value))
	w.line("if (pf_stores) call pf_receive_shape()")
	if w.send(term.Value); term.Kind == typed.Character {
		w.line("if (pf_stores) allocate (character(pf_width) :: %s(pf_count))", into)
	} else {
		w.line("if (pf_stores) allocate (%s(pf_count))", into)
	}
	w.line("if (pf_stores) call pf_receive(%s, pf_count, pf_width)", into)
}

var (
	mpiTypes = [...]string{"", "mpi_integer", "mpi_integer8", "mpi_real", "mpi_double_precision", "mpi_logical"}
	mpiOps   = map[typed.Op]string{
		"+": "mpi_sum", "*": "mpi_prod", "MAX": "mpi_max", "MIN": "mpi_min", ".AND.": "mpi_land", ".OR.": "mpi_lor",
		".NEQV.": "mpi_lxor", "IAND": "mpi_band", "IOR": "mpi_bor", "IEOR": "mpi_bxor",
	}
)

func (w *writer) reduction(term *typed.Reduction, root string, line int) {
	own := w.terms[term]
	shape := fmt.Sprintf("size(%s), %d", own, term.Bytes())
	if term.Rank == 0 {
		w.line("%s = %s", own, w.expr(term.Operand))
	} else {
		w.line("%s = [%s]", own, w.value(term.Operand))
	}
	if term.Callee == nil {
		w.line("call pf_reduce(%s, %s, %s, %s, %s)", own, shape, mpiTypes[term.Kind], mpiOps[term.Op], root)
		return
	}
	w.nest("block", "end block", func() {
		w.temporary(&term.Facts, "pf_other")
		w.temporary(&term.Facts, "pf_result")
		w.line("integer :: pf_i")
		w.line("pf_other = %s", own)
		w.line("pf_result = %s", own)
		w.line("call pf_plan(%d, %s)", line, root)
		w.nest(fmt.Sprintf("do while (pf_exchange(%s, pf_other, %s))", own, shape), "end do", func() {
			if term.BySubroutine() {
				w.line("pf_result(:) = %s", zero(term.Kind))
				w.line("call %s",
					w.call(term.Callee, []string{own + "(1)", "pf_other(1)", "pf_result(1)"}, term.Extras))
				w.line("%s(:) = pf_result", own)
				return
			}
			w.nest(fmt.Sprintf("do pf_i = 1, size(%s)", own), "end do", func() {
				w.line("%s(pf_i) = %s", own,
					w.call(term.Callee, []string{own + "(pf_i)", "pf_other(pf_i)"}, term.Extras))
			})
		})
	})
}
