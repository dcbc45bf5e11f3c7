package pfortran

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gongbench/gong/transport"
)

// A claim is a statement as one rank has it.
type claim struct {
	rank int
	statement
}

// disagree stops the run because another rank's statement is not the one that this rank has in its place.
func (f *Process) disagree(rank int, theirs statement) {
	mine, recent := f.current, f.recent()
	if i := slices.IndexFunc(recent, func(s statement) bool { return s.number == theirs.number }); i >= 0 {
		mine = recent[i]
	}
	f.report(claim{f.myProc, mine}, claim{rank, theirs})
}

func (f *Process) report(a, b claim) {
	cause := difference(a, b)
	if first := min(a.site, b.site); first.isLine() {
		cause = f.inSource(first) + ": " + cause
	}
	f.ep.Abort(fmt.Errorf("%s: every rank must execute every communicating statement, with the same addresses, "+
		"but rank %d has %s where rank %d has %s",
		cause, a.rank, f.describe(a.statement), b.rank, f.describe(b.statement)))
}

func difference(a, b claim) string {
	switch {
	case a.site != b.site || a.kind != b.kind || a.number != b.number || a.calledFrom != b.calledFrom:
		return "statements differ"
	case a.to != b.to || a.from != b.from:
		return "addresses differ"
	case a.count != b.count:
		return fmt.Sprintf("lengths differ (%d values on rank %d, %d on rank %d)", a.count, a.rank, b.count, b.rank)
	case a.element != b.element:
		return fmt.Sprintf("types differ (%v on rank %d, %v on rank %d)",
			reflect.Kind(a.element), a.rank, reflect.Kind(b.element), b.rank)
	case a.kind == fetch:
		return "addresses differ"
	}
	return "the operator's further arguments differ, or the calls that led here"
}

// meet is a barrier that also compares the ranks' digests: a bit on which any two differ comes back set in both halves.
func (f *Process) meet() {
	f.awaited = transport.Nobody
	digest := f.current.digest
	if all := f.ep.Barrier(uint64(digest)<<32 | uint64(^digest)); uint32(all>>32)&uint32(all) != 0 {
		f.compareHistories(false)
		f.awaitEnd()
	}
}

// refuse ends the run over a message that was sent for another statement. Unless the message itself shows where the
// ranks parted, it calls them all to look for the place.
func (f *Process) refuse(from int, theirs statement) {
	mine := f.current
	parted := theirs.number == mine.number && theirs.previous == mine.previous && theirs.site != mine.site
	if !parted && theirs.digest != mine.digest {
		for to := range f.nProc {
			if to != f.myProc {
				f.sendStatements(to, []statement{{kind: dispute}})
			}
		}
		f.ep.Barrier(^uint64(0))
		f.compareHistories(true)
	}
	f.disagree(from, theirs)
}

// joinDispute meets the other ranks, whether they were called too or are in a barrier of the program's.
func (f *Process) joinDispute() {
	f.ep.Barrier(^uint64(0))
	f.compareHistories(false)
	f.awaitEnd()
}

// awaitEnd waits until another rank ends the run.
func (f *Process) awaitEnd() {
	for {
		f.ep.Receive()
	}
}

func (f *Process) sendStatements(to int, list []statement) {
	buffer := f.ep.Allocate(headerSize * len(list))
	copy(buffer, transport.Bytes(list))
	f.ep.Send(to, buffer, transport.Load{Kind: transport.Bookkeeping})
}

// compareHistories has rank 0 end the run at the first statement that two ranks remember differently. If there is none,
// it leaves that to a rank that refused a message, or else reports where the ranks are now.
func (f *Process) compareHistories(refused bool) {
	for m, ok := f.ep.Poll(); ok; m, ok = f.ep.Poll() {
		f.ep.Release(m.Bytes)
	}
	var flag uint64
	if refused {
		flag = 1
	}
	anyRefused := f.ep.Barrier(flag) != 0
	if f.myProc != 0 {
		f.sendStatements(0, f.recent())
		f.ep.Barrier(0)
		return
	}
	histories := make([][]statement, f.nProc)
	histories[0] = f.recent()
	for range f.nProc - 1 {
		m := f.ep.Receive()
		histories[m.From] = transport.Values[statement](m.Bytes)
	}
	if a, b, found := firstDifference(histories); found {
		f.report(a, b)
	}
	for rank, history := range histories {
		if last := history[len(history)-1]; !anyRefused && last.digest != f.current.digest {
			f.report(claim{0, f.current}, claim{rank, last})
		}
	}
	f.ep.Barrier(0)
}

func firstDifference(histories [][]statement) (a, b claim, found bool) {
	seen := map[uint32]claim{}
	for rank, history := range histories {
		for _, s := range history {
			first, known := seen[s.number]
			if !known {
				seen[s.number] = claim{rank, s}
			} else if first.digest != s.digest && (!found || s.number < a.number) {
				a, b, found = first, claim{rank, s}, true
			}
		}
	}
	return a, b, found
}
