package main

import (
	"context"
	"errors"
	"slices"

	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/runners/mpascal"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func communicationRows() []row {
	const mebibyte = 1 << 20 / 8
	beside := func(name string, target float64, operation, transport string, p int, t timing) row {
		return row{name: name, peerName: "Open MPI", target: target,
			gong: onGong(operation, transport, p, t), peer: onOpenMPI(operation, transport, p, t)}
	}
	puts := timing{Words: 1024, Repetitions: 200}
	return []row{
		beside("empty sync", 0.5, "sync", "goroutine", 2, timing{Repetitions: 20_000}),
		beside("further put", 0.2, "put", "goroutine", 2, puts),
		{name: "further put", peerName: "MPI_Win_allocate",
			gong: onGong("put", "goroutine", 2, puts), peer: onOpenMPI("put-shared", "goroutine", 2, puts)},
		beside("8 B round trip", 0.7, "round-trip", "goroutine", 2, timing{Words: 1, Repetitions: 10_000}),
		beside("8 B reduction", 0.7, "reduce", "goroutine", 2, timing{Repetitions: 10_000}),
		beside("empty sync, 64 ranks", 0.03, "sync", "goroutine", 64, timing{Repetitions: 100}),
		beside("1 MiB round trip", 0.8, "round-trip", "goroutine", 2, timing{Words: mebibyte, Repetitions: 30}),
		beside("shm empty sync", 0, "sync", "shm", 2, timing{Repetitions: 20_000}),
		beside("shm 8 B round trip", 0, "round-trip", "shm", 2, timing{Words: 1, Repetitions: 10_000}),
		beside("shm 1 MiB round trip", 0, "round-trip", "shm", 2, timing{Words: mebibyte, Repetitions: 30}),
		beside("tcp empty sync", 0.7, "sync", "tcp", 2, timing{Repetitions: 1000}),
		beside("tcp 8 B round trip", 0.8, "round-trip", "tcp", 2, timing{Words: 1, Repetitions: 500}),
		beside("tcp 1 MiB round trip", 0.9, "round-trip", "tcp", 2, timing{Words: mebibyte, Repetitions: 20}),
	}
}

// Each of these has its twin in programs/mpi.c.
var operations = map[string]launch.Job[timing, float64]{
	"sync":       launch.Register("peers/sync", emptySync),
	"put":        launch.Register("peers/put", furtherPut),
	"round-trip": launch.Register("peers/round-trip", roundTrip),
	"reduce":     launch.Register("peers/reduce", reduction),
}

func onGong(operation, transport string, p int, t timing) side {
	return func(ctx context.Context, _ *workshop) (float64, error) {
		seconds, err := inFreshRanks(ctx, operations[operation], transport, p, t)
		if err != nil {
			return 0, err
		}
		return slices.Max(seconds), nil
	}
}

// A timing is an operation's size, and how often a batch repeats it.
type timing struct{ Words, Repetitions int }

const batches = 9

// timed returns the seconds for one operation in the median batch, after a batch that warms up.
func (t timing) timed(ep transport.Endpoint, operation func()) float64 {
	var seconds [1 + batches]float64
	for batch := range seconds {
		start := ep.Now()
		for range t.Repetitions {
			operation()
		}
		seconds[batch] = (ep.Now() - start) / float64(t.Repetitions)
	}
	slices.Sort(seconds[1:])
	return seconds[1+batches/2]
}

func (t timing) calls() int64 { return int64((1 + batches) * t.Repetitions) }

func require(ep transport.Endpoint, holds bool) {
	if !holds {
		ep.Abort(errors.New("wrong answer"))
	}
}

func counting(n int, first int64) []int64 {
	values := make([]int64, n)
	for i := range values {
		values[i] = first + int64(i)
	}
	return values
}

func emptySync(ep transport.Endpoint, t timing) (seconds float64) {
	bsp.Run(ep, func(b *bsp.Process) { seconds = t.timed(ep, b.Sync) })
	return seconds
}

// furtherPut is the slope from a superstep of one put to one of many, which both ranks make at once.
func furtherPut(ep transport.Endpoint, t timing) (seconds float64) {
	bsp.Run(ep, func(b *bsp.Process) {
		values, exposed := counting(t.Words, 1), make([]int64, t.Words)
		area, other := bsp.Register(b, exposed), 1-b.Pid()
		b.Sync()
		superstep := func(puts int) float64 {
			return t.timed(ep, func() {
				for i, value := range values[:puts] {
					area.Put(other, i, value)
				}
				b.Sync()
			})
		}
		one := superstep(1)
		seconds = (superstep(t.Words) - one) / float64(t.Words-1)
		require(ep, slices.Equal(exposed, values))
	})
	return seconds
}

func roundTrip(ep transport.Endpoint, t timing) (seconds float64) {
	m := mpascal.New(ep)
	channels := mpascal.NewChannels[int64](m, "ball", 2)
	player := mpascal.NewProcedure(m, "player", func(p *mpascal.Process, self int) {
		// The spare room keeps the two ranks' values out of one cache line, as separate processes have them.
		in, out, values := channels.At(self), channels.At(1-self), make([]int64, t.Words, t.Words+15)
		if self == 0 {
			copy(values, counting(t.Words, 0))
		}
		seconds = t.timed(ep, func() {
			if self == 0 {
				out.Write(p, values...)
			}
			in.ReadInto(p, values)
			if values[0]++; self == 1 {
				out.Write(p, values...)
			}
		})
		require(ep, values[0] == 2*t.calls()-int64(self) && slices.Equal(values[1:], counting(t.Words-1, 1)))
	})
	m.Run(func(main *mpascal.Process) {
		player.Forall(main, 0, 1, func(i int) (int, mpascal.Place) { return i, mpascal.At(i).Port(channels.At(i)) })
	})
	return seconds
}

func reduction(ep transport.Endpoint, t timing) (seconds float64) {
	pfortran.Run(ep, func(f *pfortran.Process) {
		var calls, total int64
		rank, size := int64(f.MyProc()), int64(f.NProc())
		seconds = t.timed(ep, func() {
			total += pfortran.Sum(f, calls+rank)
			calls++
		})
		require(ep, total == size*calls*(calls-1)/2+calls*size*(size-1)/2)
	})
	return seconds
}
