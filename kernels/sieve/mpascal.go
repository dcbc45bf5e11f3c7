package sieve

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/mpascal"
	"github.com/gongbench/gong/transport"
)

func onMultiPascal(ep transport.Endpoint, s *share, region *kernels.Region) {
	if s.Variant == "dynamic" {
		growFilters(mpascal.New(ep), s, region)
	} else {
		runStages(mpascal.New(ep), s, region)
	}
}

// arriving returns batch j of those that reach a process. Process 0 makes them. An empty one ends the stream.
func (s *share) arriving(p *mpascal.Process, pipechan mpascal.Channels[int64], me, j int) []int64 {
	switch {
	case me > 0:
		return pipechan.At(me).Take(p)
	case j < s.batches:
		return s.candidates(p, j)
	}
	return nil
}

// runStages has a process on each rank.
func runStages(m *mpascal.Program, s *share, region *kernels.Region) {
	pipechan, last := mpascal.NewChannels[int64](m, "pipechan", s.P), s.P-1
	stage := mpascal.NewProcedure(m, "Stage", func(p *mpascal.Process, me int) {
		for region.Next() {
			for j := 0; ; j++ {
				batch := s.arriving(p, pipechan, me, j)
				if len(batch) == 0 {
					break
				}
				if batch = s.survivors(p, batch, s.filters); me == last {
					s.collect(p, batch)
				} else if len(batch) > 0 {
					pipechan.At(me+1).Write(p, batch...)
				}
			}
			if me < last {
				pipechan.At(me + 1).Write(p)
			}
		}
	})
	m.Run(func(main *mpascal.Process) {
		stage.Forall(main, 0, last, func(i int) (int, mpascal.Place) { return i, mpascal.At(i).Port(pipechan.At(i)) })
	})
}

// growFilters starts with the main process alone. The first candidate to get past the last process is a prime, for
// which that process forks a filter onto the next rank. Each repetition is a whole run.
func growFilters(m *mpascal.Program, s *share, region *kernels.Region) {
	type parameters struct {
		Me    int
		Prime []int64
	}
	limit := squareRoot(s.N)
	pipechan := mpascal.NewChannels[int64](m, "pipechan", limit+1)
	var filter mpascal.Procedure[parameters]
	body := func(p *mpascal.Process, my parameters) {
		last := true
		for j := 0; ; j++ {
			batch := s.arriving(p, pipechan, my.Me, j)
			if len(batch) == 0 {
				break
			}
			if batch = s.survivors(p, batch, my.Prime); last && len(batch) > 0 && batch[0] <= int64(limit) {
				filter.Fork(p, parameters{my.Me + 1, batch[:1]}, mpascal.Port(pipechan.At(my.Me+1)))
				s.collect(p, batch[:1])
				batch, last = batch[1:], false
			}
			if last {
				s.collect(p, batch)
			} else if len(batch) > 0 {
				pipechan.At(my.Me+1).Write(p, batch...)
			}
		}
		if !last {
			pipechan.At(my.Me + 1).Write(p)
		}
		region.Stop()
	}
	filter = mpascal.NewProcedure(m, "Filter", body)
	for region.Next() {
		// A rank's time runs until its last process ends, and it may get none.
		region.Stop()
		m.Run(func(main *mpascal.Process) { body(main, parameters{}) })
	}
}
