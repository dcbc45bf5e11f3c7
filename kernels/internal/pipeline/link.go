package pipeline

import (
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/timeshare"
	"github.com/gongbench/gong/models"
)

// A visit is what a batch costs a stage.
type visit struct{ compute, receive, send, delay, arriving float64 }

func (v visit) busy() float64 { return v.compute + v.receive + v.send }

func (v visit) addTo(term *models.LinkTerm, times float64) {
	term.Compute += times * v.compute
	term.Overhead += times * (v.receive + v.send)
}

func (v visit) load(wakings float64) timeshare.Load {
	return timeshare.Load{Compute: v.compute, Overhead: v.receive + v.send, Wakings: wakings}
}

// passage prices the traffic out of a stage.
func (l Line) passage(link *models.Link, stage int, traffic Traffic) models.Passage {
	if traffic.Messages == 0 {
		return models.Passage{}
	}
	return link.Message(l.P, stage%l.P, (stage+1)%l.P, traffic.Words/traffic.Messages)
}

func (l Line) visit(machine *models.Machine, stage, batch int) visit {
	in, out := l.passed(stage-1, batch), l.passed(stage, batch)
	leaving := l.passage(machine.Link, stage, out)
	v := visit{
		receive:  in.Messages * l.passage(machine.Link, stage-1, in).Receive,
		send:     out.Messages * leaving.Send,
		delay:    min(1, out.Messages) * leaving.Delay,
		arriving: in.Words,
	}
	for _, work := range l.Work(stage, batch) {
		if work.Operations > 0 {
			v.compute += machine.Compute(work)
		}
	}
	return v
}

// stages samples the stages from first up to end. On a cluster the two on either side of a node's edge stand for
// themselves, since the slower link may make them the busiest.
func (l Line) stages(link *models.Link, first, end int) []sample {
	if size := link.RanksPerNode; link.Node != nil && end-first > mostStages {
		if edge := (first/size + 1) * size; edge < end {
			return slices.Concat(samples(first, edge-1, mostStages/4), samples(edge-1, edge+1, 2), samples(edge+1, end, mostStages))
		}
	}
	return samples(first, end, mostStages)
}

// A path is a chain of visits from the first batch at the first stage.
type path struct {
	down, along models.LinkTerm
	delay       float64
}

func (p *path) total() float64 { return p.down.Total() + p.along.Total() + p.delay }

// Link returns the cost when each stage runs as soon as its input allows. Batch j leaves stage s at
//
//	T(s, j) = max(T(s−1, j) + delay, T(s, j−1)) + receive + work + send
//
// so the critical path crosses the links in turn, and waits for each batch at whichever stage is then the busiest.
// A rank takes its messages in order, so a stage starts once the one before it on that rank has finished.
func (l Line) Link(machine *models.Machine) models.LinkCost { return l.link(machine, timeshare.Load{}) }

// ShiftNote says how ShiftedLink's programs differ from the others.
const ShiftNote = "every rank sends in every round, an empty message if it has nothing to pass on"

// ShiftedLink is Link for a program in which all stages send in every round, even while the line fills and drains.
func (l Line) ShiftedLink(machine *models.Machine) models.LinkCost {
	passed := l.Passed
	l.Passed = func(stage, batch int) Traffic {
		return Traffic{1, passed(stage, batch).Words}
	}
	empty, others := l.passage(machine.Link, 0, Traffic{Messages: 1}), float64(l.Stages-1)
	return l.link(machine, timeshare.Load{Overhead: others * others * (empty.Send + empty.Receive)})
}

func (l Line) link(machine *models.Machine, load timeshare.Load) models.LinkCost {
	batches, stages := samples(0, l.Batches, l.mostBatches()), l.stages(machine.Link, 0, l.Stages)
	paths, finished := make([]path, max(1, len(batches))), make([]path, len(stages))
	previous := -1 // the last of the sampled stages that is a whole lap of the ranks behind
	for i, stage := range stages {
		for previous+1 < i && float64(stage.index-stages[previous+1].index)+stages[previous+1].weight/2 >= float64(l.P) {
			previous++
		}
		if previous >= 0 && finished[previous].total() > paths[0].total() {
			paths[0] = finished[previous]
		}
		load.Add(l.extend(machine, paths, stage, batches), stage.weight)
		finished[i] = paths[len(paths)-1]
		uneven := l.unevenness(machine.Link, stage)
		for j, batch := range batches {
			paths[j].delay += uneven + stage.weight*l.passage(machine.Link, stage.index, l.passed(stage.index, batch.index)).Delay
		}
	}
	longest := paths[len(paths)-1]
	longest.down.Name, longest.along.Name = "one batch at each stage", "the other batches, at the busiest stage"
	cost := models.LinkCost{longest.down, longest.along, {Name: "a message crosses each link", Delay: longest.delay}}
	if timeshare.Applies(machine, l.P) {
		load.Add(timeshare.Load{OnPath: float64(l.Stages - 1), Wakings: float64(l.P - machine.Cores)}, 1)
		cost = append(cost, timeshare.Wait(machine, cost.Sum(), load))
	}
	return cost
}

// extend takes the longest path to each batch one stage on, and returns that stage's load.
func (l Line) extend(machine *models.Machine, paths []path, stage sample, batches []sample) timeshare.Load {
	load := timeshare.Load{Wakings: 1}
	laps := max(1, stage.weight/float64(l.P))
	if l.Forked && stage.index < l.Stages-1 {
		paths[0].down.Overhead += stage.weight * machine.Link.Creation
		load.Overhead += machine.Link.Creation
	}
	for j, batch := range batches {
		v, times := l.visit(machine, stage.index, batch.index), laps*batch.weight
		if j > 0 && (stage.index == 0 || paths[j-1].total()+times*v.busy() > paths[j].total()+stage.weight*v.busy()) {
			paths[j] = paths[j-1]
			v.addTo(&paths[j].along, times)
		} else {
			v.addTo(&paths[j].down, stage.weight)
		}
		load.Add(v.load(0), batch.weight)
	}
	return load
}

// unevenness returns how much slower the links that a sample stands for are, in all, than its own. Where they are many
// it draws some at random, because long links recur at regular intervals.
func (l Line) unevenness(link *models.Link, stage sample) float64 {
	const mostLinks = 64
	width := int(stage.weight)
	if width == 1 || l.Batches == 0 {
		return 0
	}
	traffic, mean := l.passed(stage.index, l.Batches-1), 0.0
	for i := range min(width, mostLinks) {
		offset := i
		if width > mostLinks {
			offset = int(kernels.Random(uint64(stage.index), i) % uint64(width))
		}
		mean += l.passage(link, stage.index-width/2+offset, traffic).Delay / float64(min(width, mostLinks))
	}
	return stage.weight * (mean - l.passage(link, stage.index, traffic).Delay)
}

// SyncedLink returns the cost when every batch moves one stage on in each superstep, which lasts until the last
// message has arrived.
func (l Line) SyncedLink(machine *models.Machine) models.LinkCost {
	supersteps := l.Batches + l.Stages - 1
	slowest := models.LinkTerm{Name: "the slowest stage of each superstep"}
	barriers := models.LinkTerm{Name: "barriers", Overhead: float64(max(0, supersteps-1)) * machine.Link.Barrier}
	var waits models.LinkTerm
	var stages peak
	for _, superstep := range samples(0, supersteps, l.mostBatches()/2) {
		var longest visit
		load := timeshare.Load{Wakings: float64(l.P), OnPath: 1}
		for _, stage := range l.stages(machine.Link, max(0, superstep.index-l.Batches+1), min(l.Stages, superstep.index+1)) {
			v := l.visit(machine, stage.index, superstep.index-stage.index)
			if v.busy()+v.delay > longest.busy()+longest.delay {
				longest = v
			}
			stages.add(v.busy()+v.delay, v.arriving, stage.weight)
			load.Add(v.load(0), stage.weight)
		}
		times := superstep.weight * stages.excess()
		longest.addTo(&slowest, times)
		slowest.Delay += times * longest.delay
		if timeshare.Applies(machine, l.P) {
			wait := timeshare.Wait(machine, models.LinkTerm{Compute: longest.busy()}, load)
			waits.Name = wait.Name
			waits.Compute += superstep.weight * wait.Compute
			waits.Overhead += superstep.weight * wait.Overhead
		}
	}
	if waits.Name != "" {
		return models.LinkCost{slowest, barriers, waits}
	}
	return models.LinkCost{slowest, barriers}
}
