package bench

import (
	"context"
	"testing"
	"time"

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
		distance: func() float64 {
			switch {
			case h.busy:
				return 0
			case h.reluctance > 0:
				return farApart
			}
			return together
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
	if w.await(t.Context()) || w.waited != 300*time.Millisecond {
		t.Errorf("the job waited %v, and the cores are apart: %v", w.waited, w.apart())
	}
}

func TestWaitingAtMostDoublesTheWork(t *testing.T) {
	const work, jobs = 5 * time.Second, 50
	h := &host{reluctance: time.Hour}
	w := h.watch(t, together, work)
	for range jobs {
		if !w.await(t.Context()) {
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
		if apart := w.await(ctx); apart != c.cancelled || w.waited > 0 {
			t.Errorf("%s: waited %v, and the cores count as apart: %v", name, w.waited, apart)
		}
	}
}

func TestCellsAreGatheredAsTheirSavedMachineWas(t *testing.T) {
	saved := func(cpu string, distance float64) *Forecasts {
		probed := predict.Here()
		probed.CPU, probed.CoreDistance = cpu, distance
		return &Forecasts{Cells: []results.Forecast{{}}, machines: map[int]*models.Machine{0: {Probed: &probed}}}
	}
	for name, c := range map[string]struct {
		saved    *Forecasts
		near     float64
		gathered bool
	}{
		"no machine":   {nil, 0, true},
		"gathered":     {saved(predict.Here().CPU, together), together, true},
		"not gathered": {saved(predict.Here().CPU, 0), 0, false},
		"another CPU":  {saved("Transputer T800", together), 0, true},
	} {
		if near, gathered := c.saved.coreDistance(); near != c.near || gathered != c.gathered {
			t.Errorf("%s: got %g and %v", name, near, gathered)
		}
	}
}
