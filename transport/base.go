package transport

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gongbench/gong/models"
)

// Base is the part of an Endpoint that is the same in every implementation, which embeds it.
type Base struct {
	Pool
	rank, size int
}

// NewBase returns the Base of one of size ranks.
func NewBase(rank, size int) Base { return Base{rank: rank, size: size} }

// Rank implements Endpoint.
func (b *Base) Rank() int { return b.rank }

// Size implements Endpoint.
func (b *Base) Size() int { return b.size }

// Allocate implements Endpoint.
func (b *Base) Allocate(n int) []byte {
	if uint(n) > MaxMessage {
		b.Abort(fmt.Errorf("a message of %d bytes is outside the limit of %d: send the data in parts", n, MaxMessage))
	}
	return b.Pool.Allocate(n)
}

// Charge does nothing: real work takes its own time.
func (*Base) Charge(models.Work) {}

// Mark does nothing: only observers need it.
func (*Base) Mark(string) {}

// Explain does nothing: only the deadlock detector needs it.
func (*Base) Explain(func() string) {}

// Abort implements Endpoint.
func (b *Base) Abort(err error) { panic(NewFailure(b.rank, err)) }

// Now reads the host's monotonic clock.
func (*Base) Now() float64 { return clockOffset + float64(time.Since(clockStart))*1e-9 }

// Pause implements Endpoint.
func (*Base) Pause(seconds float64) { time.Sleep(time.Duration(seconds * float64(time.Second))) }

// Go counts monotonic time from each process's start; the offset makes the ranks of a host agree.
var clockStart, clockOffset = alignClock()

func alignClock() (start time.Time, offset float64) {
	// The tightest of a few readings, since any one of them may be preempted.
	tightest := time.Hour
	for range 16 {
		var host unix.Timespec
		before := time.Now()
		if err := unix.ClockGettime(unix.CLOCK_MONOTONIC, &host); err != nil {
			panic(err)
		}
		if took := time.Since(before); took < tightest {
			tightest, start, offset = took, before.Add(took/2), float64(host.Nano())*1e-9
		}
	}
	return start, offset
}
