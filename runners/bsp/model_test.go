package bsp_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// An action moves length values between a rank's own memory, at local, and the memory of peer, at remote.
type action struct {
	verb                        string
	peer, local, remote, length int
}

// A script is a random program: each superstep's actions on each rank, on memory of random sizes.
type script struct {
	sizes      []int
	supersteps [][][]action
}

func randomScript(random *rand.Rand) script {
	s := script{sizes: make([]int, 1+random.IntN(6)), supersteps: make([][][]action, 1+random.IntN(5))}
	for pid := range s.sizes {
		s.sizes[pid] = random.IntN(7)
	}
	for i := range s.supersteps {
		s.supersteps[i] = make([][]action, len(s.sizes))
		for pid, size := range s.sizes {
			for range random.IntN(8) {
				a := action{verb: []string{"put", "get", "send", "write"}[random.IntN(4)], peer: random.IntN(len(s.sizes))}
				a.length = random.IntN(min(size, s.sizes[a.peer]) + 1)
				a.local, a.remote = random.IntN(size-a.length+1), random.IntN(s.sizes[a.peer]-a.length+1)
				s.supersteps[i][pid] = append(s.supersteps[i][pid], a)
			}
		}
	}
	return s
}

func (s script) memory(pid int) []int64 {
	x := make([]int64, s.sizes[pid])
	for i := range x {
		x[i] = int64(100*pid + i)
	}
	return x
}

func write(values []int64) {
	for i := range values {
		values[i] = 3*values[i] + 1
	}
}

// model is the semantics, one rank after another. It returns all that each rank sees, and each superstep's h.
func (s script) model() (seen [][]int64, hs []float64) {
	p := len(s.sizes)
	seen = make([][]int64, p)
	var x [][]int64
	for pid := range p {
		x = append(x, s.memory(pid))
	}
	type store struct{ to, from []int64 }
	for _, superstep := range s.supersteps {
		var gets, puts []store
		sent, received := make([]int, p), make([]int, p)
		for pid, actions := range superstep {
			for _, a := range actions {
				mine, theirs, from, to := x[pid][a.local:][:a.length], x[a.peer][a.remote:][:a.length], pid, a.peer
				switch a.verb {
				case "put":
					puts = append(puts, store{theirs, slices.Clone(mine)})
				case "get":
					gets, from, to = append(gets, store{mine, theirs}), a.peer, pid
				case "send":
					seen[a.peer] = append(append(seen[a.peer], int64(-a.remote)), mine...)
				case "write":
					write(mine)
					to = pid
				}
				if from != to {
					sent[from], received[to] = sent[from]+a.length, received[to]+a.length
				}
			}
		}
		for i := range gets {
			gets[i].from = slices.Clone(gets[i].from)
		}
		for _, store := range append(gets, puts...) {
			copy(store.to, store.from)
		}
		for pid := range p {
			seen[pid] = append(seen[pid], x[pid]...)
		}
		hs = append(hs, float64(max(slices.Max(sent), slices.Max(received))))
	}
	return seen, hs
}

func (s script) run(b *bsp.Process, ep transport.Endpoint) (seen []int64) {
	x := s.memory(b.Pid())
	area, queue := bsp.Register(b, x), bsp.NewQueue[int64](b)
	b.Sync()
	ep.Barrier(0)
	ep.Mark(transport.RegionStart)
	defer ep.Mark(transport.RegionStop)
	for _, superstep := range s.supersteps {
		for _, a := range superstep[b.Pid()] {
			switch mine := x[a.local:][:a.length]; a.verb {
			case "put":
				area.Put(a.peer, a.remote, mine...)
			case "get":
				area.Get(a.peer, a.remote, mine)
			case "send":
				queue.Send(a.peer, -a.remote, mine...)
			case "write":
				write(mine)
			}
		}
		b.Sync()
		for messages, _ := queue.Size(); messages > 0; messages-- {
			tag, payload := queue.HPMove()
			seen = append(append(seen, int64(tag)), payload...)
		}
		seen = append(seen, x...)
	}
	return seen
}

func TestRandomProgramsAgreeWithTheModel(t *testing.T) {
	for seed := range uint64(400) {
		s := randomScript(rand.New(rand.NewPCG(seed, 0)))
		want, wantH := s.model()
		got, on := make([][]int64, len(s.sizes)), []string{"goroutine", "sim"}[seed%2]
		seen, err := launch.Run(t.Context(), on, launch.Options{P: len(s.sizes), Count: true}, func(ep transport.Endpoint) {
			bsp.Config{Seed: seed}.Run(ep, func(b *bsp.Process) { got[b.Pid()] = s.run(b, ep) })
		})
		if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("seed %d on %s: %v\n%+v\ngot  %v\nwant %v", seed, on, err, s, got, want)
		}
		var gotH []float64
		for _, superstep := range seen.Counts.Supersteps {
			gotH = append(gotH, superstep.H)
		}
		if !slices.Equal(gotH, wantH) {
			t.Fatalf("seed %d on %s: counted h = %v, want %v", seed, on, gotH, wantH)
		}
	}
}
