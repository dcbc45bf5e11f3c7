package goroutine

import (
	"math"
	"strings"
	"testing"
	"unsafe"

	"go.uber.org/goleak"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/conformance"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func ranks(crowded bool, limit int) conformance.Carriers {
	return func(p int) []transport.Carrier { return newRanks(p, crowded, limit) }
}

func TestConformanceWithACoreEach(t *testing.T) {
	conformance.TestCarrier(t, ranks(false, transport.MaxUnread), 1, 2, 3, 7)
}

func TestConformanceOnSharedCores(t *testing.T) {
	conformance.TestCarrier(t, ranks(true, transport.MaxUnread), 1, 2, 7, 16)
}

func TestAllocations(t *testing.T) { conformance.TestAllocations(t, conformance.Carriers(New)) }

func Benchmark(b *testing.B) { conformance.Benchmark(b, conformance.Carriers(New)) }

func TestManyRanks(t *testing.T) {
	const p = 4096
	senders := make(map[int]bool)
	err := conformance.Carriers(New).Run(p, func(ep transport.Endpoint) {
		ep.Send(0, ep.Allocate(8), transport.Load{})
		ep.Barrier(0)
		for m, ok := ep.Poll(); ok; m, ok = ep.Poll() {
			senders[m.From] = true
		}
	})
	if err != nil || len(senders) != p {
		t.Errorf("rank 0 heard from %d of %d ranks, with error %v", len(senders), p, err)
	}
}

func TestUnreadLimit(t *testing.T) {
	for _, length := range []int{0, 4000} {
		flood := func(read bool) error {
			return ranks(true, 1<<16).Run(1, func(ep transport.Endpoint) {
				for range 1000 {
					if ep.Send(0, ep.Allocate(length), transport.Load{}); read {
						ep.Release(ep.Receive().Bytes)
					}
				}
			})
		}
		if err := flood(true); err != nil {
			t.Errorf("messages of %d bytes that were read: %v", length, err)
		}
		if err := flood(false); err == nil || !strings.Contains(err.Error(), "more than 65536 bytes of messages wait for rank 0") {
			t.Errorf("unread messages of %d bytes gave %v", length, err)
		}
	}
}

func TestTalliesWrapAround(t *testing.T) {
	var pool transport.Pool
	const start = math.MaxUint32 - 20
	in := inbox{slots: 4, limit: transport.MaxUnread}
	in.head, _ = chain(in.slots, start)
	in.tail, in.sent, in.seen, in.read = in.head, tally{start, start}, tally{start, start}, tally{start, start}
	in.taken.Store(start | start<<32)
	for burst := range 12 {
		for i := range burst {
			if !in.put(i, pool.Allocate(200)) {
				t.Fatal("an almost empty inbox refused a message")
			}
		}
		got := 0
		for ; in.ready(); got++ {
			if m := in.take(&pool); m.From != got {
				t.Fatalf("message %d came in place %d", m.From, got)
			}
		}
		if got != burst {
			t.Fatalf("%d of %d messages came", got, burst)
		}
	}
}

func TestLayout(t *testing.T) {
	if unsafe.Sizeof(slot{}) != 128 || unsafe.Sizeof(round{}) != 128 {
		t.Error("slots and rounds must fill whole cache lines")
	}
}
