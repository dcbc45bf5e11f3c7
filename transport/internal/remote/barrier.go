package remote

import (
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/mail"
	"github.com/gongbench/gong/transport/internal/spin"
)

type barrier struct {
	steps []step
	phase Tag
	// counts has the messages of this phase for each rank that this one knows of; busy lists where it is not 0.
	counts []uint64
	busy   []int
	// arrived counts the messages that have come from other ranks, in each phase.
	arrived [2]uint64
	// signals has each rank's barrier frames: its flags, then pairs of a destination and a count.
	signals []mail.Queue[[]byte]
}

func newBarrier(rank, size int, crowded bool) barrier {
	schedule := dissemination
	if crowded && size > 2 {
		schedule = tree
	}
	return barrier{steps: schedule(rank, size), counts: make([]uint64, size), signals: make([]mail.Queue[[]byte], size)}
}

func (b *barrier) count(destination int, messages uint64) {
	if b.counts[destination] == 0 {
		b.busy = append(b.busy, destination)
	}
	b.counts[destination] += messages
}

func (e *endpoint) Barrier(flags uint64) uint64 {
	if e.interrupted.Load() {
		panic(transport.Interrupted{})
	}
	var wait spin.Wait
	for _, s := range e.steps {
		if s.send {
			e.signal(s, flags)
			continue
		}
		for e.signals[s.peer].Len() == 0 {
			e.await(&wait)
		}
		body := e.signals[s.peer].Pop()
		words := transport.Values[uint64](body)
		flags |= words[0]
		for i := 1; i < len(words); i += 2 {
			e.count(int(words[i]), words[i+1])
		}
		e.Release(body)
	}
	for e.arrived[e.phase] < e.counts[e.Rank()] {
		e.await(&wait)
	}
	e.arrived[e.phase], e.counts[e.Rank()], e.busy = 0, 0, e.busy[:0]
	e.phase ^= oddPhase
	e.fresh = true
	return flags
}

func (e *endpoint) signal(s step, flags uint64) {
	body := e.Allocate(8 + 16*len(e.busy))
	words := transport.Values[uint64](body)[:1]
	words[0] = flags
	staying := e.busy[:0]
	for _, destination := range e.busy {
		if s.carries(destination) {
			words = append(words, uint64(destination), e.counts[destination])
			e.counts[destination] = 0
		} else {
			staying = append(staying, destination)
		}
	}
	e.busy = staying
	e.send(s.peer, barrierFrame, body[:8*len(words)])
}
