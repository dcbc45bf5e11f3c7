// Package schedule is the partner arithmetic of the collective operations, for any number of ranks.
// Every runner follows these plans with its own means of communication.
package schedule

import "fmt"

// An Algorithm is one way to perform a collective operation. Its value is the name of the kernels' variant.
type Algorithm string

// The algorithms.
const (
	// Butterfly reduces by exchanges along each bit. Ranks beyond a power of two hand in their values first,
	// and are told the result last.
	Butterfly Algorithm = "butterfly"
	// Tree reduces to rank 0 from the highest bit down, and spreads the result from the lowest bit up.
	Tree Algorithm = "tree"
	// Direct reduces or gathers by sending everything to everyone.
	Direct Algorithm = "direct"
	// Hypercube gathers by exchanging all that is known so far along each bit.
	Hypercube Algorithm = "hypercube"
	// OnePhase broadcasts by sending everything from the root.
	OnePhase Algorithm = "one-phase"
	// TwoPhase broadcasts by giving each rank a share to pass on.
	TwoPhase Algorithm = "two-phase"
)

// A Team is the Size ranks First, First+Stride, …, such as a row or column of a grid.
type Team struct{ First, Stride, Size int }

// Everyone returns the team of all p ranks.
func Everyone(p int) Team { return Team{Stride: 1, Size: p} }

// Rank returns the rank of the team's member.
func (t Team) Rank(member int) int { return t.First + member*t.Stride }

// Member is the inverse of Rank. It fails unless the team lies within p ranks and includes this one.
func (t Team) Member(rank, p int) (int, error) {
	if t.First < 0 || t.Stride < 1 || t.Size < 1 || t.Rank(t.Size-1) >= p {
		return 0, fmt.Errorf("the team %+v does not lie within ranks 0 to %d", t, p-1)
	}
	member := rank - t.First
	if t.Stride > 1 {
		member /= t.Stride
	}
	if rank < t.First || member >= t.Size || t.Rank(member) != rank {
		return 0, fmt.Errorf("this rank is not in the team %+v", t)
	}
	return member, nil
}

// Share returns part s of n items cut into p parts, of which the first n mod p are one longer.
func Share(n, p, s int) (offset, length int) {
	length, longer := n/p, n%p
	offset = s*length + min(s, longer)
	if s < longer {
		length++
	}
	return offset, length
}

// A Transfer is a stretch of the values that goes to, or comes from, another member.
type Transfer struct{ Peer, Offset, Length int }

// A Round is what one member sends, and then receives.
type Round struct {
	Sends []Transfer
	// Receives is in the order of the peers.
	Receives []Transfer
	// Combine means that the received values are reduced into the member's own, rather than stored.
	Combine bool
}

// A Plan is one member's part in an operation. All members have as many rounds, and one member alone has none.
// Planning again reuses the memory.
type Plan struct {
	Rounds []Round
	// reduction is what Rounds holds if that is an AllReduce, which a loop is likely to ask for again.
	reduction reduction
}

type reduction struct {
	algorithm   Algorithm
	me, size, n int
}

func (p *Plan) reset() { p.Rounds, p.reduction = p.Rounds[:0], reduction{} }

func (p *Plan) round(combine bool) *Round {
	if len(p.Rounds) == cap(p.Rounds) {
		p.Rounds = append(p.Rounds, Round{})
	} else {
		p.Rounds = p.Rounds[:len(p.Rounds)+1]
	}
	r := &p.Rounds[len(p.Rounds)-1]
	r.Sends, r.Receives, r.Combine = r.Sends[:0], r.Receives[:0], combine
	return r
}

func (r *Round) send(peer, offset, length int) {
	if length > 0 {
		r.Sends = append(r.Sends, Transfer{peer, offset, length})
	}
}

func (r *Round) receive(peer, offset, length int) {
	if length > 0 {
		r.Receives = append(r.Receives, Transfer{peer, offset, length})
	}
}

// sendToAll starts with the next member, so that no member is everyone's first target.
func (r *Round) sendToAll(me, size, except, offset, length int) {
	for distance := 1; distance < size && length > 0; distance++ {
		if peer := (me + distance) % size; peer != except {
			r.send(peer, offset, length)
		}
	}
}

// link plans the n values going from one member to another.
func (r *Round) link(me, from, to, n int) {
	switch me {
	case from:
		r.send(to, 0, n)
	case to:
		r.receive(from, 0, n)
	}
}
