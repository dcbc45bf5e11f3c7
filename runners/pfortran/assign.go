package pfortran

import (
	"fmt"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

// Assign is a@to = b@from. The other ranks do nothing, and their a and b may be nil.
// Like Shift and Fetch, it returns the number of values stored on this rank: b may be shorter than a.
func Assign[T any](f *Process, a []T, to int, b []T, from int) int {
	f.begin(assign, to, from, f.caller())
	return move(f, a, to, b, from)
}

func move[T any](f *Process, a []T, to int, b []T, from int) int {
	f.check(plain.Check[T]())
	f.checkAddress(to)
	f.checkAddress(from)
	if f.myProc == from && to != from {
		f.wire.Post(to, transport.Bytes(b))
	}
	if f.myProc != to {
		return 0
	}
	return store(f, a, b, from)
}

// Shift is a@myProc = b@(myProc+distance). All reads come before any store, so a and b may be the same.
// A pair with an end out of range is skipped.
func Shift[T any](f *Process, a, b []T, distance int) int {
	f.begin(shift, 0, distance, f.caller())
	f.check(plain.Check[T]())
	if to := f.myProc - distance; to >= 0 && to < f.nProc && distance != 0 {
		f.wire.Post(to, transport.Bytes(b))
	}
	return store(f, a, b, f.myProc+distance)
}

// Fetch is a@myProc = b@address(myProc), for any function that is the same on all ranks. It is otherwise like Shift,
// but each rank calls the function for every rank, to learn who fetches from it.
func Fetch[T any](f *Process, a, b []T, address func(myProc int) int) int {
	f.begin(fetch, 0, 0, f.caller())
	f.check(plain.Check[T]())
	for to := range f.nProc {
		if to != f.myProc && address(to) == f.myProc {
			f.wire.Post(to, transport.Bytes(b))
		}
	}
	return store(f, a, b, address(f.myProc))
}

// store puts b@from into this rank's a.
func store[T any](f *Process, a, b []T, from int) int {
	if from < 0 || from >= f.nProc {
		return 0
	}
	if from != f.myProc {
		b = transport.Values[T](f.wire.Collect(from))
		defer f.wire.Discard(from)
	}
	if len(b) > len(a) {
		f.Abort(fmt.Errorf("b@%d has %d values, but a has room for %d", from, len(b), len(a)))
	}
	return copy(a, b)
}
