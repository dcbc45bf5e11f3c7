package pfortran

import (
	"fmt"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// A Route is the addresses of an assignment with @: which ranks store, and whose value.
type Route struct {
	kind     kind
	to, from int
	pair     func(myProc int) (to, from int)
}

// From is the Route of a = b@q.
func From(q int) Route { return Route{kind: broadcast, from: q} }

// Between is the Route of a@p = b@q.
func Between(p, q int) Route { return Route{kind: assign, to: p, from: q} }

// Offset is the Route of a@myProc = b@(myProc+distance). A pair with an end out of range is skipped.
func Offset(distance int) Route { return Route{kind: shift, from: distance} }

// Pairs is the Route of a@(g) = b@(h), where pair gives g and h for each rank, alike on all ranks. A pair with an end
// out of range is skipped, and two pairs for one target are an error.
func Pairs(pair func(myProc int) (to, from int)) Route { return Route{kind: fetch, pair: pair} }

// Move is an assignment of sections along a route, which must have as many elements on both sides. It reports whether
// this rank stored. b matters only on a rank that sends, and a only on one that stores.
func Move[T any](f *Process, a ArraySection[T], route Route, b ArraySection[T]) bool {
	values, from := get(f, route, f.caller(), func() []T {
		f.check(b.Check())
		return b.Pack(scratch[T](f, b.Count())[:0])
	}, nil)
	if from == transport.Nobody {
		return false
	}
	if f.check(a.Check()); a.Count() != len(values) {
		f.Abort(fmt.Errorf("b@%d has %d values, but a has %d", from, len(values), a.Count()))
	}
	a.Unpack(values)
	return true
}

// Get is the term b@(…) of an assignment along a route. It calls b only on a rank that sends. On a rank that stores, it
// appends what arrives to the buffer, and says whose it is; elsewhere from is transport.Nobody.
func Get[T any](f *Process, route Route, b func() []T, buffer []T) (values []T, from int) {
	return get(f, route, f.caller(), b, buffer)
}

func get[T any](f *Process, route Route, at Place, b func() []T, buffer []T) (values []T, from int) {
	from, readers := route.begin(f, at)
	f.check(plain.Check[T]())
	var mine []T
	if from == f.myProc || readers.Size > 0 || len(f.readers) > 0 {
		mine = b()
	}
	offer(f, mine, readers)
	for _, to := range f.readers {
		f.wire.Post(to, transport.Bytes(mine))
	}
	switch {
	case from < 0 || from >= f.nProc:
		return buffer, transport.Nobody
	case from == f.myProc:
		return append(buffer, mine...), from
	}
	buffer = append(buffer, transport.Values[T](f.wire.Collect(from))...)
	f.wire.Discard(from)
	return buffer, from
}

// begin starts the route's statement. It returns this rank's source and its readers, but leaves the readers of Pairs
// in f.readers, since they form no team.
func (r Route) begin(f *Process, at Place) (from int, readers schedule.Team) {
	if f.readers = f.readers[:0]; r.kind == fetch {
		return r.beginPairs(f, at), readers
	}
	f.begin(r.kind, r.to, r.from, at)
	if r.kind == shift {
		if to := f.myProc - r.from; to >= 0 && to < f.nProc {
			readers = Only(to)
		}
		return f.myProc + r.from, readers
	}
	f.checkAddress(r.to)
	f.checkAddress(r.from)
	targets := Only(r.to)
	if r.kind == broadcast {
		targets = schedule.Everyone(f.nProc)
	}
	if f.myProc == r.from {
		readers = targets
	}
	if r.kind == broadcast || f.myProc == r.to {
		return r.from, readers
	}
	return transport.Nobody, readers
}

func (r Route) beginPairs(f *Process, at Place) (source int) {
	source = transport.Nobody
	var twice error
	for rank := range f.nProc {
		to, from := r.pair(rank)
		if to < 0 || to >= f.nProc || from < 0 || from >= f.nProc {
			continue
		}
		at = at.With(uint64(to)<<32 | uint64(from))
		switch {
		case to == f.myProc && source != transport.Nobody:
			twice = fmt.Errorf("ranks %d and %d both send to rank %d, which can store only one value", source, from, to)
		case to == f.myProc:
			source = from
		case from == f.myProc:
			f.readers = append(f.readers, to)
		}
	}
	f.begin(fetch, 0, 0, at)
	f.check(twice)
	return source
}
