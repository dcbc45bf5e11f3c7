package route

import (
	"math"
	"runtime"
	"sync"

	"github.com/gongbench/gong/transport"
)

// margin is how long before an alarm the timer stops sleeping and starts to yield in a loop, in seconds.
const margin = 100e-6

// timer serves all routers of the process, so that at most one goroutine spins.
var timer = alarmClock{alarms: map[transport.Carrier]float64{}}

// An alarmClock wakes carriers on time. Go's own timers are up to a millisecond late, which is more than a link delay.
type alarmClock struct {
	mutex   sync.Mutex
	sleeper *sleeper
	clock   transport.Base
	alarms  map[transport.Carrier]float64
	// earliest is no later than any alarm.
	earliest float64
	// The goroutine runs only while there are alarms.
	running, sleeping bool
}

func (a *alarmClock) open() (err error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.sleeper == nil {
		a.sleeper, err = newSleeper()
	}
	return err
}

// set replaces a carrier's alarm.
func (a *alarmClock) set(carrier transport.Carrier, at float64) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.alarms[carrier] = at
	if !a.running {
		a.running, a.earliest = true, at
		go a.run()
	}
	a.advance(at)
}

func (a *alarmClock) cancel(carrier transport.Carrier) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	delete(a.alarms, carrier)
	a.advance(0)
}

// advance makes the goroutine look at the alarms by a time.
func (a *alarmClock) advance(at float64) {
	if at < a.earliest {
		if a.earliest = at; a.sleeping {
			a.sleeper.arm(at - margin - a.clock.Now())
		}
	}
}

func (a *alarmClock) run() {
	for {
		running, sleep := a.ring()
		switch {
		case !running:
			return
		case sleep:
			a.sleeper.wait()
		default:
			runtime.Gosched()
		}
	}
}

// ring wakes the carriers that are due, and arms the sleeper if the next is far off.
func (a *alarmClock) ring() (running, sleep bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	now := a.clock.Now()
	if now >= a.earliest {
		a.earliest = math.Inf(1)
		for carrier, at := range a.alarms {
			if at <= now {
				delete(a.alarms, carrier)
				carrier.Wake()
			} else {
				a.earliest = min(a.earliest, at)
			}
		}
	}
	a.running = len(a.alarms) > 0
	if a.sleeping = a.running && a.earliest-now > margin; a.sleeping {
		a.sleeper.arm(a.earliest - now - margin)
	}
	return a.running, a.sleeping
}
