// Package machine is the NG-machine: a network of G-machines, each of which reduces a graph of its own.
//
// A Machine is one rank's part of it. It runs its processes one at a time, in turn, and waits only in the endpoint's
// Receive. It has no goroutine and no clock, so it runs in virtual time as well.
package machine

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/gcode"
	"github.com/gongbench/gong/transport"
)

const (
	// quantum is the number of reductions between two looks for requests. A reduction is one instruction.
	quantum = 4096
	// protocolCost is about what the handling of one message takes, in reductions.
	protocolCost = 12
)

// Config says how a Machine runs.
type Config struct {
	Inputs     []Input
	Primitives []Primitive
	// Buffer is a producer's greatest lead over its fastest consumer; 0 lets the number of processes decide.
	Buffer                      int
	MaxReductions, MaxProcesses int64
	// MaxMade is the most nodes that a process may build or copy between two values.
	MaxMade int64
	// Take ends the run after so many values, unless it is 0.
	Take int64
	// Output gets the root's values, some at a time, and ends the run by returning false.
	Output func([]Value) bool
	// Gate is called once the root has built the network, and before any other process runs.
	Gate func()
	// Sent is called after payload has left the rank.
	Sent func()
	// Record fills in the report's Processes and Flows.
	Record bool
	// Reduction is the work that is charged for each reduction.
	Reduction models.Work
}

// A Report is what happened on one rank.
type Report struct {
	// Created counts the processes that it hosted, and Kept the creations that had to stay in their creator.
	Created, Kept int
	Reductions    int64
	Processes     []Process
	Flows         []Flow
}

// A Process is one that was created, by the annotation with the index Site.
type Process struct {
	ID, Parent int64
	Rank, Site int
}

// A Flow is so many values that one process sent another.
type Flow struct{ From, To, Values int64 }

// A Machine can run its program any number of times, and reuses its memory.
type Machine struct {
	ep        transport.Endpoint
	rank      int
	ranks     int64
	program   *gcode.Program
	constants []node
	config    Config

	processes            map[int64]*process
	claims               map[int64]*claim
	processIDs, claimIDs idSource
	// ready[head:] is the queue of processes; running counts those that have not ended.
	ready         []*process
	head, running int
	current       *process
	// fuel is the reductions left before the next look for requests, and charged what it was at the last charge.
	fuel, charged          int
	gated, halted, stopped bool
	outboxes               []outbox
	// outboxIndex finds the outboxes past the first few. A slot for each rank would take p² in all.
	outboxIndex map[int]int

	results []Value
	taken   int64
	fault   *Fault
	report  Report
	flows   map[[2]int64]int64

	// Scratch space.
	copier        copier
	call          Call
	refs          []ref
	values        []Value
	freeBoxes     freeList[box]
	freeClaims    freeList[claim]
	freeProcesses freeList[process]
}

// New returns this rank's part of the machine.
func New(ep transport.Endpoint, program *gcode.Program, config Config) *Machine {
	m := &Machine{
		ep: ep, rank: ep.Rank(), ranks: int64(ep.Size()), program: program, config: config,
		processes: map[int64]*process{}, claims: map[int64]*claim{}, flows: map[[2]int64]int64{},
		outboxIndex: map[int]int{},
	}
	m.call.m = m
	for _, c := range program.Constants {
		k := kind(bits.TrailingZeros8(uint8(c.Type)))
		if c.Type == core.Any {
			k = eodNode
		}
		m.constants = append(m.constants, number(k, c.Bits))
	}
	ep.Explain(m.explain)
	return m
}

// Run runs the program on all ranks, until the root's stream ends. Only rank 0 returns a fault.
func (m *Machine) Run() (Report, *Fault) {
	m.processIDs = idSource{int64(m.rank) + m.ranks, m.ranks}
	m.claimIDs = m.processIDs
	m.fuel, m.charged, m.taken, m.fault, m.report = quantum, quantum, 0, nil, Report{}
	m.gated, m.halted, m.stopped = m.config.Gate != nil, false, false
	if m.rank == 0 {
		root := m.process(rootID)
		root.nodes = append(root.nodes, commonNodes[:]...)
		m.begin(root, root.apply3(m.program.Main, null, null, null))
	}
	if m.gated {
		m.passGate()
	}
	for !m.stopped {
		m.step()
	}
	m.finish()
	return m.report, m.fault
}

// passGate runs the root until it needs another process, and waits until all that it has created exist.
func (m *Machine) passGate() {
	if root := m.processes[rootID]; root != nil {
		for m.current, m.fuel = root, 0; m.fuel <= 0 && root.phase == reducing && !m.stopped; {
			m.refuel()
			m.run(root)
		}
		// Its claims on the streams that it has handed on would hold back their values.
		if m.current = nil; root.phase == reducing {
			m.collect(root)
		}
	}
	m.flush()
	m.ep.Barrier(0)
	m.look()
	// The later processes tend to read the earlier. They start first, so that their requests travel while those
	// compute.
	slices.Reverse(m.ready[m.head:])
	m.gated = false
	m.config.Gate()
}

// step runs the next process, or waits for a message. Requests come first.
func (m *Machine) step() {
	switch {
	case m.fuel <= 0:
		m.look()
	case m.head < len(m.ready) && !m.halted:
		m.current = m.dequeue()
		m.fuel -= protocolCost
		m.run(m.current)
		m.current = nil
	default:
		m.flush()
		m.refuel()
		if m.deliver(); m.stopped {
			return
		}
		if m.ranks == 1 {
			message := "black hole: the processes wait for each other\n" + m.explain()
			m.halt(&Fault{m.place(m.processes[rootID]), message})
			return
		}
		m.receive(m.ep.Receive())
		if len(m.outboxes) > 0 {
			m.flush()
		}
	}
}

// look sends what is waiting to go, and serves what has come.
func (m *Machine) look() {
	m.flush()
	m.deliver()
	for message, ok := m.ep.Poll(); ok; message, ok = m.ep.Poll() {
		m.receive(message)
	}
	m.flush()
	m.refuel()
}

func (m *Machine) refuel() {
	m.charge()
	m.fuel, m.charged = quantum, quantum
}

func (m *Machine) charge() {
	if done := m.charged - m.fuel; done > 0 {
		work := m.config.Reduction
		work.Operations = float64(done)
		m.ep.Charge(work)
		m.report.Reductions, m.charged = m.report.Reductions+int64(done), m.fuel
	}
}

func (m *Machine) schedule(p *process) {
	if !p.queued {
		p.queued, m.ready = true, append(m.ready, p)
	}
}

func (m *Machine) dequeue() *process {
	p := m.ready[m.head]
	if m.head++; 2*m.head >= len(m.ready) {
		m.ready, m.head = m.ready[:copy(m.ready, m.ready[m.head:])], 0
	}
	p.queued = false
	return p
}

// output takes one of the root's values.
func (m *Machine) output(value Value) {
	switch value.kind {
	case faultNode:
		m.halt(value.box.fault)
	case eodNode:
		m.stopped = true
	default:
		m.results = append(m.results, Value{kind: value.kind, bits: value.bits})
		m.taken++
		m.stopped = m.taken == m.config.Take
	}
}

func (m *Machine) deliver() {
	if len(m.results) > 0 && m.config.Output != nil && !m.config.Output(m.results) {
		m.stopped = true
	}
	m.results = m.results[:0]
}

// halt ends the run with a fault, from any rank.
func (m *Machine) halt(fault *Fault) {
	switch {
	case m.halted || m.stopped:
	case m.rank == 0:
		m.fault, m.stopped = fault, true
	default:
		o := m.outboxFor(0)
		m.writeWords(o, int64(haltMessage))
		m.writeValue(o, Value{kind: faultNode, box: &box{fault: fault}})
	}
	m.halted = true
}

// finish ends all processes with the root, and leaves nothing in the transport.
func (m *Machine) finish() {
	m.deliver()
	m.flush()
	for rank := 1; m.rank == 0 && rank < int(m.ranks); rank++ {
		o := m.outboxFor(rank)
		o.load.Kind = transport.Bookkeeping
		m.writeWords(o, int64(stopMessage))
	}
	m.fuel = m.charged
	m.flush()
	m.ep.Barrier(0)
	for message, ok := m.ep.Poll(); ok; message, ok = m.ep.Poll() {
		m.ep.Release(message.Bytes)
	}
	m.ep.Barrier(0)

	for _, p := range m.processes {
		m.empty(&p.graph)
		m.discard(p, p.produced())
		m.recycle(p)
	}
	for _, c := range m.claims {
		m.freeClaims.put(c)
	}
	for ends, values := range m.flows {
		m.report.Flows = append(m.report.Flows, Flow{ends[0], ends[1], values})
	}
	clear(m.processes)
	clear(m.claims)
	clear(m.flows)
	m.ready, m.head, m.running = m.ready[:0], 0, 0
}

// explain says what the first few waiting processes wait for.
func (m *Machine) explain() string {
	const shown = 8
	var lines []string
	for _, id := range slices.Sorted(maps.Keys(m.processes)) {
		if p := m.processes[id]; p.phase == awaiting && len(lines) < shown {
			in := p.inputs[p.nodes[p.awaited].x]
			lines = append(lines, fmt.Sprintf("%s waits for element %d of process %d", m.name(p), in.next,
				in.producer.id))
		}
	}
	return strings.Join(lines, "\n")
}
