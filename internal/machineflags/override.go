package machineflags

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
)

// settleUnit applies --r, and puts the machine in seconds if any flag has a unit. A bare time then needs a rate.
func (f *Flags) settleUnit(request Request, r *Resolved) error {
	m := r.Machine
	if f.rate > 0 {
		rate := f.rate * 1e6
		if m.BSP != nil && m.Rate > 0 && !m.Abstract {
			// The machine's g and l stay the same number of flops, as if each had been given by its flag.
			m.BSP = m.Scaled(models.Factors{Compute: 1, G: m.Rate / rate, L: m.Rate / rate, Link: 1}).BSP
		}
		m.Rate, m.Steps, m.Ranges.Steps, m.Spread.Compute = rate, nil, nil, 0
	}
	var bare, timed string
	for _, flag := range append(f.timeFlags(), timeFlag{name: "delay", value: &request.Network.Delay}) {
		if flag.value.Real {
			timed = "--" + flag.name
		} else if flag.value.Value > 0 {
			bare = "--" + flag.name
		}
	}
	if f.nodeMachine != "" && f.machine == "" {
		timed = "--node-machine"
	}
	if m.Abstract && timed != "" {
		if f.machine != "" {
			if m.Rate == 0 {
				return usage.Errorf("%s is in abstract units, but %s is real time: add --r MFLOPS, "+
					"or leave the unit out", m.Name, timed)
			}
			m = m.Scaled(models.Factors{Compute: 1 / m.Rate, G: 1 / m.Rate, L: 1 / m.Rate, Link: 1 / m.Rate})
		}
		m.Abstract, r.Machine = false, m
	}
	if !m.Abstract && m.Rate == 0 && bare != "" {
		return usage.Errorf("%s is a bare time, counted in operations, but %s is in real time "+
			"and there is no compute rate: give it a unit, such as us, or add --r MFLOPS", bare, cmp.Or(timed, m.Name))
	}
	return nil
}

// in returns the time in the machine's unit.
func (t Time) in(m *models.Machine) float64 {
	if t.Real || m.Abstract || t.Value == 0 {
		return t.Value
	}
	return t.Value / m.Rate
}

func (t Time) override(m *models.Machine, parameter *float64) {
	if t.Given {
		*parameter = t.in(m)
	}
}

// joinCompute takes the rates of --compute-machine, and leaves the network's real times as they are.
func (f *Flags) joinCompute(request Request, r *Resolved) error {
	if f.computeMachine == "" {
		return nil
	}
	s, err := f.open(f.computeMachine)
	if err != nil {
		return err
	}
	// The rates are those of the most ranks that had a core each. What the file says of its network does not matter.
	here, err := s.pick(Request{Runner: request.Runner}, true, &Resolved{})
	m := r.Machine
	switch {
	case err != nil:
		return err
	case f.rate > 0:
		return usage.Errorf("--r and --compute-machine both give the compute rate: leave one out")
	case here.Abstract || !here.Computes():
		return usage.Errorf("%s has no compute rate: --compute-machine needs a file from gong probe or bspbench",
			here.Name)
	case m.Abstract && f.machine != "":
		m = m.Scaled(models.Factors{Compute: 1, G: 1 / here.Rate, L: 1 / here.Rate, Link: 1 / here.Rate})
	}
	m.Abstract, m.Uneven, m.Probed, r.Machine = false, nil, nil, m
	m.Rate, m.Steps, m.Ranges.Steps, m.Spread.Compute = here.Rate, here.Steps, here.Ranges.Steps, here.Spread.Compute
	return nil
}

func (f *Flags) setCores(_ Request, r *Resolved) error {
	if f.cores > 0 {
		r.Machine.Cores = f.cores
	} else if f.ranksPerNode > 0 {
		r.Machine.Cores = 0
	}
	return nil
}

func (f *Flags) setModel(request Request, r *Resolved) error {
	switch r.Model {
	case BSP:
		return f.setBSP(request, r)
	case LogGP:
		return f.setLogGP(request, r)
	}
	return f.setLink(request.Network, r)
}

// missing returns those of the named flags that the request needs and that are not given.
func (f *Flags) missing(request Request, names ...string) (flags []string) {
	for _, flag := range f.timeFlags() {
		needed := request.Only == nil || slices.Contains(request.Only, strings.ReplaceAll(flag.name, "-", "_"))
		if needed && !flag.value.Given && slices.Contains(names, flag.name) {
			flags = append(flags, "--"+flag.name)
		}
	}
	return flags
}
