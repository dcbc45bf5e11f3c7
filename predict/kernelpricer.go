package predict

import (
	"context"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
)

// A kernelPricer prices one program of a kernel, with its variant and settings, at any size.
type kernelPricer struct {
	kernel   kernels.Kernel
	paramsAt func(Size) kernels.Params
	// replay insists on running the program, and forecast allows a forecast where the machine supports one.
	replay, forecast bool
	// explain asks a replay for its critical path.
	explain bool
}

func (k kernelPricer) settle(size Size) (kernels.Params, error) {
	return Settle(k.kernel, k.paramsAt(size))
}

func (k kernelPricer) forecasts(t Target) bool { return k.forecast && !k.replay && t.Forecasts() }

// replays reports whether the program itself must be run, however long that takes.
func (k kernelPricer) replays(t Target, size Size) bool {
	params, err := k.settle(size)
	switch {
	case err != nil:
		return false
	case k.replay:
		return true
	case k.forecasts(t):
		return !HasFormula(k.kernel, params.Runner, "link")
	}
	method, _ := t.Method(k.kernel, params) // the params are settled
	return method == ByReplay && (!HasFormula(k.kernel, params.Runner, t.Model) || t.congested())
}

func (k kernelPricer) check(t Target, size Size) error {
	params, err := k.settle(size)
	if err != nil || !k.replays(t, size) {
		return err
	}
	return t.CheckReplay(k.kernel, params)
}

func (k kernelPricer) price(ctx context.Context, t Target, size Size) (Prediction, error) {
	params, err := k.settle(size)
	switch {
	case err != nil:
		return Prediction{}, err
	case k.replay:
		return t.replay(ctx, k.kernel, params, k.explain)
	case !k.forecasts(t):
		return t.price(ctx, k.kernel, params, k.explain)
	}
	p, err := t.Forecast(ctx, k.kernel, params)
	if p.Forecast = true; err != nil || !k.explain {
		return p, err
	}
	// A forecast is a mean of replays, with the start gate added. One of them shows where the time goes.
	m, err := forecaster{t.Machine, k.kernel, params}.specialise(ctx)
	if err != nil {
		return p, err
	}
	specialised := Target{m, "link"}
	one, err := specialised.price(ctx, k.kernel, params, true)
	p.Terms, p.CriticalPath = one.Terms, one.CriticalPath
	p.BusiestRank, p.BusiestLink = one.BusiestRank, one.BusiestLink
	return p, err
}

// estimate evaluates the closed form whether or not it holds, since a search prices hundreds of points.
func (k kernelPricer) estimate(t Target, size Size) (Prediction, error) {
	params, err := k.settle(size)
	if err != nil {
		return Prediction{}, err
	}
	if t.congested() {
		return Prediction{}, usage.Errorf("a search uses formulas, which know only an idle network: " +
			"under --congestion, compare with lists of --p and --n")
	}
	program, err := formulaOf(k.kernel, params, t.Model)
	if err != nil {
		return Prediction{}, err
	}
	p := t.closedForm(k.kernel, program, params)
	p.Params = &params
	t.addSpeedup(&p, k.kernel)
	return p, nil
}

func (t Target) congested() bool { return t.Model == "link" && t.Machine.Link.Congestion }
