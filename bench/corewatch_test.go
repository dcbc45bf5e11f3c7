package bench

import (
	"context"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results"
)

const together, farApart = 25e-9, 200e-9

// A host keeps the cores apart until they have been gathered for its reluctance.
type host struct {
	clock      time.Time
	reluctance time.Duration
	busy       bool
}

func (h *host) watch(t *testing.T, near float64, work time.Duration) *coreWatch {
	t.Helper()
	h.clock = time.Unix(1e9, 0)
	w := &coreWatch{
		now:    func() time.Time { return h.clock },
		gather: func(d time.Duration) { h.clock, h.reluctance = h.clock.Add(d), h.reluctance-d },
		read: func() cores.Condition {
			// The second core is of a slower kind.
			switch paces := []float64{3e-6, 4e-6}; {
			case h.busy:
				return cores.Condition{}
			case h.reluctance > 0:
				return cores.Condition{Distance: farApart, Paces: paces}
			default:
				return cores.Condition{Distance: together, Paces: paces}
			}
		},
	}
	w.start(t.Context(), near, work)
	return w
}

func TestAJobWaitsUntilTheCoresAreTogether(t *testing.T) {
	h := &host{reluctance: 100 * time.Millisecond}
	w := h.watch(t, 0, time.Minute)
	if w.near() != together {
		t.Fatalf("the search found the distance %g", w.near())
	}
	h.reluctance = 300 * time.Millisecond
	if w.awaitTogether(t.Context()) || w.waited != 300*time.Millisecond {
		t.Errorf("the job waited %v, and the cores are apart: %v", w.waited, w.apart())
	}
}

func TestWaitingAtMostDoublesTheWork(t *testing.T) {
	const work, jobs = 5 * time.Second, 50
	h := &host{reluctance: time.Hour}
	w := h.watch(t, together, work)
	for range jobs {
		if !w.awaitTogether(t.Context()) {
			t.Fatal("cores that are apart passed for together")
		}
		h.clock = h.clock.Add(work / jobs)
	}
	if w.waited < work || w.waited > work+work/10 {
		t.Errorf("%v of work waited %v", work, w.waited)
	}
}

func TestNoJobWaitsForWhatCannotCome(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, c := range map[string]struct {
		host      host
		near      float64
		cancelled bool
	}{
		"cores that have never been nearer": {host: host{reluctance: time.Hour}},
		"a core that another program keeps": {host: host{reluctance: time.Hour, busy: true}, near: together},
		"an interrupted run":                {host: host{reluctance: time.Hour}, near: together, cancelled: true},
	} {
		w, ctx := c.host.watch(t, c.near, time.Minute), t.Context()
		if c.cancelled {
			ctx = cancelled
		}
		if apart := w.awaitTogether(ctx); apart != c.cancelled || w.waited > 0 {
			t.Errorf("%s: waited %v, and the cores count as apart: %v", name, w.waited, apart)
		}
	}
}

func TestOnlyAWatchForFullSpeedHasTheRanksWait(t *testing.T) {
	w := new(host).watch(t, 0, time.Minute)
	if got := w.pacing(0); got != (pacing{}) {
		t.Errorf("a plain watch has the pacing %+v", got)
	}
	w.fullSpeed = true
	if got := w.pacing(time.Second); math.Abs(got.Slowed-4.6e-6) > 1e-12 || got.Patience != 100*time.Millisecond {
		t.Errorf("got %+v, want a little over the slower core's pace, for a tenth of the timeout", got)
	}
}

func TestCellsFindTheCoresAsTheirSavedMachineDid(t *testing.T) {
	saved := func(cpu string, distance float64, fullSpeed bool) *Forecasts {
		probed := predict.Here()
		probed.CPU, probed.CoreDistance, probed.FullSpeed = cpu, distance, fullSpeed
		return &Forecasts{Cells: []results.Forecast{{}}, machines: map[int]*models.Machine{0: {Probed: &probed}}}
	}
	here := predict.Here().CPU
	for name, c := range map[string]struct {
		suite              Suite
		near               float64
		fullSpeed, watched bool
	}{
		"no machine":    {Suite{}, 0, false, true},
		"--full-speed":  {Suite{FullSpeed: true}, 0, true, true},
		"--no-gather":   {Suite{NoGather: true, Saved: saved(here, together, false)}, together, false, false},
		"gathered":      {Suite{Saved: saved(here, together, false)}, together, false, true},
		"at full speed": {Suite{Saved: saved(here, together, true)}, together, true, true},
		"not gathered":  {Suite{Saved: saved(here, 0, false)}, 0, false, false},
		"another CPU":   {Suite{Saved: saved("Transputer T800", together, true)}, 0, false, true},
	} {
		c.suite.Experiments = []Experiment{{Cell: results.Cell{Params: kernels.Params{P: 2}, Transport: "tcp"}}}
		near, fullSpeed, watched := c.suite.conditions()
		if near != c.near || fullSpeed != c.fullSpeed || watched != c.watched {
			t.Errorf("%s: got %g, %v and %v", name, near, fullSpeed, watched)
		}
	}
}

func TestFlagsThatDifferFromTheProbesAreNamed(t *testing.T) {
	gathered, fullSpeed := &models.Probed{CoreDistance: together}, &models.Probed{CoreDistance: together, FullSpeed: true}
	for _, c := range []struct {
		suite  Suite
		probed *models.Probed
		flag   string
	}{
		{Suite{NoGather: true}, gathered, "--no-gather"},
		{Suite{FullSpeed: true}, gathered, "--full-speed"},
		{Suite{FullSpeed: true}, fullSpeed, ""},
		{Suite{}, fullSpeed, ""},
		{Suite{NoGather: true}, &models.Probed{}, ""},
	} {
		got := strings.Join(c.suite.unlike(c.probed), "")
		if !strings.Contains(got, c.flag) || c.flag == "" && got != "" {
			t.Errorf("%+v on %+v warns %q", c.suite, c.probed, got)
		}
	}
}
