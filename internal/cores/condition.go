package cores

import (
	"slices"
	"time"
)

// A Condition is the state of this process's CPUs at one moment. It is zero if that could not be read, as while another
// program keeps one of them.
type Condition struct {
	// Distance is the seconds that a cache line takes from one CPU to the next.
	Distance float64
	// Paces has each CPU's Pace, while all run the loop.
	Paces []float64
}

// Pace returns the seconds of a short loop that needs the whole core. It takes up to twice as long while the core's
// other hardware thread is busy, which in a virtual machine may be another guest's.
func Pace() float64 {
	var words [1024]uint64
	var times [9]float64
	for i := range times {
		start := time.Now()
		for range 20 {
			words[0] = mix(&words)
		}
		times[i] = time.Since(start).Seconds()
	}
	slices.Sort(times[:])
	return times[len(times)/2]
}

func mix(words *[1024]uint64) uint64 {
	var a, b, c, d uint64
	for i := 0; i < len(words); i += 4 {
		a, b, c, d = a+words[i], b^words[i+1], c+words[i+2], d^words[i+3]
	}
	return a + b + c + d
}
