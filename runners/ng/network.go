package ng

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gongbench/gong/runners/ng/internal/machine"
)

// A Report is what happened on one rank or, after Add, on several.
type Report struct {
	// Created counts the processes other than the root.
	Created int
	// Kept counts the annotated arguments that stayed in the caller because they depend on a node that it was
	// evaluating.
	Kept int
	// Reductions counts the instructions, and the handling of messages as so many more.
	Reductions int64
	// Processes and Flows are the network, if it was recorded.
	Processes []Process
	Flows     []Flow
}

// A Process has the fields ID, Parent and Rank, and Site, an index in [Program.Annotations]. The root's ID is 0.
type Process = machine.Process

// A Flow says that the process From sent the process To so many Values.
type Flow = machine.Flow

// Add adds another rank's report.
func (r *Report) Add(other Report) {
	r.Created += other.Created
	r.Kept += other.Kept
	r.Reductions += other.Reductions
	r.Processes, r.Flows = append(r.Processes, other.Processes...), append(r.Flows, other.Flows...)
}

// Draw returns a recorded network in Graphviz's DOT language: a box for each rank, an arrow for each flow of values,
// and a dotted line from each process to the children that it never read.
func (p *Program) Draw(report Report) string {
	nodes := map[int][]string{0: {`p0 [label="root", shape=doublecircle];`}}
	ranks := 1
	flows := slices.SortedFunc(slices.Values(report.Flows), func(a, b Flow) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	var edges []string
	read := map[[2]int64]bool{}
	for _, flow := range flows {
		edges = append(edges, fmt.Sprintf(`p%d -> p%d [label="%d"];`, flow.From, flow.To, flow.Values))
		read[[2]int64{flow.From, flow.To}] = true
	}
	for _, process := range slices.SortedFunc(slices.Values(report.Processes),
		func(a, b Process) int { return cmp.Compare(a.ID, b.ID) }) {
		site := p.code.Processes[process.Site]
		label := fmt.Sprintf("process %d\n%s\nat %v", process.ID, site.Name, site.Pos)
		nodes[process.Rank] = append(nodes[process.Rank], fmt.Sprintf("p%d [label=%q];", process.ID, label))
		ranks = max(ranks, process.Rank+1)
		if !read[[2]int64{process.ID, process.Parent}] {
			edges = append(edges, fmt.Sprintf("p%d -> p%d [style=dotted, arrowhead=none];", process.ID, process.Parent))
		}
	}
	var out strings.Builder
	out.WriteString("digraph network {\n  rankdir=LR;\n")
	for rank := range ranks {
		if nodes[rank] != nil {
			fmt.Fprintf(&out, "  subgraph cluster_%d {\n    label=\"rank %d\";\n    %s\n  }\n", rank, rank,
				strings.Join(nodes[rank], "\n    "))
		}
	}
	for _, edge := range edges {
		fmt.Fprintf(&out, "  %s\n", edge)
	}
	return out.String() + "}\n"
}
