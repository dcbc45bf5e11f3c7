package pfortran

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/runners/internal/vote"
	"github.com/gongbench/gong/transport"
)

// A statement describes one communicating statement, and heads each of its messages.
type statement struct {
	number uint32
	// digest sums up this statement and all before it. It leaves out what may differ between teams.
	digest         uint32
	site, previous site
	to, from       int32
	kind           kind
	_              uint32
}

const headerSize = 32

func header(message []byte) *statement { return plain.At[statement](message) }

type kind uint32

const (
	assign kind = iota
	broadcast
	teamBroadcast
	fetch
	shift
	reduce
	reduceTo
	gather
	synchronize
	end
)

func (s statement) String() string {
	text := fmt.Sprintf("statement %d, %s at %v", s.number, s.source(), s.site)
	if s.kind == end {
		text = "the end of the program"
	}
	if s.number > 1 {
		text += fmt.Sprintf(" (after the one at %v)", s.previous)
	}
	return text
}

func (s statement) source() string {
	switch s.kind {
	case assign:
		return fmt.Sprintf("a@%d = b@%d", s.to, s.from)
	case broadcast, teamBroadcast:
		return fmt.Sprintf("a = b@%d", s.from)
	case fetch:
		return "a@myProc = b@f(myProc)"
	case shift:
		return fmt.Sprintf("a@myProc = b@(myProc%+d)", s.from)
	case reduce:
		return "a = F{b}"
	case reduceTo:
		return fmt.Sprintf("a@%d = F{b}", s.to)
	case gather:
		return "a(q) = b@q for all q"
	}
	return "Synchronize"
}

// remembered is the number of statements kept, to find the first that two ranks disagree on.
const remembered = 256

type history struct {
	current statement
	earlier []statement
	places
}

// begin starts a statement. It sets one field at a time: copying a struct that was only just written stalls the processor.
func (h *history) begin(k kind, to, from int, at place) {
	s := &h.current
	if s.number > remembered {
		h.earlier[(s.number-1)%remembered] = *s
	} else if s.number > 0 {
		h.earlier = append(h.earlier, *s)
	}
	digest := mix(mix(uint64(s.digest), at.line), uint32(k))
	if k != teamBroadcast {
		digest = mix(mix(digest, uint32(to)), uint32(from))
	}
	s.number, s.digest, s.site, s.previous = s.number+1, uint32(digest>>32), at.site, s.site
	s.to, s.from, s.kind = int32(to), int32(from), k
}

func (h *history) recent() []statement { return append(slices.Clone(h.earlier), h.current) }

func mix(digest uint64, value uint32) uint64 {
	return (digest ^ digest>>29 + uint64(value) + 1) * 0x9E3779B97F4A7C15
}

// disagree stops the run because another rank's statement is not the one that this rank has in its place.
func (f *Process) disagree(rank int, theirs statement) {
	mine, recent := f.current, f.recent()
	if i := slices.IndexFunc(recent, func(s statement) bool { return s.number == theirs.number }); i >= 0 {
		mine = recent[i]
	}
	f.ep.Abort(fmt.Errorf("every rank must execute every communicating statement, with the same addresses, "+
		"but rank %d has %v where rank %d has %v", f.myProc, mine, rank, theirs))
}

// meet is a barrier that also compares the ranks' digests: a bit on which any two differ comes back set in both halves.
func (f *Process) meet() {
	f.awaited = transport.Nobody
	digest := f.current.digest
	if all := f.ep.Barrier(uint64(digest)<<32 | uint64(^digest)); uint32(all>>32)&uint32(all) != 0 {
		f.findDisagreement()
	}
}

// findDisagreement has rank 0 compare its history with that of the first rank that differs.
func (f *Process) findDisagreement() {
	var first uint64
	if f.myProc == 0 {
		first = uint64(f.current.digest)
	}
	other := vote.Lowest(f.ep, f.ep.Barrier(first) != uint64(f.current.digest))
	for m, ok := f.ep.Poll(); ok; m, ok = f.ep.Poll() {
		f.ep.Release(m.Bytes)
	}
	f.ep.Barrier(0)
	recent := f.recent()
	if f.myProc == other {
		buffer := f.ep.Allocate(headerSize * len(recent))
		copy(buffer, transport.Bytes(recent))
		f.ep.Send(0, buffer, transport.Load{Kind: transport.Bookkeeping})
	}
	// The other ranks wait here until rank 0 ends the run.
	theirs := transport.Values[statement](f.ep.Receive().Bytes)
	slices.SortFunc(theirs, func(x, y statement) int { return int(int32(x.number - y.number)) })
	differs := slices.IndexFunc(theirs, func(s statement) bool {
		return slices.ContainsFunc(recent, func(mine statement) bool { return mine.number == s.number && mine.digest != s.digest })
	})
	if differs < 0 {
		differs = len(theirs) - 1
	}
	f.disagree(other, theirs[differs])
}
