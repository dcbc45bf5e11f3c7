package shm

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/conformance"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func joined(t testing.TB, workers int) (nodes []*Node) {
	t.Helper()
	memory, err := Create(workers)
	if err != nil {
		t.Fatal(err)
	}
	for worker := range workers {
		node, err := Join(memory.Path(), worker, workers)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = node.Close() })
		nodes = append(nodes, node)
	}
	if err := memory.Close(); err != nil {
		t.Fatal(err)
	}
	return nodes
}

// lastOf puts each job on the last workers, in reverse, so that ranks and workers differ.
func lastOf(nodes []*Node) conformance.Carriers {
	return func(p int) (carriers []transport.Carrier) {
		var members []int
		for worker := len(nodes) - 1; len(members) < p; worker-- {
			members = append(members, worker)
		}
		for _, worker := range members {
			carriers = append(carriers, nodes[worker].Open(members))
		}
		return carriers
	}
}

func TestConformance(t *testing.T) {
	t.Run("long rings, a core each", func(t *testing.T) {
		nodes := joined(t, 3)
		for i, node := range nodes {
			clear(node.wire.own.cores[:])
			node.wire.own.introduce(cores.Share{Host: fmt.Sprint(i), CPUs: []int{0}})
		}
		conformance.TestCarrier(t, lastOf(nodes), 1, 2, 3)
	})
	t.Run("short rings", func(t *testing.T) { conformance.TestCarrier(t, lastOf(joined(t, 64)), 2, 7) })
}

func TestAllocations(t *testing.T) { conformance.TestAllocations(t, lastOf(joined(t, 2))) }

func Benchmark(b *testing.B) { conformance.Benchmark(b, lastOf(joined(b, 64))) }

// The sender is idle while the receiver reads, so all but one ringful goes through the courier.
func TestBacklogArrivesWholeAndInOrder(t *testing.T) {
	ranks, random := lastOf(joined(t, 64))(2), rand.New(rand.NewPCG(1, 2))
	var sent [][]byte
	for i := range 2000 {
		body := bytes.Repeat([]byte{byte(i)}, random.IntN(1<<random.IntN(17)+1))
		sent = append(sent, body)
		ranks[0].Send(1, transport.Join(ranks[0], nil, body), transport.Load{})
	}
	for i, want := range sent {
		if got := ranks[1].Receive().Bytes; !bytes.Equal(got, want) {
			t.Fatalf("message %d has %d bytes, and is not the %d that were sent", i, len(got), len(want))
		}
	}
}

func TestBacklogHasALimit(t *testing.T) {
	nodes := joined(t, 2)
	err := lastOf(nodes).Run(2, func(ep transport.Endpoint) {
		if ep.Rank() == 0 {
			nodes[1].wire.node.Limit = 1 << 20
			for range 400 {
				ep.Send(1, ep.Allocate(64<<10), transport.Load{})
			}
		}
	})
	if err == nil || !strings.Contains(err.Error(), "wait to leave, the last for rank 1") {
		t.Errorf("the run ended with %v", err)
	}
}

func TestCloseInterruptsTheRank(t *testing.T) {
	nodes := joined(t, 2)
	rank := lastOf(nodes)(2)[0]
	time.AfterFunc(5*time.Millisecond, func() { _ = nodes[1].Close() })
	defer func() {
		if cause := recover(); cause != (transport.Interrupted{}) {
			t.Errorf("the wait ended with %v", cause)
		}
		rank.Wake()
	}()
	rank.Receive()
}

func TestJoinRefusesMemoryOfAnotherSize(t *testing.T) {
	memory, err := Create(2)
	if err != nil {
		t.Fatal(err)
	}
	defer memory.Close() //nolint:errcheck // Nothing has used it.
	if _, err := Join(memory.Path(), 0, 3); err == nil || !strings.Contains(err.Error(), "not the shared memory") {
		t.Errorf("joining gave %v", err)
	}
}
