// Package machine runs a lowered Multi-Pascal program on runners/mpascal. It has the language's own nodes of the
// intermediate form, and keeps the account of time.
//
// A processor is a rank. The ranks of one operating-system process share one compiled instance, even on a
// multicomputer, where the lowered code checks that each touches only its own variables.
package machine

import (
	"bufio"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/profile"
	mp "github.com/gongbench/gong/runners/mpascal"
	"github.com/gongbench/gong/transport"
)

// MaxProcesses is the most that may be alive, and the most that one FORALL may create.
const MaxProcesses = 200_000

// A Program is lowered for one kind of memory, and one choice of Variation and Races.
type Program struct {
	ir.Program
	Main *ir.Routine
	// Creations has every FORK and FORALL.
	Creations []*Create
	// Globals has the main program's variables with channels or spinlocks, in order, and GlobalWords is their size.
	Globals     []Global
	GlobalWords int
}

// Settings says how to run a program. It travels to the workers as JSON.
type Settings struct {
	// Shared chooses one memory for all processors.
	Shared bool
	// Profile keeps the account by line, and by processor over time.
	Profile bool
	// Variation, unless nil, seeds the processors' speeds. Races looks for them. Both need virtual time.
	Variation *uint64
	Races     bool
	// Timeout is the real time after which the run fails; 0 means never.
	Timeout time.Duration
}

// An Account is what one processor has to say of a run. Its times are in the units of CLOCK.
type Account struct {
	// Sequential is its share of the sequential time. Parallel is known on processor 0.
	Sequential, Parallel float64
	// Cores is, in real time, how long its operating-system process had a core. One of that process's ranks gives it.
	Cores float64
	// Unit is the time, on the transport's clock, of one of those units.
	Unit float64
	Used bool
	// Races is the number that its processes reported.
	Races   int
	Profile profile.Part
}

// A world is what the processors of one operating-system process share.
type world struct {
	*Program
	instance *interp.Instance
	heap     heap
	deadline time.Time
	warned   sync.Once
	// sequential and races are used only in virtual time, where one processor runs at a time.
	sequential float64
	races      *detector
}

// A processor is one rank's state.
type processor struct {
	*world
	Settings
	account Account
	console languages.Console
	name    string

	ep    transport.Endpoint
	self  int
	pool  *mp.Pool
	tasks []mp.Task
	// globals is a reference to the static memory of processor 0.
	globals int64

	virtual         bool
	start, slowness float64
	priced          overheads
	// unchecked measures what has been done since the deadline was last looked at.
	unchecked int64

	input  *bufio.Reader
	output []byte
}

// Prepare is called on every rank. The function that it returns runs the program once.
// The program of the named file is lowered once for each operating-system process.
func Prepare(
	ep transport.Endpoint, name string, lower func() *Program, settings Settings, console languages.Console,
) (run func() Account) {
	m, memory := mp.New(ep), mp.Distributed
	if settings.Shared {
		memory = mp.Shared
	}
	m.Source, m.Limits.Processes = name, MaxProcesses
	w, together := mp.Share(m, memory, func() *world { return newWorld(lower(), settings) })
	r := &processor{world: w, Settings: settings, console: console, name: name, ep: ep, self: ep.Rank(), slowness: 1}
	if r.console.Err == nil {
		r.console.Err = io.Discard
	}
	if r.virtual, r.account.Unit = examineClock(ep); r.virtual {
		r.priced = examineOverheads(ep)
	}
	if settings.Variation != nil {
		const spread = 2
		r.slowness += spread * rand.New(rand.NewPCG(*settings.Variation, uint64(r.self))).Float64()
	}
	r.declare(m)
	r.locateGlobals()
	return func() (account Account) {
		if !r.virtual && (r.self == 0 || !together) {
			defer func(before time.Duration) {
				account.Cores = (processorTime() - before).Seconds() / account.Unit
			}(processorTime())
		}
		r.start = ep.Now()
		m.Run(func(main *mp.Process) {
			r.run(main, 0, func(p *process) {
				p.isMain = true
				p.thread.Run(w.Main, 0, nil, nil)
			})
		})
		return r.account
	}
}

func newWorld(program *Program, settings Settings) *world {
	w := &world{Program: program, deadline: time.Now().Add(settings.Timeout)}
	w.instance = interp.Compile(&program.Program,
		interp.Options{Profile: settings.Profile, Vectorise: interp.Vectorise})
	if settings.Races {
		w.races = newDetector()
	}
	return w
}

func (r *processor) declare(m *mp.Program) {
	r.pool, m.Ended = mp.NewPool(m, "channels", r.GlobalWords), r.console.Done
	m.Stored = func(address int64, data []byte) { copy(interp.Bytes(address, len(data)), data) }
	m.Serve(r.answer)
	for _, creation := range r.Creations {
		r.tasks = append(r.tasks, mp.NewTask(m, creation.Name, func(child *mp.Process, message []byte) {
			r.run(child, ticketOf(message), func(p *process) { creation.perform(p, message) })
		}))
	}
}

// now is the processor's CLOCK.
func (r *processor) now() float64 { return (r.ep.Now() - r.start) / r.account.Unit }

// use notes that the processor holds a process.
func (r *processor) use() {
	if r.account.Used {
		return
	}
	if r.account.Used = true; r.Profile {
		const interval = 20
		r.account.Profile = profile.Part{Operations: r.instance.NewLines(), Load: &profile.Load{Interval: interval}}
	}
	if r.Profile && r.self == 0 {
		r.account.Profile.Routines = r.instance.RoutineOf
	}
}
