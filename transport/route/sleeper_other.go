//go:build !linux

package route

import "runtime"

// A sleeper only yields where there is no precise timer to sleep on.
type sleeper struct{}

func newSleeper() (*sleeper, error) { return new(sleeper), nil }

func (*sleeper) arm(float64) {}

func (*sleeper) wait() { runtime.Gosched() }
