package pipeline

import "github.com/gongbench/gong/kernels/internal/skeleton"

func (l Line) compute(r *skeleton.Rank, batch int) {
	for _, work := range l.Work(r.Rank(), batch) {
		if work.Operations > 0 {
			r.Charge(work)
		}
	}
}

func (l Line) has(stage, batch int) bool { return stage < l.Stages && 0 <= batch && batch < l.Batches }

// syncedStage moves every batch one stage on in each superstep.
func (l Line) syncedStage(r *skeleton.Rank) {
	stage := r.Rank()
	for superstep := range l.Batches + l.Stages - 1 {
		if superstep > 0 {
			r.Sync()
		}
		if batch := superstep - stage; l.has(stage, batch) {
			l.computeAndPass(r, batch)
		}
	}
}

func (l Line) computeAndPass(r *skeleton.Rank, batch int) {
	l.compute(r, batch)
	if words := l.passed(r.Rank(), batch); words > 0 {
		r.Send(r.Rank()+1, int(words))
	}
}

// freeStage runs as soon as its input allows.
func (l Line) freeStage(r *skeleton.Rank) {
	stage := r.Rank()
	if stage >= l.Stages {
		return
	}
	for batch := range l.Batches {
		if l.passed(stage-1, batch) > 0 {
			r.Await(stage - 1)
		}
		l.computeAndPass(r, batch)
	}
	if l.Closed && stage > 0 {
		r.Await(stage - 1)
	}
	if l.Closed && stage < l.Stages-1 {
		r.Send(stage+1, 0)
	}
}

// shiftedStage sends to the next rank in every round, even while the line fills and drains.
func (l Line) shiftedStage(r *skeleton.Rank) {
	stage, words := r.Rank(), 0.0
	for round := 0; l.Batches > 0 && round < l.Batches+l.P-1; round++ {
		if round > 0 && stage < l.P-1 {
			r.Send(stage+1, int(words))
		}
		if round > 0 && stage > 0 {
			r.Await(stage - 1)
		}
		words = 0
		if batch := round - stage; l.has(stage, batch) {
			l.compute(r, batch)
			words = l.passed(stage, batch)
		}
	}
}
