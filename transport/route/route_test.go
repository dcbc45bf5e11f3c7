package route_test

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/conformance"
	"github.com/gongbench/gong/transport/goroutine"
	"github.com/gongbench/gong/transport/route"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// routed lays a network over the carriers.
func routed(carriers conformance.Carriers, options route.Options) conformance.Func {
	return func(p int, program func(transport.Endpoint)) error {
		var endpoints []transport.Carrier
		for _, carrier := range carriers(p) {
			ep, err := route.Wrap(carrier, options)
			if err != nil {
				return err
			}
			defer ep.Close()
			endpoints = append(endpoints, ep)
		}
		return conformance.Carriers(func(int) []transport.Carrier { return endpoints }).Run(p, func(ep transport.Endpoint) {
			program(ep)
			// A program may outlive an interruption that it has recovered from.
			defer func() {
				if cause := recover(); cause != nil && cause != (transport.Interrupted{}) {
					panic(cause)
				}
			}()
			endpoints[ep.Rank()].(*route.Endpoint).Finish()
		})
	}
}

func run(t *testing.T, p int, options route.Options, program func(transport.Endpoint)) {
	t.Helper()
	if err := routed(goroutine.New, options)(p, program); err != nil {
		t.Fatal(err)
	}
}

func send(ep transport.Endpoint, to, words int) {
	ep.Send(to, ep.Allocate(8*words), transport.Load{Words: words})
}

func TestConformance(t *testing.T) {
	conformance.TestCarrier(t, routed(goroutine.New, route.Options{Topology: models.Line}), 1, 2, 5)
	conformance.TestCarrier(t, routed(goroutine.New, route.Options{Topology: models.Torus, Delay: time.Microsecond, Congestion: true}), 4)
}

// A tap notes the rank to which each large packet goes.
type tap struct {
	transport.Carrier
	note func(to int)
}

func (t *tap) Send(to int, buffer []byte, load transport.Load) {
	if len(buffer) > 800 {
		t.note(to)
	}
	t.Carrier.Send(to, buffer, load)
}

func TestPacketsFollowTheRoute(t *testing.T) {
	for topology, want := range map[models.Topology][]int{
		models.Hypercube: {1, 3, 7, 15}, models.Mesh2: {1, 2, 3, 7, 11, 15}, models.Torus: {3, 15},
		models.Ring: {15}, models.FullConnect: {15}, models.Shared: {15},
	} {
		var (
			mutex sync.Mutex
			got   []int
		)
		tapped := func(p int) []transport.Carrier {
			carriers := goroutine.New(p)
			for i, carrier := range carriers {
				carriers[i] = &tap{carrier, func(to int) {
					mutex.Lock()
					defer mutex.Unlock()
					got = append(got, to)
				}}
			}
			return carriers
		}
		err := routed(tapped, route.Options{Topology: topology})(16, func(ep transport.Endpoint) {
			if ep.Rank() == 0 {
				send(ep, 15, 100)
			}
			ep.Barrier(0)
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: the packet visited %v (error %v), want %v", topology, got, err, want)
		}
	}
}

func TestARankForwardsWhileItComputes(t *testing.T) {
	var computing, arrived atomic.Bool
	run(t, 3, route.Options{Topology: models.Line}, func(ep transport.Endpoint) {
		switch ep.Rank() {
		case 0:
			for !computing.Load() {
				time.Sleep(time.Millisecond)
			}
			send(ep, 2, 1)
		case 1:
			// It makes no call until the message has passed through it.
			for computing.Store(true); !arrived.Load(); {
			}
		case 2:
			ep.Receive()
			arrived.Store(true)
		}
	})
}

func TestARankForwardsAfterItsProgramHasEnded(t *testing.T) {
	ended := make(chan struct{})
	run(t, 3, route.Options{Topology: models.Line, Delay: time.Millisecond}, func(ep transport.Endpoint) {
		switch ep.Rank() {
		case 0:
			<-ended
			send(ep, 2, 7)
		case 1:
			close(ended)
		case 2:
			if m := ep.Receive(); m.From != 0 || len(m.Bytes) != 56 {
				t.Errorf("got %d bytes from rank %d, want 56 from rank 0", len(m.Bytes), m.From)
			}
		}
	})
}

// A loaded machine can only make a message later, so these tests check lower bounds. The benchmarks check the rest.
func TestNoMessageBeatsTheFormula(t *testing.T) {
	const delay = 2 * time.Millisecond
	for congestion, delays := range map[bool]float64{
		false: 3 + (10-1)/2.0,
		// Rank 3 takes the 30 packets of all three, one every D/2, and the first reaches it after D/2.
		true: (1 + 30) / 2.0,
	} {
		var start float64
		run(t, 4, route.Options{Topology: models.Line, Delay: delay, Congestion: congestion}, func(ep transport.Endpoint) {
			if ep.Rank() == 3 {
				start = ep.Now()
			}
			ep.Barrier(0)
			if ep.Rank() < 3 {
				send(ep, 3, 30)
				return
			}
			for range 3 {
				ep.Receive()
			}
			if took := ep.Now() - start; took < delays*delay.Seconds() {
				t.Errorf("congestion %v: took %v s, want at least %v delays", congestion, took, delays)
			}
		})
	}
}

func TestShortMessagesWaitForLongOnesAndBarriersForAll(t *testing.T) {
	loads := []transport.Load{{Words: 30}, {Kind: transport.Bookkeeping}, {Words: 1}}
	run(t, 3, route.Options{Topology: models.Line, Delay: time.Millisecond}, func(ep transport.Endpoint) {
		for i, load := range loads {
			if ep.Rank() == 0 {
				ep.Send(2, append(ep.Allocate(0), strings.Repeat("abcdefg", i+9)...), load)
			}
		}
		ep.Barrier(0)
		for i := range loads {
			if m, _ := ep.Poll(); ep.Rank() == 2 && string(m.Bytes) != strings.Repeat("abcdefg", i+9) {
				t.Errorf("message %d is %q", i, m.Bytes)
			}
		}
	})
}

func TestAFailureDoesNotWaitForDelays(t *testing.T) {
	err := routed(goroutine.New, route.Options{Delay: time.Hour})(2, func(ep transport.Endpoint) {
		send(ep, 1-ep.Rank(), 30)
		if ep.Rank() == 0 {
			time.Sleep(5 * time.Millisecond)
			send(ep, 2, 1)
		}
		ep.Receive()
	})
	if err == nil || !strings.Contains(err.Error(), "the ranks are 0 to 1") {
		t.Errorf("got %v, want the bad rank", err)
	}
}

func TestCheck(t *testing.T) {
	for want, options := range map[string]route.Options{
		"add, say, --delay": {Congestion: true}, "negative": {Delay: -1}, "4 and 9": {Topology: models.Mesh2},
	} {
		if err := options.Check(5); !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
}
