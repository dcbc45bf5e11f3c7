// Package mpascal is the channel runner, after Multi-Pascal.
//
// Every rank makes the same declarations (channels and procedures) in the same order, and then calls Run.
// A main process on rank 0 creates the others. A rank runs one process at a time, in FIFO order, until it waits.
//
// Go programs use typed channels and procedures, on distributed memory. The Multi-Pascal language also uses Share,
// Pool, Task, Yield and Sleep, which add shared memory, local channels, spinlocks and time slices.
package mpascal

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gongbench/gong/runners/internal/fifo"
	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// Limits is what one rank may hold before the run fails.
type Limits struct {
	// Unread is the bytes of buffer that hold values which have been written and not read.
	Unread int
	// Processes is the number alive.
	Processes int
}

// A Program is one rank's declarations and processes.
type Program struct {
	// Limits starts at 1 GiB and 100,000 processes.
	Limits Limits
	// Source names a source program's file. Errors then begin with it and with their process's Line.
	Source string
	// Ended, if set, is called on every rank when main has ended, before the ranks tidy up together.
	Ended func()
	// Stored performs the writes that Process.Store sends to this rank.
	Stored func(address int64, data []byte)

	ep         transport.Endpoint
	rank, size int
	arrays     []*array
	procedures []procedure

	alive  map[processID]*Process
	ready  fifo.Queue[*Process]
	spare  *coroutine
	serial uint32
	clock  uint32
	// unread is the memory of the writes that wait here, and unpolled that of local ones since the last poll.
	unread, unpolled int
	running          bool
	// long and landing serve the long write that is being sent or awaited.
	long    header
	landing transport.Landing

	sleepers sleepers
	// common is set by Share.
	common  *common
	service func(request []byte) []byte

	_ plain.Gap
}

// Main is the main function of a program: it calls declare, which ends with Run, on each of the ranks that the
// command line chooses, and exits.
func Main(declare func(*Program)) {
	launch.Main(func(ep transport.Endpoint) {
		m := New(ep)
		// The barriers with which the ranks tidy up are no part of the program's time.
		m.Ended = func() { ep.Mark(transport.RegionStop) }
		declare(m)
	})
}

// New starts the declarations of a program.
func New(ep transport.Endpoint) *Program {
	return &Program{
		Limits: Limits{Unread: 1 << 30, Processes: 100_000},
		ep:     ep, rank: ep.Rank(), size: ep.Size(), alive: map[processID]*Process{},
	}
}

// Ranks returns the number of ranks.
func (m *Program) Ranks() int { return m.size }

// Run runs main on rank 0, and on every rank the processes that are placed there. It returns, on all ranks, when
// main and so all processes have ended. Values left unread are dropped. A program may be run again.
func (m *Program) Run(main func(*Process)) {
	if m.running {
		m.ep.Abort(errors.New("the program is already running: a process creates others with Fork"))
	}
	m.running = true
	m.ep.Explain(m.explain)
	defer m.unwind()
	if m.rank == 0 {
		m.start(&Process{id: m.newID(), name: "main", isMain: true}, main)
	}
	for m.running {
		if m.ready.Len() > 0 {
			m.ready.Pop().resume()
		} else {
			m.idle()
		}
	}
	if m.Ended != nil {
		m.Ended()
	}
	m.finish()
}

// idle waits for something that may make a process ready.
func (m *Program) idle() {
	if len(m.sleepers.queue) > 0 {
		m.doze()
	} else {
		m.dispatch(m.ep.Receive())
	}
}

// stop is called when main ends.
func (m *Program) stop() {
	m.running = false
	for to := 1; to < m.size; to++ {
		m.ep.Send(to, m.newMessage(header{kind: stopping}, 0), transport.Load{Kind: transport.Bookkeeping})
	}
}

// finish empties the network. The second barrier keeps a later program's messages out of the sweep.
func (m *Program) finish() {
	m.ep.Barrier(0)
	for message, ok := m.ep.Poll(); ok; message, ok = m.ep.Poll() {
		m.ep.Release(message.Bytes)
	}
	m.ep.Barrier(0)
	for _, a := range m.arrays {
		a.reset(m.ep)
	}
	m.unread = 0
}

// unwind ends the coroutines that a failure leaves waiting.
func (m *Program) unwind() {
	for _, p := range m.alive {
		p.coroutine.end()
	}
	m.spare.end()
	m.spare = nil
}

func (m *Program) explain() string {
	// A report is cut short, so in a source program the parents, which only wait for the others, come last.
	var lines, parents []string
	for _, id := range slices.Sorted(maps.Keys(m.alive)) {
		p := m.alive[id]
		if line := fmt.Sprintf("%s%v %s", m.at(p.Line), p, p.explain()); m.Source != "" && p.waitsFor == child {
			parents = append(parents, line)
		} else {
			lines = append(lines, line)
		}
	}
	return strings.Join(append(lines, parents...), "\n")
}

// at returns what an error on a line of the source program begins with, or nothing in a Go program.
func (m *Program) at(line int) string {
	if m.Source == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", m.Source, line)
}

func (m *Program) declare(err error) {
	if m.running {
		err = errors.New("channels and procedures must be declared before Run, on every rank")
	}
	if err != nil {
		m.ep.Abort(err)
	}
}

// A header starts every message.
type header struct {
	kind kind
	// number is that of the channel array or procedure, and index is the channel's or variable's.
	number uint16
	index  uint32
	// clock is that of the placement by which a write was addressed.
	clock uint32
	// rank is that of a process that awaits an answer. Other messages of a source program have their line here.
	rank uint32
	// process is the one that waits, is created, or is the parent.
	process processID
}

// A write's header starts with addressSize bytes that name its channel.
const headerSize, addressSize = 24, 8

type kind uint16

const (
	writing kind = iota
	acknowledging
	placing
	creating
	storing
	terminating
	stopping
	waking
	asking
	answering
)

func (m *Program) newMessage(h header, bodyBytes int) []byte {
	buffer := m.ep.Allocate(headerSize + bodyBytes)
	*plain.At[header](buffer) = h
	return buffer
}

func (m *Program) send(to int, h header, body []byte, load transport.Load) {
	buffer := m.newMessage(h, len(body))
	copy(buffer[headerSize:], body)
	m.ep.Send(to, buffer, load)
}

func (m *Program) dispatch(message transport.Message) {
	h, body := plain.At[header](message.Bytes), message.Bytes[headerSize:]
	switch h.kind {
	case writing:
		m.arrive(message)
		return
	case acknowledging:
		m.alive[h.process].acknowledge()
	case placing:
		m.place(transport.Values[placement](body), int(h.rank))
	case creating:
		m.create(h, body)
	case storing:
		m.alive[h.process].store(body)
	case terminating:
		m.alive[h.process].bury(h.index == inForall)
	case stopping:
		m.running = false
	case waking:
		m.alive[h.process].wake(event(h.index))
	case asking:
		m.answer(h, body)
	case answering:
		m.alive[h.process].hear(body)
	}
	m.ep.Release(message.Bytes)
}

// poll takes in whatever has arrived.
func (m *Program) poll() {
	for message, ok := m.ep.Poll(); ok; message, ok = m.ep.Poll() {
		m.dispatch(message)
	}
}

func declaredAt[T any](m *Program, declarations []T, number uint16) T {
	if int(number) >= len(declarations) {
		m.ep.Abort(errors.New("the ranks' declarations differ: make the same channels and procedures on every rank"))
	}
	return declarations[number]
}
