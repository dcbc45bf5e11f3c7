package bench

import (
	"cmp"

	"github.com/gongbench/gong/bench/internal/linkprobe"
	"github.com/gongbench/gong/models"
)

// A traffic is how a program's messages flow, which changes what they cost: two that cross load both ends at once,
// and one that is never answered finds no warm buffer. The zero value is a ping-pong.
type traffic struct {
	// like is the pattern that the messages resemble, and rounds how many of them follow each other.
	like   string
	rounds int
	// inPlace says that messages are read where they arrive. The probes copy them out.
	inPlace bool
}

// trafficOf goes by counts, never by times.
func trafficOf(counts *models.Counts, p int, crowded, inPlace bool) traffic {
	t := traffic{like: linkprobe.PingPong, rounds: max(1, min(mostRounds, int(counts.Messages)/p)), inPlace: inPlace}
	switch {
	case crowded:
		t.like = linkprobe.Exchange
	case 4*counts.OneWay > counts.Words:
		t.like = linkprobe.Stream
	case 4*counts.Messages >= 3*int64(p*counts.Chain):
		t.like = linkprobe.Exchange
	}
	return t
}

// streams reports whether messages follow each other one way, so that none shows its whole passage.
func (t traffic) streams() bool { return t.like == linkprobe.Stream && t.rounds == mostRounds }

// likeness returns the pattern from which a message's whole passage is taken.
func (t traffic) likeness() string {
	if t.streams() {
		return linkprobe.PingPong
	}
	return cmp.Or(t.like, linkprobe.PingPong)
}

// copiesNothing reports whether a message is long enough for that to matter.
func (t traffic) copiesNothing(words int) bool { return t.inPlace && words >= 256 }

func (c *calibration) copyTask(words int) task {
	return task{Params: c.gateTask().Params, Step: linkprobe.Copy.Name, Bytes: 16 * words, Seconds: settlingTime(16 * words)}
}

// unneededCopy returns the time in which the probes copy a message out, if the program does not.
func (c *calibration) unneededCopy(words int) float64 {
	return float64(words) * median(c.values(c.copyTask(words), wholeTime))
}
