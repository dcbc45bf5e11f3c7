package kernels

import (
	"fmt"

	"github.com/gongbench/gong/transport"
)

// The communication patterns from which a machine is calibrated, by what one round is.
const (
	// Sync is a barrier or an empty superstep. With no rounds it times the start gate alone.
	Sync = "sync"
	// PingPong is a message from rank 0 to its partner, and one back.
	PingPong = "ping-pong"
	// Stream is a message from rank 0 to its partner.
	Stream = "stream"
	// Exchange is a message from every rank to its partner, all at once.
	Exchange = "exchange"
	// Relation is bspbench's h-relation: Words separate puts of one word. It is for a runner with Supersteps.
	Relation = "relation"
	// Blocks is a superstep in which every rank puts a message to each of its next Neighbours. It is for the same.
	Blocks = "blocks"
	// Creation is the creation of a process on the partner, and its end. It is for a runner that Creates.
	Creation = "creation"
)

// A Pattern is one probe of communication.
type Pattern struct {
	Name string
	// Words is the size of a message, Rounds their number in a repetition, and Distance how far apart partners are.
	Words, Rounds, Distance int
}

// Neighbours returns the number of ranks, of p, to which each sends in Blocks.
func Neighbours(p int) int { return max(1, min(p-1, 8)) }

// Messages returns how many messages of Words words so many ranks send in one repetition.
func (p Pattern) Messages(ranks int) int {
	inRound := map[string]int{PingPong: 2, Stream: 1, Exchange: ranks / 2 * 2, Blocks: ranks * Neighbours(ranks)}
	return inRound[p.Name] * p.Rounds
}

// A PatternShare is what one rank of P sends in a pattern, and the place for what it receives.
type PatternShare struct {
	Pattern
	Rank, P int
	Out, In []int64
}

// NewPatternShare returns the share of one of p ranks.
func NewPatternShare(pattern Pattern, rank, p int) *PatternShare {
	room := pattern.Words
	if pattern.Name == Blocks {
		room *= Neighbours(p)
	}
	s := &PatternShare{pattern, rank, p, make([]int64, pattern.Words), make([]int64, room)}
	for i := range s.Out {
		s.Out[i] = patternWord(rank, i)
	}
	return s
}

func patternWord(rank, i int) int64 { return int64(rank+1)<<32 | int64(i) }

// Partner pairs the ranks up. It returns -1 for a rank that is left over.
func (s *PatternShare) Partner(rank int) int {
	switch {
	case rank/s.Distance%2 == 1:
		return rank - s.Distance
	case rank+s.Distance < s.P:
		return rank + s.Distance
	}
	return -1
}

// Round performs one round of PingPong, Stream or Exchange, given how the runner sends Out and receives into In.
func (s *PatternShare) Round(send, receive func(partner int)) {
	switch partner := s.Partner(s.Rank); {
	case s.Name == Exchange && partner >= 0, s.Name == PingPong && s.Rank == 0:
		send(partner)
		receive(partner)
	case s.Name == Stream && s.Rank == 0:
		send(partner)
	case partner == 0:
		receive(0)
		if s.Name == PingPong {
			send(0)
		}
	}
}

// Restore implements Share.
func (s *PatternShare) Restore() { clear(s.In) }

// source returns the rank that should have sent word i of In, or -1 if none.
func (s *PatternShare) source(i int) int {
	switch {
	case s.Rounds == 0:
	case s.Name == Relation:
		return (s.Rank - 1 - i%max(1, s.P-1) + s.P) % s.P
	case s.Name == Blocks:
		return (s.Rank - 1 - i/s.Words + s.P) % s.P
	case s.Name == Exchange, s.Name == PingPong && s.Rank == 0:
		return s.Partner(s.Rank)
	case (s.Name == PingPong || s.Name == Stream) && s.Rank == s.Distance:
		return 0
	}
	return -1
}

// Check implements Share.
func (s *PatternShare) Check(Group) (Answer, error) {
	for first := 0; first < len(s.In); first += s.Words {
		from := s.source(first)
		for i, got := range s.In[first:][:s.Words] {
			if s.Name == Relation {
				from = s.source(i)
			}
			if from >= 0 && got != patternWord(from, i) {
				return nil, fmt.Errorf("word %d from rank %d is %#x", first+i, from, got)
			}
		}
	}
	return nil, nil
}

// Execute runs the pattern on one rank, with the runner's Probe, as Kernel.ExecuteFor runs a program. A probe is thus
// timed and verified exactly as the cells that it predicts.
func (p Pattern) Execute(ep transport.Endpoint, runner Runner, repetitions int, budget Budget) Execution {
	probe := runner.Probe
	if probe == nil {
		probe = probeTransport
	}
	newShare := func(_ Params, rank int) *PatternShare { return NewPatternShare(p, rank, ep.Size()) }
	kernel := Kernel{Name: p.Name, Programs: []Program{{Runner: runner.Name, Run: Bind(newShare, probe)}}}
	return kernel.ExecuteWithin(ep, Params{Runner: runner.Name}, repetitions, budget)
}

func probeTransport(ep transport.Endpoint, s *PatternShare, region *Region) {
	send := func(to int) { transport.SendFrom(ep, to, nil, transport.Bytes(s.Out), transport.Load{Words: s.Words}) }
	receive := func(int) {
		message := ep.Receive()
		copy(transport.Bytes(s.In), message.Bytes)
		ep.Release(message.Bytes)
	}
	for region.Next() {
		for range s.Rounds {
			if s.Name == Sync {
				ep.Barrier(0)
			} else {
				s.Round(send, receive)
			}
		}
	}
}
