package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
)

// machineUsed is the JSON of a machine's parameters under one model.
type machineUsed struct {
	Model     string `json:"model"`
	Name      string `json:"name,omitempty"`
	Source    string `json:"source,omitempty"`
	Runner    string `json:"runner,omitempty"`
	Transport string `json:"transport,omitempty"`
	// Unit is that of every time: "seconds" or "operations".
	Unit  string   `json:"unit"`
	P     int      `json:"p"`
	Cores int      `json:"cores,omitempty"`
	R     *float64 `json:"r"`
	*usedBSP
	*models.Link
	*models.LogGP
	// Delay is the link's basic delay D, if its T and P are equal.
	Delay  *float64      `json:"delay,omitempty"`
	Spread models.Spread `json:"spread,omitzero"`
}

// usedBSP has g and l in flops, and in seconds.
type usedBSP struct {
	G        *float64 `json:"g"`
	L        *float64 `json:"l"`
	GSeconds *float64 `json:"g_seconds"`
	LSeconds *float64 `json:"l_seconds"`
}

func newMachineUsed(t predict.Target) *machineUsed {
	m := t.Machine
	used := &machineUsed{Model: t.Model, Name: m.Name, Source: m.Source, Runner: m.Runner, Transport: m.Transport,
		Unit: "seconds", P: m.P, Cores: m.Cores, R: t.Mflops(), Spread: m.Spread}
	if m.Abstract {
		used.Unit = "operations"
	}
	seconds := func(time float64) *float64 {
		if seconds, known := m.Seconds(time); known {
			return &seconds
		}
		return nil
	}
	switch t.Model {
	case machineflags.BSP:
		used.usedBSP = &usedBSP{t.Flops(m.BSP.G), t.Flops(m.BSP.L), seconds(m.BSP.G), seconds(m.BSP.L)}
	case machineflags.LogGP:
		used.LogGP = m.LogGP
	default:
		used.Link = m.Link
		if m.Link.Transmit == m.Link.Process && (m.Link.Transmit > 0 || len(m.Link.Wire) == 0) {
			used.Delay = new(2 * m.Link.Transmit)
		}
	}
	return used
}

// completeMachineFlags has the shell offer the models and the topologies.
func completeMachineFlags(command *cobra.Command) {
	completeFlag(command, "model", machineflags.BSP, machineflags.Link, machineflags.LogGP)
	var topologies []string
	for _, topology := range models.Topologies() {
		topologies = append(topologies, string(topology))
	}
	completeFlag(command, "topology", topologies...)
}

// request describes the machine wanted for so many ranks of a runner. Either may be left to the machine.
func (p *predictor) request(ranks int, runner string) machineflags.Request {
	request := machineflags.Request{P: ranks, Runner: runner, Network: p.machine.Network}
	if len(p.cells.transports) > 0 {
		request.Transport = p.cells.transports[0]
	}
	if runner != "" && runner != "bsp" {
		request.Model = machineflags.Link
	}
	return request
}

// resolve returns the machine for a request without reporting it, as a search needs.
func (p *predictor) resolve(request machineflags.Request) (predict.Target, machineflags.Resolved, error) {
	resolved, err := p.machine.Resolve(request)
	if err == nil && p.classic {
		resolved.Machine = predict.Textbook(resolved.Machine)
		resolved.Statement = slices.Concat(resolved.Statement[:1], machineflags.Describe(resolved.Machine, resolved.Model)[1:])
	}
	return predict.Target{Machine: resolved.Machine, Model: resolved.Model}, resolved, err
}

// use resolves a machine, and adds it and its warnings to the output. It returns the lines that state it.
func (p *predictor) use(request machineflags.Request) (predict.Target, []string, error) {
	target, resolved, err := p.resolve(request)
	if err != nil {
		return target, nil, err
	}
	for _, warning := range resolved.Warnings {
		p.warn("%s", warning)
	}
	p.record(newMachineUsed(target))
	return target, resolved.Statement, nil
}

func (p *predictor) record(used *machineUsed) {
	if !slices.ContainsFunc(p.output.Machines, func(m *machineUsed) bool { return m.P == used.P && m.Runner == used.Runner }) {
		p.output.Machines = append(p.output.Machines, used)
	}
	p.output.Machine = cmp.Or(p.output.Machine, used)
}

// single returns the request of a subject that takes one p and one runner.
func (p *predictor) single(subject string) (machineflags.Request, error) {
	ranks, err := only(p.cells.ps, "p", subject)
	if err != nil {
		return machineflags.Request{}, err
	}
	runner, err := only(p.cells.runners, "runner", subject)
	return p.request(ranks, runner), err
}
