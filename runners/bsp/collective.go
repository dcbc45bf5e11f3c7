package bsp

import (
	"fmt"

	"github.com/gongbench/gong/runners/internal/collective"
	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/runners/schedule"
)

// AllReduce leaves every member of the team with the same reduction of all members' values.
//
// Like the other collective operations, it syncs once for each round of its plan, and not at all in a team of one.
// So all ranks call it together, each with its own team, and the teams are of one size.
func AllReduce[T any](b *Process, team schedule.Team, algorithm schedule.Algorithm, values []T, operator schedule.Operator[T]) {
	b.check(collective.AllReduce(join[T](b, team), &b.wire, algorithm, values, operator))
}

// AllGather fills in all, which has an equal block for each member of the team and this member's in place.
func AllGather[T any](b *Process, team schedule.Team, algorithm schedule.Algorithm, all []T) {
	b.check(collective.AllGather(join[T](b, team), &b.wire, algorithm, all))
}

// Broadcast gives every member of the team the values of member root.
func Broadcast[T any](b *Process, team schedule.Team, algorithm schedule.Algorithm, values []T, root int) {
	b.check(collective.Broadcast(join[T](b, team), &b.wire, algorithm, values, root))
}

func join[T any](b *Process, team schedule.Team) *collective.Member {
	b.check(plain.Check[T]())
	b.check(b.member.Join(team, b.ep))
	return &b.member
}

const collectiveQueue = 0

// A wire carries a round as the messages of one superstep.
type wire struct{ *Process }

func (w *wire) Post(to int, data []byte) { w.send(collectiveQueue, to, 0, data) }
func (w *wire) Turn()                    { w.Sync() }
func (w *wire) Discard(int)              {}

func (w *wire) Collect(from int) []byte {
	in := w.queues[collectiveQueue]
	if in.next == len(in.messages) || in.messages[in.next].from != from {
		w.Abort(fmt.Errorf("pid %d is not in the same collective operation", from))
	}
	in.next++
	return in.messages[in.next-1].data
}
