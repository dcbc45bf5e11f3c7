package pfortran

import (
	"fmt"

	"github.com/gongbench/gong/runners/internal/collective"
	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// Copy is a = b@from: every rank gets that rank's b, which sends it to each directly. Elsewhere b may be nil.
func Copy[T any](f *Process, a, b []T, from int) {
	f.begin(broadcast, 0, from, f.caller())
	copyFrom(f, a, b, from)
}

func copyFrom[T any](f *Process, a, b []T, from int) {
	alike[T](f, len(a))
	f.checkAddress(from)
	if f.myProc == from {
		copy(a, sameLength(f, a, b))
	}
	f.check(collective.Broadcast(join[T](f, schedule.Everyone(f.nProc)), &f.wire, schedule.OnePhase, a, from))
}

// ReduceBy chooses how Reduce and Sum carry out F{b}: by schedule.Butterfly, which is the default, by schedule.Tree,
// as the original translator did, or by schedule.Direct. All ranks must choose alike.
func (f *Process) ReduceBy(algorithm schedule.Algorithm) { f.reduction = algorithm }

// Reduce is a = F{b}. a and b may be the same.
func Reduce[T any](f *Process, a []T, operator schedule.Operator[T], b []T) {
	f.begin(reduce, 0, 0, f.caller())
	copy(a, sameLength(f, a, b))
	reduceAll(f, a, operator)
}

func reduceAll[T any](f *Process, x []T, operator schedule.Operator[T]) {
	alike[T](f, len(x))
	f.check(collective.AllReduce(join[T](f, schedule.Everyone(f.nProc)), &f.wire, f.reduction, x, operator))
}

// Sum is +{x}, for one value.
func Sum[T schedule.Number](f *Process, x T) T {
	f.begin(reduce, 0, 0, f.caller())
	sum := scratch[T](f, 1)
	sum[0] = x
	reduceAll(f, sum, schedule.Sum[T])
	return sum[0]
}

// ReduceTo is a@to = F{b}, in the tree's order. Elsewhere a is left alone, and may be nil.
func ReduceTo[T any](f *Process, a []T, to int, operator schedule.Operator[T], b []T) {
	f.begin(reduceTo, to, 0, f.caller())
	alike[T](f, len(b))
	f.checkAddress(to)
	member, partial := join[T](f, schedule.Everyone(f.nProc)), scratch[T](f, len(b))
	copy(partial, b)
	member.Plan.Reduce(f.myProc, f.nProc, len(b), to)
	f.check(collective.Follow(member, &f.wire, partial, operator))
	if f.myProc == to {
		copy(a, sameLength(f, a, partial))
	}
}

// AllReduce is x = F{x} within a team, by the given algorithm. Like AllGather and Broadcast, it is executed by
// all ranks, each with its own team.
func AllReduce[T any](f *Process, team schedule.Team, algorithm schedule.Algorithm, x []T,
	operator schedule.Operator[T]) {
	f.begin(reduce, 0, 0, f.caller())
	f.check(collective.AllReduce(join[T](f, team), &f.wire, algorithm, x, operator))
}

// AllGather is all(q) = all(q)@q for every member q of the team, each of which has an equal block of all.
func AllGather[T any](f *Process, team schedule.Team, algorithm schedule.Algorithm, all []T) {
	f.begin(gather, 0, 0, f.caller())
	f.check(collective.AllGather(join[T](f, team), &f.wire, algorithm, all))
}

// Broadcast is x = x@root within a team, whose member root is the source.
func Broadcast[T any](f *Process, team schedule.Team, algorithm schedule.Algorithm, x []T, root int) {
	f.begin(teamBroadcast, 0, team.Rank(root), f.caller())
	f.check(collective.Broadcast(join[T](f, team), &f.wire, algorithm, x, root))
}

func join[T any](f *Process, team schedule.Team) *collective.Member {
	f.check(plain.Check[T]())
	f.check(f.member.Join(team, f.ep))
	return &f.member
}

func sameLength[T any](f *Process, a, b []T) []T {
	if len(a) != len(b) {
		f.Abort(fmt.Errorf("a has %d values, but b has %d", len(a), len(b)))
	}
	return b
}

// A shorter scratch could share its cache line with another rank's.
const cacheLineWords = 16

// scratch returns room for n values, until the next call.
func scratch[T any](f *Process, n int) []T {
	f.check(plain.Check[T]())
	bytes := n * plain.Size[T]()
	if bytes > cap(f.scratch) {
		f.scratch = transport.Bytes(make([]uint64, max(transport.Words(bytes), cacheLineWords)))
	}
	return transport.Values[T](f.scratch[:bytes])
}
