package cli

import (
	"cmp"
	"fmt"
	"regexp"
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
	// The link and LogGP both have these three, which JSON would therefore leave out.
	Eager        int64        `json:"eager,omitempty"`
	RanksPerNode int          `json:"ranks_per_node,omitempty"`
	Node         *machineNode `json:"node,omitempty"`
	// Delay is the link's basic delay D, if its T and P are equal.
	Delay  *float64      `json:"delay,omitempty"`
	Spread models.Spread `json:"spread,omitzero"`
}

// A machineNode is the parameters within a node, under one of the models.
type machineNode struct {
	*usedBSP
	*models.Link
	*models.LogGP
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
		of := func(b *models.BSP) *usedBSP { return &usedBSP{t.Flops(b.G), t.Flops(b.L), seconds(b.G), seconds(b.L)} }
		if used.usedBSP, used.RanksPerNode = of(m.BSP), m.BSP.RanksPerNode; m.BSP.Node != nil {
			used.Node = &machineNode{usedBSP: of(m.BSP.Node)}
		}
	case machineflags.LogGP:
		used.LogGP, used.Eager, used.RanksPerNode = m.LogGP, m.LogGP.Eager, m.LogGP.RanksPerNode
		if m.LogGP.Node != nil {
			used.Node = &machineNode{LogGP: m.LogGP.Node}
		}
	default:
		if used.Link, used.Eager, used.RanksPerNode = m.Link, m.Link.Eager, m.Link.RanksPerNode; m.Link.Node != nil {
			used.Node = &machineNode{Link: m.Link.Node}
		}
		if m.Link.Transmit == m.Link.Process {
			used.Delay = new(m.Link.Delay())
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

// machineSources returns a machine for each combination of the flags' values. Formulas need only the named parameters.
func (p *predictor) machineSources(only []string) ([]predict.MachineSource, error) {
	lengths, count := p.machines.Lengths(), 1
	if err := predict.CheckCount(lengths...); err != nil {
		return nil, err
	}
	for _, length := range lengths {
		count *= length
	}
	sources := make([]predict.MachineSource, count)
	for i := range sources {
		p.machines.Select(i)
		name, values := p.machines.Selected()
		sources[i].Name = cmp.Or(name, predict.FromFlags)
		for _, value := range values {
			at := predict.Coordinate{Axis: value.Flag, Text: value.Text, Value: value.Number}
			if value.Real {
				at.Unit = "s"
			}
			sources[i].Settings = append(sources[i].Settings, at)
		}
		sources[i].Resolve = func(ranks int, needs predict.Needs) (predict.Setup, error) {
			p.machines.Select(i)
			return p.resolve(ranks, needs, only)
		}
	}
	return sources, nil
}

func (p *predictor) resolve(ranks int, needs predict.Needs, only []string) (predict.Setup, error) {
	request := machineflags.Request{P: ranks, Runner: needs.Runner, Transport: firstOf(p.cells.transports),
		Network: p.machines.Network, MessagesOnly: needs.NoRate}
	if needs.Formula {
		request.Only, request.Runner = only, firstOf(p.cells.runners)
	}
	r, err := p.machines.Resolve(request)
	if err != nil {
		return predict.Setup{}, err
	}
	if p.classic || needs.Formula && r.Model == machineflags.BSP && len(r.Statement) > 2 {
		r.Machine = predict.Textbook(r.Machine)
		r.Statement = slices.Concat(r.Statement[:1], machineflags.Describe(r.Machine, r.Model)[1:])
	}
	if needs.Formula && len(only) == 0 && len(p.machines.Given()) == 0 {
		r.Statement = nil
	}
	if r.Machine.Runner != "" && !p.given("compute-machine") {
		r.Warnings = append(r.Warnings, predict.Differences(r.Machine, "")...)
	}
	target := predict.Target{Machine: r.Machine, Model: r.Model}
	if p.mayForecast && !needs.Formula && target.Forecasts() {
		// A forecast prices by the link, whatever the model in which its counts and cost are given.
		r.Statement = slices.Concat(r.Statement[:1], machineflags.Describe(r.Machine, machineflags.Link)[1:])
		r.Warnings = slices.DeleteFunc(r.Warnings, func(warning string) bool { return warning == r.Derivation })
	}
	return predict.Setup{Target: target, Statement: r.Statement, Warnings: r.Warnings}, nil
}

// machinesUsed gives each machine once, although subjects with different needs each have their own copy.
func machinesUsed(setups []*predict.Setup) (machines []*machineUsed) {
	seen := map[string]bool{}
	for _, setup := range setups {
		key := fmt.Sprint(setup.Machine.P, setup.Machine.Runner, setup.Statement)
		if seen[key] || setup.Model == "" {
			continue
		}
		used := newMachineUsed(setup.Target)
		if setup.Unitless {
			used.Unit, used.R, used.GSeconds, used.LSeconds = "unknown", nil, nil, nil
		}
		seen[key], machines = true, append(machines, used)
	}
	return machines
}

var statedRanks = regexp.MustCompile(`: p = \d+, `)

// statementsOf states each machine. Of one whose parameters take many values, it states the first.
func statementsOf(grid *predict.Grid) (lines []string) {
	var titles []string
	byTitle := map[string][]*predict.Setup{}
	for _, setup := range grid.Machines {
		if len(setup.Statement) == 0 {
			continue
		}
		title := setup.Statement[0]
		if byTitle[title] == nil {
			titles = append(titles, title)
		}
		byTitle[title] = append(byTitle[title], setup)
	}
	for _, title := range titles {
		lines = append(lines, mergeStatements(byTitle[title])...)
	}
	return lines
}

// mergeStatements gives each line once. It leaves p out if there are several and no parameter depends on it.
func mergeStatements(setups []*predict.Setup) []string {
	const mostLines = 12
	var lines, withoutP []string
	severalP := false
	for _, setup := range setups {
		severalP = severalP || setup.Machine.P != setups[0].Machine.P
		for _, line := range setup.Statement {
			withoutP = appendNew(withoutP, statedRanks.ReplaceAllString(line, ": "))
			if len(lines) <= mostLines {
				lines = appendNew(lines, line)
			}
		}
		if len(withoutP) > mostLines {
			break
		}
	}
	ownP := slices.ContainsFunc(setups, func(s *predict.Setup) bool { return s.Machine.Source != "" })
	if severalP && (!ownP || len(withoutP) == len(setups[0].Statement)) {
		lines = withoutP
	}
	if len(lines) > mostLines {
		return append(lines[:len(setups[0].Statement)], "That is the first of many: --format json has them all.")
	}
	return lines
}

func appendNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}
