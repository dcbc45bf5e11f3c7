package mpascal

import (
	"github.com/gongbench/gong/runners/internal/collective"
	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/runners/schedule"
)

// A Network is the channels of the collective operations: inchan[i, j] carries what rank j sends to rank i.
// One process on each rank takes part, and has Network.Port of its rank as a port.
type Network struct {
	inchan Channels[byte]
	ranks  int
	member collective.Member
	wire   wire
}

// NewNetwork declares a network.
func NewNetwork(m *Program, name string) *Network {
	return &Network{inchan: NewChannels[byte](m, name, m.size*m.size), ranks: m.size}
}

// Port returns the channels that the process on the rank reads.
func (n *Network) Port(rank int) Ports { return n.inchan.Slice(rank*n.ranks, (rank+1)*n.ranks) }

// AllReduce leaves every member of the team with the same reduction of all members' values.
// Like the other collective operations, it involves the team alone.
func AllReduce[T any](p *Process, n *Network, team schedule.Team, algorithm schedule.Algorithm, values []T,
	operator schedule.Operator[T]) {
	p.check(collective.AllReduce(join[T](p, n, team), &n.wire, algorithm, values, operator))
}

// AllGather fills in all, which has an equal block for each member of the team and this member's in place.
func AllGather[T any](p *Process, n *Network, team schedule.Team, algorithm schedule.Algorithm, all []T) {
	p.check(collective.AllGather(join[T](p, n, team), &n.wire, algorithm, all))
}

// Broadcast gives every member of the team the values of member root.
func Broadcast[T any](p *Process, n *Network, team schedule.Team, algorithm schedule.Algorithm, values []T, root int) {
	p.check(collective.Broadcast(join[T](p, n, team), &n.wire, algorithm, values, root))
}

func join[T any](p *Process, n *Network, team schedule.Team) *collective.Member {
	p.check(plain.Check[T]())
	p.check(n.member.Join(team, p.program.ep))
	n.wire = wire{p, n}
	return &n.member
}

// A wire carries each transfer as one channel write.
type wire struct {
	*Process
	network *Network
}

func (w *wire) between(from, to int) span {
	return w.network.inchan.At(to*w.network.ranks + from).span()
}

func (w *wire) Post(to int, data []byte) { w.write(w.between(w.Self(), to), data) }
func (w *wire) Turn()                    {}
func (w *wire) Collect(from int) []byte  { return w.take(w.between(from, w.Self())) }
func (w *wire) Discard(from int)         { w.port(w.between(from, w.Self())) }
