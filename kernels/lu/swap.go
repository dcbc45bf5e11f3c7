package lu

import (
	"cmp"
	"slices"

	"github.com/gongbench/gong/kernels/internal/dense"
	"github.com/gongbench/gong/transport"
)

// swaps is the state of a panel's row interchanges.
//
// However the interchanges chain, a pivot row from another grid row ends in the top block, and a row of the top
// block takes its place. So one trade between the diagonal grid row and each other one does them all.
type swaps struct {
	// leaving and arriving have a slot for each traveller, in order.
	leaving, arriving []float64
	travellers        []traveller
	trades            []trade
	moves             []move
}

// A traveller is a row, owned by gridRow, that is first chosen as the pivot for row top.
type traveller struct{ gridRow, row, top int }

// A trade sends leaving[from:to] to a grid row of this grid column, and gets arriving[from:to] from it.
type trade struct{ gridRow, from, to int }

// swapRows does the panel's interchanges as far as this rank can alone, and returns the trades that complete them.
func (s *share) swapRows(meter transport.Meter) []trade {
	s.findTravellers()
	s.moves = s.moves[:0]
	if s.hasDiagonal() {
		s.planDiagonal()
	} else {
		for slot, t := range s.travellers {
			if t.gridRow == s.row {
				s.moves = append(s.moves, move{dst: s.slot(s.leaving, slot), src: s.localRow(t.row)})
			}
		}
	}
	s.runMoves(meter)
	return s.planTrades()
}

// finishSwaps puts the rows that have arrived in their places, and readies the pivot rows for their broadcast.
func (s *share) finishSwaps(meter transport.Meter) {
	s.moves = s.moves[:0]
	for slot, t := range s.travellers {
		if s.hasDiagonal() {
			s.moves = append(s.moves, move{dst: s.localRow(t.top), src: s.slot(s.arriving, slot)})
		} else if t.gridRow == s.row {
			s.moves = append(s.moves, move{dst: s.localRow(t.row), src: s.slot(s.arriving, slot)})
		}
	}
	s.runMoves(meter)
	if s.rows.owners > 1 && s.hasDiagonal() {
		s.copyRows(meter, dense.Shape(s.upper(), s.width, s.right()), s.pivotRows())
	}
}

func byOwnerAndRow(a, b traveller) int {
	return cmp.Or(cmp.Compare(a.gridRow, b.gridRow), cmp.Compare(a.row, b.row))
}

func (s *share) findTravellers() {
	s.travellers = s.travellers[:0]
	for j, pivot := range s.panelPivots() {
		if owner := s.rows.owner(int(pivot)); owner != s.diagonalRow {
			s.travellers = append(s.travellers, traveller{owner, int(pivot), s.start + j})
		}
	}
	slices.SortStableFunc(s.travellers, byOwnerAndRow)
	s.travellers = slices.CompactFunc(s.travellers, func(a, b traveller) bool { return a.row == b.row })
}

// planDiagonal lists the interchanges in order, with a traveller's slot standing in for its row.
func (s *share) planDiagonal() {
	for j, pivot := range s.panelPivots() {
		top, row := s.start+j, int(pivot)
		slot, travels := slices.BinarySearchFunc(s.travellers, traveller{gridRow: s.rows.owner(row), row: row}, byOwnerAndRow)
		switch {
		case travels:
			s.moves = append(s.moves, move{s.slot(s.leaving, slot), s.localRow(top), s.travellers[slot].top != top})
		case row != top:
			s.moves = append(s.moves, move{s.localRow(row), s.localRow(top), true})
		}
	}
}

func (s *share) planTrades() []trade {
	s.trades = s.trades[:0]
	cols := s.matrix.Cols
	for slot, t := range s.travellers {
		switch last := len(s.trades) - 1; {
		case cols == 0 || !s.hasDiagonal() && t.gridRow != s.row:
		case last >= 0 && s.travellers[slot-1].gridRow == t.gridRow:
			s.trades[last].to += cols
		case s.hasDiagonal():
			s.trades = append(s.trades, trade{t.gridRow, slot * cols, (slot + 1) * cols})
		default:
			s.trades = append(s.trades, trade{s.diagonalRow, slot * cols, (slot + 1) * cols})
		}
	}
	return s.trades
}

func (s *share) localRow(row int) []float64 { return s.matrix.Row(s.rows.before(row, s.row)) }

func (s *share) slot(buffer []float64, slot int) []float64 {
	return buffer[slot*s.matrix.Cols:][:s.matrix.Cols]
}

func (s *share) copyRows(meter transport.Meter, dst, src dense.Matrix) {
	s.moves = s.moves[:0]
	for i := range src.Rows {
		s.moves = append(s.moves, move{dst: dst.Row(i), src: src.Row(i)})
	}
	s.runMoves(meter)
}

func (s *share) runMoves(meter transport.Meter) {
	if len(s.moves) > 0 {
		moveStep.Run(meter, rowMoves{s.moves, s.bytes()})
	}
}
