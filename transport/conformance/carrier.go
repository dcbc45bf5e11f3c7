package conformance

import (
	"time"

	"github.com/gongbench/gong/transport"
)

var carrierChecks = []check{
	{name: "wake", program: wake},
	{name: "polling", program: polling},
	{name: "interrupt", program: interrupt},
}

// parking is long enough for a waiting rank to stop polling. If it has not, the checks still hold.
const parking = 2 * time.Millisecond

func wake(ep transport.Endpoint) {
	carrier := ep.(transport.Carrier)
	carrier.Wake()
	send(ep, next(ep), 8, 1)
	ep.Barrier(0)
	verify(ep, ep.Receive(), 8, 1)
	require(ep, ep.Receive().From == transport.Nobody, "an early wake was lost")
	time.AfterFunc(parking, carrier.Wake)
	require(ep, ep.Receive().From == transport.Nobody, "a wake did not end the wait")
	ep.Barrier(0)
	send(ep, next(ep), 8, 2)
	verify(ep, ep.Receive(), 8, 2)
}

// polling gets a message with no call that waits.
func polling(ep transport.Endpoint) {
	send(ep, next(ep), 100<<10, 3)
	m, ok := ep.Poll()
	for ; !ok; m, ok = ep.Poll() {
		time.Sleep(parking / 10)
	}
	verify(ep, m, 100<<10, 3)
	ep.Barrier(0)
}

func interrupt(ep transport.Endpoint) {
	ep.Barrier(0)
	time.AfterFunc(parking, ep.(transport.Carrier).Interrupt)
	waits := []func(){func() { ep.Receive() }, func() { ep.Receive() }, func() { ep.Poll() }}
	if ep.Rank() > 0 {
		waits[0] = func() { ep.Barrier(0) }
	}
	for i, wait := range waits {
		require(ep, panics(wait) == transport.Interrupted{}, "wait %d was not interrupted", i)
	}
}

func panics(f func()) (cause any) {
	defer func() { cause = recover() }()
	f()
	return nil
}
