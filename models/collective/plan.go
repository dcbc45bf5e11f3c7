package collective

// An Action is what a step does.
type Action uint8

// The actions.
const (
	// Send and Receive start a message, and Wait waits for all that have been started.
	Send Action = iota
	Receive
	Wait
	// Combine applies the reduction to so many bytes, and Copy moves them within the rank.
	Combine
	Copy
	// repeat stands for the rounds of the loop that Peer numbers.
	repeat
)

// A Step is one action of one rank. Peer is a world rank.
type Step struct {
	Action Action
	Peer   int32
	Bytes  int64
}

// A Plan yields one rank's steps in a collective operation. Loops are unrolled a round at a time, so that a ring of
// thousands of ranks takes little memory. The zero value is empty, and a Selector can fill it many times.
type Plan struct {
	// steps[:end] is the whole plan, and what follows it the round that has been unrolled.
	steps           []Step
	loops           []loop
	end             int
	next, nextRound int
}

type loop struct {
	done, rounds int
	round        func(i int)
}

// Next returns the next step, or false at the end.
func (p *Plan) Next() (Step, bool) {
	for {
		if p.nextRound < len(p.steps) {
			p.nextRound++
			return p.steps[p.nextRound-1], true
		}
		if p.next == p.end {
			return Step{}, false
		}
		step := p.steps[p.next]
		if step.Action != repeat {
			p.next++
			return step, true
		}
		if l := &p.loops[step.Peer]; l.done < l.rounds {
			p.steps, p.nextRound = p.steps[:p.end], p.end
			l.round(l.done)
			l.done++
		} else {
			p.next++
		}
	}
}

// A group is some ranks, numbered from 0, as one of them sees it. Its methods add steps to that rank's plan.
type group struct {
	plan       *Plan
	size, rank int
	// world gives a rank's world rank; nil means that they are the same.
	world func(rank int) int
}

func (g group) worldRank(rank int) int {
	if g.world == nil {
		return rank
	}
	return g.world(rank)
}

// renumbered returns a group in which rank i is this one's rank old(i).
func (g group) renumbered(size, rank int, old func(i int) int) group {
	return group{g.plan, size, rank, func(i int) int { return g.worldRank(old(i)) }}
}

// rootedAt returns the group rotated so that the root is rank 0.
func (g group) rootedAt(root int) group {
	if root == 0 {
		return g
	}
	return g.renumbered(g.size, g.ahead(-root), func(i int) int { return (i + root) % g.size })
}

// ahead returns the rank so many places further round the ring. The distance is at least -size.
func (g group) ahead(distance int) int { return (g.rank + distance + g.size) % g.size }

func (g group) add(step Step) { g.plan.steps = append(g.plan.steps, step) }

func (g group) startSend(to int, bytes int64) { g.add(Step{Send, int32(g.worldRank(to)), bytes}) }
func (g group) startReceive(from int)         { g.add(Step{Receive, int32(g.worldRank(from)), 0}) }
func (g group) wait()                         { g.add(Step{Action: Wait}) }

func (g group) send(to int, bytes int64) {
	g.startSend(to, bytes)
	g.wait()
}

func (g group) receive(from int) {
	g.startReceive(from)
	g.wait()
}

func (g group) exchange(to int, bytes int64, from int) {
	g.startReceive(from)
	g.send(to, bytes)
}

func (g group) combine(bytes int64) {
	if bytes > 0 {
		g.add(Step{Action: Combine, Bytes: bytes})
	}
}

func (g group) copy(bytes int64) {
	if bytes > 0 {
		g.add(Step{Action: Copy, Bytes: bytes})
	}
}

// repeat adds a loop. Loops do not nest.
func (g group) repeat(rounds int, round func(i int)) {
	g.add(Step{Action: repeat, Peer: int32(len(g.plan.loops))})
	g.plan.loops = append(g.plan.loops, loop{rounds: rounds, round: round})
}
