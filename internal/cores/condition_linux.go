package cores

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// mostNeighbours is the most CPUs that a host can be expected to keep under one cache.
const mostNeighbours = 8

// ring returns the CPUs whose condition can be measured, or none.
func ring() []int {
	cpus := Own().CPUs
	if len(cpus) < 2 || len(cpus) > min(mostNeighbours, Available()) {
		return nil
	}
	return cpus
}

// Readable reports whether Read and Gather work here: on two to eight CPUs, with no quota.
func Readable() bool { return ring() != nil }

// onEach runs the function on all the CPUs at once, with each one's place among them.
func onEach(cpus []int, run func(place int)) {
	var all sync.WaitGroup
	for place := range cpus {
		all.Go(func() {
			defer bind(cpus[place:place+1], cpus)()
			run(place)
		})
	}
	all.Wait()
}

// Read measures the CPUs' condition in about a tenth of a millisecond.
func Read() Condition {
	const patience = 2 * time.Millisecond
	var lines lines
	cpus, deadline := ring(), time.Now().Add(patience)
	distances, paces := make([]float64, len(cpus)), make([]float64, len(cpus))
	onEach(cpus, func(place int) {
		distances[place] = lines.circulate(place, len(cpus), deadline)
		paces[place] = Pace()
	})
	if cpus == nil || slices.Contains(distances, 0) {
		return Condition{}
	}
	return Condition{distances[0], paces}
}

// lines are a few cache lines, since their times differ by where the shared cache keeps them.
type lines [4]struct {
	passes atomic.Int64
	_      [1 << 10]byte
}

// circulate passes each line round the places, and returns the time of a pass with the quickest, or 0 if the
// deadline comes first.
func (l *lines) circulate(place, places int, deadline time.Time) float64 {
	const untimed, laps = 2, 16
	quickest := math.Inf(1)
	for i := range l {
		var start time.Time
		for lap := range untimed + laps {
			if lap == untimed {
				start = time.Now()
			}
			turn := int64(lap*places + place)
			for polls := 1; l[i].passes.Load() != turn; polls++ {
				if polls%(1<<14) == 0 && time.Now().After(deadline) {
					return 0
				}
			}
			l[i].passes.Store(turn + 1)
		}
		quickest = min(quickest, time.Since(start).Seconds()/float64(laps*places))
	}
	return quickest
}

// Gather has the first CPU wake the others again and again, for about so long. A virtual machine's host tends to move
// a CPU that wakes to the cache of the one that woke it.
func Gather(duration time.Duration) {
	// A host lets an idle virtual CPU poll for 200 µs before it counts as asleep.
	nap := unix.NsecToTimespec((300 * time.Microsecond).Nanoseconds())
	// Go's channels and timers would leave the waking to whichever CPU its scheduler runs on.
	var pipe [2]int
	cpus := ring()
	if cpus == nil || unix.Pipe2(pipe[:], unix.O_CLOEXEC) != nil {
		return
	}
	defer unix.Close(pipe[0]) //nolint:errcheck // It was only read.
	deadline := time.Now().Add(duration)
	onEach(cpus, func(place int) {
		tokens := make([]byte, len(cpus)-1)
		for place > 0 {
			if n, _ := unix.Read(pipe[0], tokens[:1]); n == 0 {
				return
			}
		}
		defer unix.Close(pipe[1]) //nolint:errcheck // Closing it ends the others' reading.
		for time.Now().Before(deadline) {
			// A call that a signal cuts short only loses one chance.
			_ = unix.Nanosleep(&nap, nil)
			_, _ = unix.Write(pipe[1], tokens)
		}
	})
}
