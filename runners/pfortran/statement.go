package pfortran

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gongbench/gong/runners/internal/plain"
)

// A statement describes one communicating statement, and heads each of its messages.
type statement struct {
	number uint32
	// digest sums up this statement and all before it. It leaves out what may differ between teams.
	digest         uint32
	site, previous site
	to, from       int32
	// count and element are the length and type of an operand that must be alike on all ranks.
	count      uint32
	element    uint8
	kind       kind
	calledFrom uint16
}

const headerSize = 32

func header(message []byte) *statement { return plain.At[statement](message) }

type kind uint8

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
	// dispute is no statement, but calls all ranks to compare their histories.
	dispute
)

func (h *history) describe(s statement) string {
	text := fmt.Sprintf("statement %d, %s at %s", s.number, s.source(), h.name(s.site))
	if s.calledFrom > 0 {
		text += fmt.Sprintf(", called from line %d", s.calledFrom)
	}
	if s.kind == end {
		text = "the end of the program"
	}
	if s.number > 1 {
		text += fmt.Sprintf(" (after the one at %s)", h.name(s.previous))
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

// begin starts a statement. It sets one field at a time: copying a struct that was only just written stalls the
// processor.
func (h *history) begin(k kind, to, from int, at Place) {
	s := &h.current
	if s.number > remembered {
		h.earlier[(s.number-1)%remembered] = *s
	} else if s.number > 0 {
		h.earlier = append(h.earlier, *s)
	}
	digest := mix(mix(uint64(s.digest), at.digest), uint32(k))
	if k != teamBroadcast {
		digest = mix(mix(digest, uint32(to)), uint32(from))
	}
	s.number, s.digest, s.site, s.previous = s.number+1, uint32(digest>>32), at.site, s.site
	s.to, s.from, s.kind, s.calledFrom = int32(to), int32(from), k, at.calledFrom
	s.count, s.element = 0, 0
}

// alike makes the length and type of an operand part of the current statement, so that ranks must agree on them.
func alike[T any](f *Process, count int) {
	s := &f.current
	s.count, s.element = uint32(count), uint8(reflect.TypeFor[T]().Kind())
	s.digest = uint32(mix(uint64(s.digest)<<8|uint64(s.element), s.count) >> 32)
}

func (h *history) recent() []statement { return append(slices.Clone(h.earlier), h.current) }

func mix(digest uint64, value uint32) uint64 {
	return (digest ^ digest>>29 + uint64(value) + 1) * 0x9E3779B97F4A7C15
}
