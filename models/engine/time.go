package engine

import (
	"math"

	"github.com/gongbench/gong/models"
)

// Time is virtual time in ticks. It is an integer, so that runs repeat.
type Time int64

const (
	// Horizon is the latest time. It leaves room to add a few durations without overflow.
	Horizon Time = 1 << 60
	never   Time = math.MaxInt64
)

// ErrHorizon ends a run that outlasts the clock.
var ErrHorizon = models.InputErrorf("virtual time ran past its limit of 13 days, or 10¹² abstract units: " +
	"check the units of the machine's parameters, or choose a smaller problem")

// A Scale is the number of ticks in a machine's unit of time.
type Scale float64

// ScaleOf returns the scale on which a tick is a picosecond, or a millionth of an abstract unit.
func ScaleOf(machine *models.Machine) Scale {
	if machine.Abstract {
		return 1e6
	}
	return 1e12
}

// Ticks rounds a duration to ticks, from 0 to just past Horizon.
func (s Scale) Ticks(duration float64) Time {
	ticks := math.Round(duration * float64(s))
	if ticks < float64(Horizon) {
		return Time(max(0, ticks))
	}
	return Horizon + 1
}

// Units is the inverse of Ticks.
func (s Scale) Units(t Time) float64 { return float64(t) / float64(s) }

// after returns the time a duration later, or just past Horizon.
func (t Time) after(duration Time) Time { return min(Horizon+1, t+duration) }
