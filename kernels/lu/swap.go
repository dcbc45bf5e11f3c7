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
	tradeBuffer []float64
	travellers  []traveller
	trades      []trade
	moves       []move
}

// A traveller is a row, owned by gridRow, that is first chosen as the pivot for row top.
// On the two ranks that trade it, it has a place to leave from and one to arrive in.
type traveller struct {
	gridRow, row, top int
	leaving, arriving []float64
}

// A trade exchanges as many rows each way with a partner in the grid column.
// A rank that has no part in it is its own partner, and has no rows.
type trade struct {
	partner int
	// rows is the lower rank's rows and then the higher's: leaving is this rank's, and arriving the partner's.
	rows, leaving, arriving []float64
	// offset is where leaving lies in tradeBuffer, on both ranks.
	offset int
}

// swapRows does the panel's interchanges as far as this rank can alone. It returns the trades that complete them,
// as many on every rank.
func (s *share) swapRows(meter transport.Meter) []trade {
	s.findTravellers()
	s.planTrades()
	if s.hasDiagonal() {
		s.planDiagonal()
	}
	for _, t := range s.travellers {
		if t.gridRow == s.row {
			s.moves = append(s.moves, move{dst: t.leaving, src: s.localRow(t.row)})
		}
	}
	s.runMoves(meter)
	return s.trades
}

// finishSwaps puts the rows that have arrived in their places, and readies the pivot rows for their broadcast.
func (s *share) finishSwaps(meter transport.Meter) {
	for _, t := range s.travellers {
		if s.hasDiagonal() {
			s.moves = append(s.moves, move{dst: s.localRow(t.top), src: t.arriving})
		} else if t.gridRow == s.row {
			s.moves = append(s.moves, move{dst: s.localRow(t.row), src: t.arriving})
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
	if s.travellers = s.travellers[:0]; s.rows.owners == 1 {
		return
	}
	for j, pivot := range s.panelPivots() {
		if owner := s.rows.owner(int(pivot)); owner != s.diagonalRow {
			s.travellers = append(s.travellers, traveller{gridRow: owner, row: int(pivot), top: s.start + j})
		}
	}
	slices.SortStableFunc(s.travellers, byOwnerAndRow)
	s.travellers = slices.CompactFunc(s.travellers, func(a, b traveller) bool { return a.row == b.row })
}

func (s *share) planTrades() {
	s.trades = s.trades[:0]
	for first, end := 0, 0; first < len(s.travellers); first = end {
		gridRow := s.travellers[first].gridRow
		for end < len(s.travellers) && s.travellers[end].gridRow == gridRow {
			end++
		}
		switch {
		case s.matrix.Cols > 0 && s.hasDiagonal():
			s.trades = append(s.trades, s.newTrade(gridRow, first, end))
		case s.matrix.Cols > 0 && s.row == gridRow:
			s.trades = append(s.trades, s.newTrade(s.diagonalRow, first, end))
		default:
			s.trades = append(s.trades, trade{partner: s.rank(s.row, s.col)})
		}
	}
}

// newTrade finds room for the travellers from first up to end.
func (s *share) newTrade(gridRow, first, end int) trade {
	cols := s.matrix.Cols
	half := (end - first) * cols
	t := trade{partner: s.rank(gridRow, s.col), offset: 2 * first * cols}
	t.rows = s.tradeBuffer[t.offset:][:2*half]
	t.leaving, t.arriving = t.rows[:half], t.rows[half:]
	if s.row > gridRow {
		t.leaving, t.arriving, t.offset = t.arriving, t.leaving, t.offset+half
	}
	for i := range end - first {
		s.travellers[first+i].leaving, s.travellers[first+i].arriving = t.leaving[i*cols:][:cols], t.arriving[i*cols:][:cols]
	}
	return t
}

// planDiagonal lists the interchanges in order, with the place that a traveller leaves from standing in for its row.
func (s *share) planDiagonal() {
	first := s.rows.before(s.start, s.row)
	for j, pivot := range s.panelPivots() {
		top, row := s.start+j, int(pivot)
		if owner := s.rows.owner(row); owner != s.row {
			i, _ := slices.BinarySearchFunc(s.travellers, traveller{gridRow: owner, row: row}, byOwnerAndRow)
			s.moves = append(s.moves, move{s.travellers[i].leaving, s.matrix.Row(first + j), s.travellers[i].top != top})
		} else if row != top {
			s.moves = append(s.moves, move{s.localRow(row), s.matrix.Row(first + j), true})
		}
	}
}

func (s *share) localRow(row int) []float64 { return s.matrix.Row(s.rows.before(row, s.row)) }

func (s *share) copyRows(meter transport.Meter, dst, src dense.Matrix) {
	for i := range src.Rows {
		s.moves = append(s.moves, move{dst: dst.Row(i), src: src.Row(i)})
	}
	s.runMoves(meter)
}

func (s *share) runMoves(meter transport.Meter) {
	if len(s.moves) > 0 {
		moveStep.Run(meter, rowMoves{s.moves, s.bytes()})
		s.moves = s.moves[:0]
	}
}
