// Package collective follows a schedule's plan over one runner's means of communication.
package collective

import (
	"fmt"

	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// A Wire is one runner's way of moving a round's transfers between ranks.
type Wire interface {
	// Post sends a copy of the data.
	Post(to int, data []byte)
	// Turn comes between a round's sends and its receives.
	Turn()
	// Collect returns the oldest data from the rank. It stays valid until Discard.
	Collect(from int) []byte
	// Discard gives up what Collect returned from the rank.
	Discard(from int)
}

// A Member is a rank's place in a team, with its plan for the current operation.
type Member struct {
	Team  schedule.Team
	Index int
	Plan  schedule.Plan
	meter transport.Meter
}

// Join sets the team of the next operation.
func (m *Member) Join(team schedule.Team, ep transport.Endpoint) (err error) {
	m.Team, m.meter = team, ep
	m.Index, err = team.Member(ep.Rank(), ep.Size())
	return err
}

// AllReduce leaves every member with the same reduction of all members' values.
func AllReduce[T any](m *Member, wire Wire, algorithm schedule.Algorithm, values []T,
	operator schedule.Operator[T]) error {
	if err := m.Plan.AllReduce(algorithm, m.Index, m.Team.Size, len(values)); err != nil {
		return err
	}
	return Follow(m, wire, values, operator)
}

// AllGather fills in the other members' blocks of all.
func AllGather[T any](m *Member, wire Wire, algorithm schedule.Algorithm, all []T) error {
	if len(all)%m.Team.Size != 0 {
		return fmt.Errorf("%d values are not %d equal blocks", len(all), m.Team.Size)
	}
	if err := m.Plan.AllGather(algorithm, m.Index, m.Team.Size, len(all)/m.Team.Size); err != nil {
		return err
	}
	return Follow(m, wire, all, nil)
}

// Broadcast gives every member the root's values.
func Broadcast[T any](m *Member, wire Wire, algorithm schedule.Algorithm, values []T, root int) error {
	if err := m.Plan.Broadcast(algorithm, m.Index, m.Team.Size, len(values), root); err != nil {
		return err
	}
	return Follow(m, wire, values, nil)
}

// Follow carries out the member's plan.
func Follow[T any](m *Member, wire Wire, values []T, operator schedule.Operator[T]) error {
	for i := range m.Plan.Rounds {
		round := &m.Plan.Rounds[i]
		for _, t := range round.Sends {
			wire.Post(m.Team.Rank(t.Peer), transport.Bytes(values[t.Offset:][:t.Length]))
		}
		wire.Turn()
		if err := receive(m, wire, round, values, operator); err != nil {
			return err
		}
	}
	return nil
}

// receive combines the values of lower members with each other first, and then with this member's own.
// So every member adds in member order, and all get the same bits.
func receive[T any](m *Member, wire Wire, round *schedule.Round, values []T, operator schedule.Operator[T]) error {
	var lower []T
	for i, t := range round.Receives {
		from := m.Team.Rank(t.Peer)
		theirs, mine := transport.Values[T](wire.Collect(from)), values[t.Offset:][:t.Length]
		switch {
		case len(theirs) != len(mine):
			return fmt.Errorf("rank %d sent %d values where %d were due: all ranks must pass as many", from,
				len(theirs), len(mine))
		case !round.Combine:
			copy(mine, theirs)
		case t.Peer > m.Index:
			operator(m.meter, mine, theirs)
		default:
			if i == 0 {
				lower = theirs
			} else {
				operator(m.meter, lower, theirs)
				wire.Discard(from)
			}
			if i+1 == len(round.Receives) || round.Receives[i+1].Peer > m.Index {
				operator(m.meter, mine, lower)
				wire.Discard(m.Team.Rank(round.Receives[0].Peer))
			}
			continue
		}
		wire.Discard(from)
	}
	return nil
}
