package predict_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/collective"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/predict"
)

// solver shares out 10 ms of work, and then sums one number.
func solver(p int) predict.Subject {
	sum := collective.Call{Kind: collective.Allreduce, Bytes: 8}
	open := func(int) (engine.Source, error) {
		return engine.Batches(1, func(_ int, ops []engine.Op) []engine.Op {
			return append(ops, engine.Op{Kind: engine.Timed, Duration: 0.01 / float64(p)},
				engine.Op{Kind: engine.Collective, Collective: &sum})
		}), nil
	}
	replayer := predict.Replayer{Algorithms: map[string]string{"allreduce": "recursive-doubling"}}
	return replayer.Program(fmt.Sprint(p), engine.Program{Ranks: p, Open: open})
}

func TestTracesPredictALargerRun(t *testing.T) {
	network := models.Link{Wire: models.Constant(50e-6)}
	cluster := network
	cluster.RanksPerNode, cluster.Node = 64, &models.Link{Wire: models.Constant(1e-6)}
	for name, c := range map[string]struct {
		link   *models.Link
		ranks  []int
		within float64
	}{
		"a law":                          {&network, []int{1, 2, 4, 8, 16}, 0.01},
		"traces that would fit one node": {&cluster, []int{4, 8, 16, 32}, 0.05},
		"too few traces for a law":       {&network, []int{8, 16, 32}, 0.5},
	} {
		var traces []predict.Subject
		for _, p := range c.ranks {
			traces = append(traces, solver(p))
		}
		subject, err := predict.ScalingSubject(traces, false)
		if err != nil {
			t.Fatal(err)
		}
		subject.Ranks = []int{256}
		sweep := predict.Sweep{Subjects: []predict.Subject{subject, solver(256)}}
		points := run(t, sweep, predict.Target{Machine: &models.Machine{Link: c.link}, Model: "link"}).Points
		got, truth := points[0], points[1].Time
		if math.Abs(got.Time/truth-1) > c.within || got.Interval == nil {
			t.Errorf("%s: got %g from %+v, want %g", name, got.Time, got.Terms, truth)
		}
		if rough := len(c.ranks) < 4; rough && got.Interval.Excludes(truth) || rough != (len(got.Warnings) > 0) {
			t.Errorf("%s: the band is %v round %g, with the warnings %q", name, got.Interval, truth, got.Warnings)
		}
	}
}
