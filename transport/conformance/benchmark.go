package conformance

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/gongbench/gong/transport"
)

// Benchmark times barriers and round trips on a transport whose ranks are in this process.
func Benchmark(b *testing.B, tr Transport) {
	measure := func(name string, p int, once func(transport.Endpoint)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			if err := repeat(tr, p, b.N, once, b.ResetTimer, b.StopTimer); err != nil {
				b.Fatal(err)
			}
		})
	}
	for _, p := range []int{2, 4, 64} {
		measure(fmt.Sprintf("barrier/p=%d", p), p, func(ep transport.Endpoint) { ep.Barrier(0) })
	}
	for _, length := range []int{8, 1 << 20} {
		measure(fmt.Sprintf("round-trip/bytes=%d", length), 2, func(ep transport.Endpoint) { roundTrip(ep, length) })
	}
}

// TestAllocations checks that messages and barriers allocate nothing in steady state, on ranks in this process.
func TestAllocations(t *testing.T, tr Transport) {
	t.Helper()
	const rounds = 300
	var before, after runtime.MemStats
	err := repeat(tr, 2, rounds, func(ep transport.Endpoint) {
		roundTrip(ep, 8)
		roundTrip(ep, 5000)
		ep.Barrier(0)
	}, func() { runtime.ReadMemStats(&before) }, func() { runtime.ReadMemStats(&after) })
	// The Go runtime makes a few allocations of its own.
	if made := after.Mallocs - before.Mallocs; err != nil || made > rounds/3 {
		t.Errorf("%d rounds made %d allocations, and ended with error %v", rounds, made, err)
	}
}

func repeat(tr Transport, p, rounds int, once func(transport.Endpoint), start, stop func()) error {
	return tr.Run(p, func(ep transport.Endpoint) {
		for range 4 {
			once(ep)
		}
		if ep.Barrier(0); ep.Rank() == 0 {
			start()
			defer stop()
		}
		for range rounds {
			once(ep)
		}
	})
}

func roundTrip(ep transport.Endpoint, length int) {
	if ep.Rank() == 1 {
		ep.Release(ep.Receive().Bytes)
	}
	ep.Send(1-ep.Rank(), ep.Allocate(length), transport.Load{Words: transport.Words(length)})
	if ep.Rank() == 0 {
		ep.Release(ep.Receive().Bytes)
	}
}
