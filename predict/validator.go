package predict

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models/collective"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/models/formats"
)

// A Validator sets a machine's predictions beside the tables of other benchmarks.
type Validator struct {
	Machine MachineSource
	// Ranks serves a table that does not say how many ran it. Runner picks among a probe's measurements.
	Ranks  int
	Runner string
	// Replayer prices a collective by a library's algorithms, unless Variant names that of one of the Kernels.
	Replayer Replayer
	Variant  string
	Kernels  []kernels.Kernel
}

// A TableValidation is a Validation of one table in a file.
type TableValidation struct {
	File  string `json:"file"`
	Title string `json:"title"`
	// Against says what was priced.
	Against string `json:"against"`
	Validation
}

var collectiveKinds = map[formats.Operation]collective.Kind{
	formats.Allreduce: collective.Allreduce, formats.Allgather: collective.Allgather,
	formats.Broadcast: collective.Broadcast, formats.Reduce: collective.Reduce, formats.Alltoall: collective.Alltoall,
	formats.Gather: collective.Gather, formats.Scatter: collective.Scatter, formats.Barrier: collective.Barrier,
}

var collectiveKernels = map[formats.Operation]string{
	formats.Allreduce: "aggregate", formats.Allgather: "multibroadcast", formats.Broadcast: "broadcast",
}

// File validates each of a file's tables that can be priced. It adds a point for each row to the grid.
func (v Validator) File(
	ctx context.Context, name string, found *formats.Measurements, grid *Grid,
) ([]TableValidation, error) {
	var validations []TableValidation
	for _, warning := range found.Warnings {
		grid.warn(name + ": " + warning)
	}
	for _, t := range found.Tables {
		if t.Operation == "" || len(t.Points) == 0 {
			continue
		}
		validation, err := v.table(ctx, name, t, grid)
		if err != nil {
			return nil, err
		}
		validations = append(validations, validation)
	}
	if len(validations) == 0 {
		return nil, usage.Errorf("%s: this %s output has no rows of a ping-pong or of a collective to validate with",
			name, found.Format)
	}
	return validations, nil
}

func (g *Grid) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(g.Warnings, warning) {
			g.Warnings = append(g.Warnings, warning)
		}
	}
}

func (v Validator) table(ctx context.Context, name string, t formats.Table, grid *Grid) (TableValidation, error) {
	validation, ranks := TableValidation{File: name, Title: t.Title}, cmp.Or(t.P, v.Ranks)
	if t.Operation == formats.PingPong {
		ranks = max(2, ranks)
	} else if ranks == 0 {
		return validation, usage.Errorf("%s does not say how many ranks ran it: add --p", name)
	}
	reduces := t.Operation == formats.Allreduce || t.Operation == formats.Reduce
	setup, err := v.Machine.Resolve(ranks, Needs{Runner: v.Runner, NoRate: !reduces})
	switch {
	case err != nil:
		return validation, err
	case setup.Machine.Abstract && setup.Machine.Rate == 0:
		return validation, usage.Errorf("--validate needs a machine in real time: give --machine, times with a unit, " +
			"or --r")
	case setup.Machine.Name == name && t.Operation == formats.PingPong:
		grid.warn(fmt.Sprintf("the machine was fitted to %s itself: --fit %[1]s gives its error on rows held out",
			name))
	}
	grid.Machines = append(grid.Machines, &setup)
	grid.warn(setup.Warnings...)
	var algorithms []string
	validation.Validation, err = Validate(t.Points, func(bytes float64) (float64, error) {
		p, err := v.row(ctx, setup.Target, t.Operation, bytes)
		if err != nil {
			return 0, err
		}
		validation.Against = against(p, t.Operation, ranks)
		algorithms = append(algorithms, algorithmsOf(p))
		grid.warn(p.Warnings...)
		point := Point{Subject: t.Title, P: ranks, Prediction: p, MachineName: cmp.Or(v.Machine.Name, FromFlags),
			Settings: Coordinates{numberAt("bytes", bytes)}, Setup: &setup}
		if p.Params != nil {
			point.N = p.N
		}
		grid.Points = append(grid.Points, point)
		return *p.Seconds, nil
	})
	for i := range validation.Rows {
		validation.Rows[i].Algorithm = algorithms[i]
	}
	return validation, err
}

func against(p Prediction, operation formats.Operation, ranks int) string {
	switch {
	case p.Message != nil:
		return "one message"
	case p.Params != nil:
		return fmt.Sprintf("%s %s on %s, p = %d", p.Kernel, p.Variant, p.Runner, ranks)
	case p.Library != "":
		return fmt.Sprintf("%s by the rules of %s, p = %d", operation, p.Library, ranks)
	}
	return fmt.Sprintf("%s, p = %d", operation, ranks)
}

func algorithmsOf(p Prediction) string {
	var names []string
	for _, choice := range p.Collectives {
		names = append(names, choice.Algorithm)
	}
	return strings.Join(names, ", ")
}

// row prices an operation on so many bytes. A kernel's are rounded up to whole words.
func (v Validator) row(ctx context.Context, t Target, operation formats.Operation, bytes float64) (Prediction, error) {
	ranks := t.Machine.P
	switch {
	case operation == formats.PingPong:
		return t.Message(ranks, Message{To: ranks - 1, Words: bytes / 8})
	case v.Variant == "":
		call := collective.Call{Kind: collectiveKinds[operation], Bytes: int64(bytes)}
		return v.Replayer.Program(string(operation), engine.OneCollective(ranks, call)).Price(ctx, t, Size{})
	case collectiveKernels[operation] == "":
		return Prediction{}, usage.Errorf("no kernel does a %s, so --variant does not apply: use --algorithm",
			operation)
	}
	k, err := kernels.Find(v.Kernels, collectiveKernels[operation])
	if err != nil {
		return Prediction{}, err
	}
	choice := KernelChoice{Kernels: []kernels.Kernel{k}, Variants: []string{v.Variant}, Formulas: true}
	if v.Runner != "" {
		choice.Runners = []string{v.Runner}
	}
	subjects, err := choice.Subjects(t.Model)
	if err != nil {
		return Prediction{}, err
	}
	return subjects[0].Price(ctx, t, Size{P: ranks, N: max(1, int(math.Ceil(bytes/8)))})
}
