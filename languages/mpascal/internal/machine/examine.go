package machine

import (
	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
)

// A program is not told its transport or its machine, so each processor tries them out before the run.

// examineClock tells virtual time from real time, which passes unasked. It returns the length of CLOCK's unit: an
// operation's time in virtual time, if that has one, and otherwise a microsecond.
func examineClock(ep transport.Endpoint) (virtual bool, unit float64) {
	const microsecond, looks = 1e-6, 500
	before := ep.Now()
	for range looks {
		if ep.Now() != before {
			return false, microsecond
		}
	}
	// The engine rounds a duration to its ticks, which so many operations make harmless.
	const operations = 1 << 10
	ep.Charge(models.Work{Step: languages.Step, Operations: operations})
	if unit = (ep.Now() - before) / operations; unit == 0 {
		unit = microsecond
	}
	return true, unit
}

// overheads has those that a simulated machine charges to messages itself, and that must not be charged twice.
type overheads struct{ write, read, creation, termination bool }

// examineOverheads sends the processor a message of each kind. No other may be on its way.
func examineOverheads(ep transport.Endpoint) (priced overheads) {
	try := func(kind models.Kind) (sending, receiving bool) {
		before := ep.Now()
		ep.Send(ep.Rank(), ep.Allocate(wordBytes), transport.Load{Kind: kind, Words: 1})
		sent := ep.Now()
		ep.Release(ep.Receive().Bytes)
		return sent > before, ep.Now() > sent
	}
	priced.write, priced.read = try(transport.Payload)
	priced.creation, _ = try(transport.Creation)
	priced.termination, _ = try(transport.Termination)
	return priced
}
