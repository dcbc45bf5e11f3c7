package pfortran

import (
	"fmt"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// An Address is one rank's view of the g in a@myProc = b@(g). A program that can invert g spares every rank the nProc
// evaluations that Fetch makes.
type Address struct {
	// From is g(myProc). If it is out of range, this rank stores nothing.
	From int
	// Readers are the ranks whose g is this one.
	Readers schedule.Team
}

// Nowhere is the Address of a rank that has no part in a statement.
var Nowhere = Address{From: -1}

// Partner is the Address of a rank that fetches from the one that fetches from it, as in b@(XOR(myProc,bit)).
func Partner(rank int) Address { return Address{From: rank, Readers: Only(rank)} }

// Only returns the team of one rank.
func Only(rank int) schedule.Team { return schedule.Team{First: rank, Stride: 1, Size: 1} }

// FetchAt is a@myProc = b@(g). Unlike Fetch, it requires as many values in a as in the b that arrives.
func FetchAt[T any](f *Process, a, b []T, g Address) {
	f.begin(fetch, 0, 0, f.caller())
	f.check(plain.Check[T]())
	offer(f, b, g.Readers)
	storeAll(f, a, b, g.From)
}

// FetchEach is a loop of FetchAt for k from 1 to count, which stores nothing until every b has been sent, and so
// waits for one message's delay and not for count of them. It calls term twice for each k. No term may have a rank
// fetch from itself what another term stores.
func FetchEach[T any](f *Process, count int, term func(k int) (a, b []T, g Address)) {
	f.begin(fetch, 0, 0, f.caller())
	f.check(plain.Check[T]())
	for k := 1; k <= count; k++ {
		_, b, g := term(k)
		offer(f, b, g.Readers)
	}
	for k := 1; k <= count; k++ {
		a, b, g := term(k)
		storeAll(f, a, b, g.From)
	}
}

// offer starts with the reader after this rank, so that no rank is everyone's first target.
func offer[T any](f *Process, b []T, readers schedule.Team) {
	member := 0
	if readers.Size > 1 && readers.Stride > 0 && f.myProc >= readers.First {
		member = (f.myProc-readers.First)/readers.Stride + 1
	}
	for range readers.Size {
		if member >= readers.Size {
			member = 0
		}
		if to := readers.Rank(member); to != f.myProc {
			f.checkAddress(to)
			f.wire.Post(to, transport.Bytes(b))
		}
		member++
	}
}

func storeAll[T any](f *Process, a, b []T, from int) {
	if stored := store(f, a, b, from); stored != len(a) && from >= 0 && from < f.nProc {
		f.Abort(fmt.Errorf("b@%d has %d values, but a has %d", from, stored, len(a)))
	}
}
