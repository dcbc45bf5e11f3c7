package predict

import (
	"context"
	"math"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// What the model is known to miss, as standard deviations of the logarithm of measured over forecast time. They only
// widen the band: none moves a forecast. docs/accuracy.md has the trials that they cover.
const (
	// missOfReplay is for the caches, which a program's steps and messages share, while each probe has them to itself.
	missOfReplay = 0.10
	// missOfSharing is for the scheduler's choices among ranks that outnumber the cores.
	missOfSharing = 0.20
	// missOfFullSpeed is for another guest's return during a sample, which the probes' scatter then leaves out.
	missOfFullSpeed = 0.07
	// missOfFormula is for a cell that is too large to replay, and missOfOtherP for a p that was not probed.
	missOfFormula = 0.10
	missOfOtherP  = 0.30
)

// Forecasts reports whether the machine was saved by gong probe with all that a forecast needs.
func (t Target) Forecasts() bool { return t.Machine.Probed != nil && t.Machine.Link != nil }

// Forecast returns the best estimate of a settled cell's measured time, with a 90% band in its Interval. It replays
// the program where that takes a few seconds at most, and it prices by the link model whatever the target's model is.
func (t Target) Forecast(ctx context.Context, k kernels.Kernel, params kernels.Params) (Prediction, error) {
	f := forecaster{t.Machine, k, params}
	m, err := f.specialise(ctx)
	if err != nil {
		return Prediction{}, err
	}
	priced, err := f.price(ctx, m)
	if err != nil {
		return priced, err
	}
	gate := f.gate(priced)
	priced.Split.Synchronisation = max(0, priced.Split.Synchronisation+gate)
	p := t.newPrediction(priced.Method, priced.Time+gate, priced.Split)
	p.Params, p.Counts, p.Communication = priced.Params, priced.Counts, priced.Communication
	p.Note, p.Warnings = priced.Note, priced.Warnings
	if priced.Sequential != nil {
		p.compareWith(*priced.Sequential, params.P)
	}
	if t.Machine.Probed != nil {
		factor := math.Exp(f.halfBand(p))
		p.Interval = &models.Range{Low: p.Time / factor, High: p.Time * factor}
		p.Band = p.Interval
	}
	return p, nil
}

type forecaster struct {
	saved  *models.Machine
	kernel kernels.Kernel
	params kernels.Params
}

// replaySeconds estimates how long this computer takes over a replay, as if it were the saved machine.
func (f forecaster) replaySeconds() float64 {
	const secondsPerByte, secondsPerPair = 5e-9, 2e-5
	seconds := secondsPerPair * float64(f.params.P) * float64(f.params.P)
	if f.kernel.Work != nil {
		seconds += compute(Specialise(f.saved, f.kernel, f.params, models.Traffic{}), f.kernel.Work(f.params))
	}
	if f.kernel.Memory != nil {
		seconds += secondsPerByte * f.kernel.Memory(f.params)
	}
	return seconds
}

func (f forecaster) replays() bool {
	const patience = 2.0
	if !HasFormula(f.kernel, f.params.Runner, "link") {
		return true
	}
	return f.replaySeconds() <= patience && f.target(f.saved).CheckReplay(f.kernel, f.params) == nil
}

func (forecaster) target(m *models.Machine) Target { return Target{Machine: m, Model: "link"} }

// specialise returns the saved machine as the cell finds it, going by what the cell is counted to do.
func (f forecaster) specialise(ctx context.Context) (*models.Machine, error) {
	counts, ranks, err := f.count(ctx)
	if err != nil {
		return nil, err
	}
	m := Specialise(f.saved, f.kernel, f.params, TrafficOf(counts, ranks, f.saved.Sharing(f.params.P) > 1))
	if f.target(m).Forecasts() {
		ChargeEviction(m, counts, evictionOn(f.saved))
	}
	return m, nil
}

// count counts the cell or, if that would take long, one like it that is smaller, on so many ranks.
func (f forecaster) count(ctx context.Context) (counts *models.Counts, ranks int, err error) {
	const quick, fewRanks = 0.05, 16
	machine, like := f.saved.Clone(), f.params
	if f.replaySeconds() > quick && machine.Link != nil {
		smaller, err := f.kernel.Settle(kernels.Params{
			Runner: like.Runner, Variant: like.Variant, Seed: like.Seed,
			P: min(like.P, fewRanks), N: min(like.N, f.kernel.Sizes.Default),
		})
		if err == nil {
			like, machine.Link.Topology = smaller, ""
		}
	}
	seen, err := f.target(machine).simulate(ctx, f.kernel, like)
	return seen.Counts, like.P, err
}

// evictionOn returns the probed eviction, changed by as much as flags or a what-if have changed a short message.
func evictionOn(m *models.Machine) models.Eviction {
	eviction := m.Probed.Eviction
	if len(m.Probed.Links) > 0 {
		eviction.Extra *= changeOf(curvesOn(m.Link).total(1), curvesOf(m.Probed.Links[0]).total(1))
	}
	return eviction
}

// price takes the mean over both orders of faster and slower cores, since the probe cannot know which will be which.
func (f forecaster) price(ctx context.Context, m *models.Machine) (Prediction, error) {
	if !f.replays() {
		return f.target(m).Price(ctx, f.kernel, f.params)
	}
	p, err := f.target(m).Replay(ctx, f.kernel, f.params)
	if err != nil || len(m.Uneven) == 0 || f.params.P == 1 || m.Sharing(f.params.P) > 1 {
		return p, err
	}
	for _, shares := range m.Uneven {
		slices.Reverse(shares)
	}
	other, err := f.target(m).Replay(ctx, f.kernel, f.params)
	both := p.Split.plus(other.Split)
	p.Time = (p.Time + other.Time) / 2
	p.Split = Split{both.Computation / 2, both.Communication / 2, both.Synchronisation / 2}
	return p, err
}

func (f forecaster) gate(priced Prediction) float64 {
	probed := f.saved.Probed
	if probed == nil || f.params.P == 1 && probed.P > 1 {
		return 0
	}
	return GateBeyond(priced, f.saved, f.params.P, probed.Gate)
}

// GateBeyond returns what must be added to a prediction for p ranks for it to have the measured start gate. Where
// ranks share cores, a simulated gate has already let them go in turn, which may have taken too long.
func GateBeyond(priced Prediction, m *models.Machine, p int, gate float64) float64 {
	if m.Sharing(p) == 1 || priced.Method == ByFormula || priced.Method == ByEstimate {
		return gate
	}
	simulated := m.Elapsed(float64(p)*m.Switch) - m.Switch
	return max(gate-simulated, -priced.Time/2)
}

// halfBand returns the logarithm of the factor within which nine in ten measured medians should fall. The scatter
// between launches counts twice: in the probe's own figures, and in a benchmark's median. A machine's spells outlast
// a launch, so neither counts as more than twelve independent ones.
func (f forecaster) halfBand(p Prediction) float64 {
	const ninetyPercent, independent = 1.645, 12
	probed, computing := f.saved.Probed, 0.0
	if total := p.Split.Total(); total > 0 {
		computing = p.Split.Computation / total
	}
	scatter := computing*probed.ComputeScatter + (1-computing)*probed.LinkScatter
	launches := float64(min(independent, max(1, probed.Launches)))
	miss := math.Hypot(missOfReplay, scatter*math.Sqrt(1/launches+1.0/independent))
	if f.saved.Sharing(f.params.P) > 1 {
		miss = math.Hypot(miss, missOfSharing)
	}
	if probed.FullSpeed {
		miss = math.Hypot(miss, missOfFullSpeed)
	}
	if p.Method != ByReplay {
		miss = math.Hypot(miss, missOfFormula)
	}
	if f.params.P != probed.P && f.params.P > 1 {
		miss = math.Hypot(miss, missOfOtherP)
	}
	return ninetyPercent * miss
}
