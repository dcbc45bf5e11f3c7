package results_test

import (
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/synthetic"
)

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-9, 1e-12)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func runOf(samples ...float64) *results.Run {
	run := &results.Run{Header: synthetic.Header()}
	synthetic.Add(run, synthetic.Cell("bsp", 2), results.Predicted{}, samples...)
	return run
}

func TestIntervalNeedsSixSamples(t *testing.T) {
	few := results.Summarise(runOf(5, 1, 4, 2, 3))[0]
	same(t, "median", few.Cells[0].Median, new(3.0))
	same(t, "interval", few.Cells[0].CI, nil)
	same(t, "weaknesses", few.Weaknesses(), []string{"1 of 1 cells have too few samples for an interval: use --samples 6 or more"})
	same(t, "weaknesses of a noisy cell", results.Summarise(runOf(6, 5, 1, 4, 2, 3))[0].Weaknesses(),
		[]string{"1 of 1 cells have an interval wider than a factor of two: stop other programs, or raise --samples"})
	same(t, "weaknesses of a steady cell", results.Summarise(runOf(synthetic.Around(1)...))[0].Weaknesses(), nil)
	same(t, "interval of 6", results.Summarise(runOf(6, 5, 1, 4, 2, 3))[0].Cells[0].CI, &[2]float64{1, 6})
	same(t, "interval of 12", results.Summarise(runOf(12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1))[0].Cells[0].CI, &[2]float64{3, 10})
}

func TestIntervalHoldsTheTrueMedian(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, count := range []int{6, 12, 50} {
		const trials = 2000
		held := 0
		for range trials {
			samples := make([]float64, count)
			for i := range samples {
				samples[i] = random.Float64()
			}
			if ci := results.Summarise(runOf(samples...))[0].Cells[0].CI; ci[0] <= 0.5 && 0.5 <= ci[1] {
				held++
			}
		}
		if held < 0.94*trials || held > 0.985*trials {
			t.Errorf("with %d samples it held in %d of %d trials", count, held, trials)
		}
	}
}

func TestSpeedUpTakesTheClosestBaselineOfItsSize(t *testing.T) {
	run := &results.Run{Header: synthetic.Header()}
	for _, c := range []struct {
		runner, transport string
		n, block          int
		seconds           float64
	}{
		{kernels.Sequential, "goroutine", 100, 1, 80}, {kernels.Sequential, "goroutine", 100, 32, 8},
		{"bsp", "tcp", 100, 32, 4}, {"bsp", "tcp", 200, 32, 4}, {"bsp", "sim", 100, 32, 4},
	} {
		cell := synthetic.Cell(c.runner, 4)
		cell.Transport, cell.N, cell.Block = c.transport, c.n, c.block
		synthetic.Add(run, cell, results.Predicted{}, c.seconds)
	}
	cells := results.Summarise(run)[0].Cells
	same(t, "baseline, speed-up and efficiency", []*float64{cells[2].Sequential, cells[2].SpeedUp, cells[2].Efficiency}, []*float64{new(8.0), new(2.0), new(0.5)})
	same(t, "another size, and virtual time", []*float64{cells[3].SpeedUp, cells[4].SpeedUp}, []*float64{nil, nil})
}

func TestPredictionIsTheLowerMedianWithItsOwnValues(t *testing.T) {
	run := runOf(4)
	for _, seconds := range []float64{9, 3, 1, 7} {
		run.Records = append(run.Records, results.Record{Calibration: &results.Calibration{
			Predicted: results.Predicted{BSP: &seconds}, BSP: &models.BSPValues{R: 100 * seconds}}})
	}
	r := results.Summarise(run)[0].Cells[0]
	same(t, "predicted", r.Predicted, results.Predicted{BSP: new(3.0)})
	same(t, "errors", r.Errors, results.Predicted{BSP: new(-0.25)})
	same(t, "r", r.BSP.R, 300)
}

func TestRunsPoolByMachine(t *testing.T) {
	job := func(hour int, launcher, host string, hosts ...string) *results.Run {
		run := runOf(1, 2, 3)
		run.Header.Started = run.Header.Started.Add(time.Duration(hour) * time.Hour)
		run.Header.Environment.Launcher, run.Header.Environment.Host, run.Header.Environment.Hosts = launcher, host, hosts
		return run
	}
	var got [][2]int
	for _, s := range results.Summarise(job(1, "", "a1"), job(2, "", "a2"), job(3, "", "a1"), job(3, "", "a1"),
		job(4, "slurm", "n01", "n01", "n02"), job(5, "slurm", "n07", "n07", "n09"), job(6, "slurm", "n07", "n07", "n07")) {
		got = append(got, [2]int{len(s.Cells[0].Samples), s.Cells[0].Launches})
	}
	same(t, "samples and launches by machine", got, [][2]int{{6, 2}, {3, 1}, {6, 2}, {3, 1}})
}

func TestAccuracy(t *testing.T) {
	run := &results.Run{Header: synthetic.Header()}
	add := func(runner string, p int, transport string, predicted results.Predicted) {
		cell := synthetic.Cell(runner, p)
		cell.Transport, cell.N = transport, 1+len(run.Header.Plan)
		synthetic.Add(run, cell, predicted, 0.8, 1, 1, 1.2) // the halves' medians are 0.9 and 1.1
	}
	for i := range 10 {
		add("bsp", 2, "tcp", results.Predicted{Replay: new(1 + float64((i+1)*(1-2*(i%2)))/100)}) // +1%, -2%, ..., -10%
	}
	add("bsp", 1, "tcp", results.Predicted{Replay: new(50.0)})
	add("bsp", 2, "sim", results.Predicted{Replay: new(50.0)})
	add("ng", 2, "tcp", results.Predicted{Link: new(0.7)})
	add("bsp", 4, "tcp", results.Predicted{Classic: new(3.0)})
	spread := func(median, p90 float64) results.Spread { return results.Spread{Median: &median, P90: &p90} }
	noise := spread(2.0/11, 2.0/11)
	same(t, "accuracy", results.Summarise(run)[0].Accuracy(), []results.Accuracy{
		{Runners: "all", Prediction: "replay", Cells: 11, Predicted: 10, Error: spread(0.055, 0.09), Noise: noise},
		{Runners: "others", Prediction: "link", Cells: 1, Predicted: 1, Error: spread(0.3, 0.3), Noise: noise},
		{Oversubscribed: true, Runners: "bsp", Prediction: "classic", Cells: 1, Predicted: 1, Error: spread(2, 2), Noise: noise},
	})
}

func TestCompare(t *testing.T) {
	failed := runOf(synthetic.Around(1)...)
	failed.Records = append(failed.Records, results.Record{Failure: &results.Failure{Error: "wrong answer"}})
	usual := runOf(synthetic.Around(1)...)
	for _, c := range []struct {
		before, after *results.Run
		verdict       results.Verdict
		regression    bool
	}{
		{usual, runOf(synthetic.Around(1.001)...), results.Unchanged, false},
		{usual, runOf(synthetic.Around(1.05)...), results.Slower, false},
		{usual, runOf(synthetic.Around(1.15)...), results.Slower, true},
		{usual, runOf(synthetic.Around(0.5)...), results.Faster, false},
		{usual, runOf(0.5, 0.6, 0.7, 2, 3, 4), results.Undecided, false},
		{usual, runOf(0.5, 0.6, 0.7, 1.3, 1.6, 2), results.Undecided, false},
		{runOf(1, 2, 3, 4, 5, 6), runOf(1, 2, 3, 4, 5, 6), results.Unchanged, false},
		{runOf(1, 2, 3), runOf(7, 8, 9), results.Untested, false},
		{runOf(1, 2, 3, 4), runOf(6, 7, 8, 9), results.Slower, true},
		{usual, failed, results.FailedInNew, true},
		{failed, failed, results.FailedInNew, false},
		{failed, usual, results.FailedInOld, false},
		{usual, runOf(), results.MissingInNew, false},
		{&results.Run{}, usual, results.MissingInOld, false},
	} {
		got := results.Compare(results.Summarise(c.before)[0], results.Summarise(c.after)[0], results.Alpha, 0.1)
		if len(got) != 1 || got[0].Verdict != c.verdict || got[0].Regression != c.regression {
			t.Errorf("got %+v, want %s with regression %v", got, c.verdict, c.regression)
		}
	}
}

func TestTheSamplesSaidToBeNeededWouldTell(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	noisy := func(time float64, samples int) results.Summary {
		times := make([]float64, samples)
		for i := range times {
			times[i] = time * math.Exp(1.2*random.NormFloat64())
		}
		return results.Summarise(runOf(times...))[0]
	}
	var undecided, told int
	for range 200 {
		d := results.Compare(noisy(1, 6), noisy(3, 6), results.Alpha, 0.1)[0]
		if d.Verdict == results.Unchanged {
			t.Fatalf("%+v: a threefold change is called none", d)
		}
		if d.Verdict == results.Undecided {
			undecided++
			if results.Compare(noisy(1, d.SamplesNeeded), noisy(3, d.SamplesNeeded), results.Alpha, 0.1)[0].Regression {
				told++
			}
		}
	}
	if undecided < 50 || 5*told < 4*undecided {
		t.Errorf("the samples needed decided %d of %d undecided cells", told, undecided)
	}
}

func TestFilesSummariseAsTheirRunsDo(t *testing.T) {
	const path = "testdata/format1.jsonl"
	same(t, "summary", must(results.SummariseFiles(path, path)), results.Summarise(must(results.Read(path)), must(results.Read(path))))
}

func TestACommandLineIsQuoted(t *testing.T) {
	got := results.CommandLine([]string{"gong", "--label", "my run; ls", "", "it's", "\x1b[2J", "--p", "2,4"})
	same(t, "command", got, `gong --label 'my run; ls' '' "it's" $'\x1b[2J' --p 2,4`)
}

func TestEverySavedSettingIsShown(t *testing.T) {
	cell := results.Cell{Transport: "tcp", Topology: "ring", Delay: 5e-4, Congestion: true, Placement: "spread", Params: kernels.Params{
		Kernel: "lu", Variant: "two-phase", Runner: "bsp", P: 4, N: 2000, Seed: 7, Grid: kernels.SquarestGrid(4), Block: 8, Batch: 3, Order: "naive", Pace: 100}}
	var fields map[string]json.RawMessage
	check(t, json.Unmarshal(must(json.Marshal(cell)), &fields))
	same(t, "settings", slices.Sorted(slices.Values(results.Settings())), slices.Sorted(maps.Keys(fields)))
	same(t, "description", strings.Split(cell.String(), ", "), []string{"lu", "two-phase", "bsp", "tcp", "p = 4", "n = 2,000", "seed 7",
		"grid 2x2", "block 8", "batch 3", "order naive", "pace 100", "ring", "delay 500 µs", "congestion", "placement spread"})
}

func TestSamplesOnDisturbedCoresCountAndAreReported(t *testing.T) {
	run := runOf(synthetic.Around(1)...)
	before := results.Summarise(run)[0].Cells[0]
	for _, record := range run.Records {
		if record.Sample != nil {
			record.Sample.Disturbed = true
		}
	}
	after := results.Summarise(run)[0]
	same(t, "median", after.Cells[0].Median, before.Median)
	same(t, "disturbed samples", after.Cells[0].Disturbed, len(before.Samples))
	same(t, "weaknesses", after.Weaknesses(), []string{"1 of 1 cells have half or more of their samples " +
		"from cores that the host had slowed or moved apart: measure again later"})
}
