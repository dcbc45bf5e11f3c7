package tcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/conformance"
)

const secret = "correct horse battery staple"

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type cluster []*Node

func listen(t testing.TB, workers int) (c cluster, addresses []string) {
	t.Helper()
	for range workers {
		n, err := Listen("127.0.0.1:0", secret)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = n.Close() })
		c, addresses = append(c, n), append(addresses, n.Address())
	}
	return c, addresses
}

func (c cluster) join(t testing.TB, addresses []string) cluster {
	t.Helper()
	var group errgroup.Group
	for worker, n := range c {
		group.Go(func() error { return n.Join(t.Context(), worker, addresses) })
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	return c
}

func joined(t testing.TB, workers int) cluster {
	t.Helper()
	c, addresses := listen(t, workers)
	return c.join(t, addresses)
}

func (c cluster) open(members ...int) (carriers []transport.Carrier) {
	for _, worker := range members {
		carriers = append(carriers, c[worker].Open(members))
	}
	return carriers
}

// Run puts the job on the last workers, in reverse, so that ranks and workers differ.
func (c cluster) Run(p int, program func(transport.Endpoint)) error {
	return conformance.Carriers(func(p int) []transport.Carrier {
		members := make([]int, p)
		for rank := range members {
			members[rank] = len(c) - 1 - rank
		}
		return c.open(members...)
	}).Run(p, program)
}

func TestConformance(t *testing.T) {
	for name, host := range map[string]func(int) string{"a core each": func(i int) string { return fmt.Sprint(i) }, "shared cores": func(int) string { return "" }} {
		t.Run(name, func(t *testing.T) {
			c, addresses := listen(t, 7)
			for i, n := range c {
				n.share = cores.Share{Host: host(i), CPUs: []int{0}}
			}
			conformance.TestCarrier(t, c.join(t, addresses), 1, 2, 3, 7)
		})
	}
}

func TestSixtyFourRanks(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	err := joined(t, 64).Run(64, func(ep transport.Endpoint) {
		for to := range ep.Size() {
			ep.Send(to, ep.Allocate(8), transport.Load{})
		}
		flags, heard := ep.Barrier(1<<ep.Rank()), uint64(0)
		for m, ok := ep.Poll(); ok; m, ok = ep.Poll() {
			heard |= 1 << m.From
		}
		if ^flags != 0 || ^heard != 0 {
			ep.Abort(fmt.Errorf("flags %#x and senders %#x are incomplete", flags, heard))
		}
	})
	if err != nil {
		t.Error(err)
	}
}

func TestAllocations(t *testing.T) { conformance.TestAllocations(t, joined(t, 2)) }

func Benchmark(b *testing.B) { conformance.Benchmark(b, joined(b, 64)) }

func say(ep transport.Endpoint, to int, text string) {
	ep.Send(to, append(ep.Allocate(len(text))[:0], text...), transport.Load{})
}

func TestJobsStayApart(t *testing.T) {
	c := joined(t, 3)
	first := c.open(0, 1)
	say(first[0], 1, "left over")
	first[0].Send(1, first[0].Allocate(8<<20), transport.Load{})
	say(first[0], 1, "last of the first job")
	say(c[0].Open([]int{1, 2, 0}), 0, "early")
	say(c[0].Open([]int{0, 1}), 1, "two jobs early")
	for range 3 {
		first[1].Receive()
	}
	time.AfterFunc(20*time.Millisecond, first[1].Wake)
	if m := first[1].Receive(); m.From != transport.Nobody {
		t.Errorf("the first job got %q from a later one", m.Bytes)
	}
	if m := c[1].Open([]int{1, 2, 0}).Receive(); m.From != 2 || string(m.Bytes) != "early" {
		t.Errorf("the second job got %q from rank %d", m.Bytes, m.From)
	}
	c[1].Open([]int{0, 1}) // It never reads its message.
	fourth := c.open(1, 0)
	say(fourth[1], 0, "fourth")
	if m := fourth[0].Receive(); m.From != 1 || string(m.Bytes) != "fourth" {
		t.Errorf("the fourth job got %q from rank %d", m.Bytes, m.From)
	}
}

func TestSendsProgressWhileTheSenderComputes(t *testing.T) {
	ranks := joined(t, 2).open(0, 1)
	ranks[0].Send(1, ranks[0].Allocate(32<<20), transport.Load{})
	if m := ranks[1].Receive(); len(m.Bytes) != 32<<20 {
		t.Errorf("%d bytes came", len(m.Bytes))
	}
}

func TestLostPeerIsNamed(t *testing.T) {
	c := joined(t, 4)
	_ = c[0].Close() // It has no part in the job.
	err := c.Run(3, func(ep transport.Endpoint) {
		if ep.Barrier(0); ep.Rank() == 2 {
			_ = c[1].Close()
			return
		}
		ep.Receive()
	})
	if failure, ok := errors.AsType[*transport.Failure](err); !ok || failure.Rank != 2 || !errors.Is(err, ErrLost) {
		t.Errorf("got %v, want the loss of rank 2", err)
	}
}

func TestCloseInterruptsTheRank(t *testing.T) {
	c := joined(t, 2)
	time.AfterFunc(5*time.Millisecond, func() { _ = c[0].Close() })
	defer func() {
		if cause := recover(); cause != (transport.Interrupted{}) {
			t.Errorf("the wait ended with %v", cause)
		}
	}()
	c.open(0, 1)[0].Receive()
}

func TestJoinNamesTheMissingWorker(t *testing.T) {
	c, addresses := listen(t, 2)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := c[0].Join(ctx, 0, addresses); err == nil || !strings.Contains(err.Error(), "rank 1 never connected") {
		t.Errorf("waiting for a later worker gave %v", err)
	}
	if err := c[1].Join(ctx, 1, addresses); err == nil || !strings.Contains(err.Error(), "cannot reach rank 0") {
		t.Errorf("calling an earlier worker gave %v", err)
	}
}

func TestUnreadLimits(t *testing.T) {
	for want, limited := range map[string]int{"wait to leave, the last for rank 1": 1, "wait for rank 1": 0} {
		c := joined(t, 2)
		c[limited].wire.node.Limit = 1 << 20
		err := c.Run(2, func(ep transport.Endpoint) {
			if ep.Rank() == 1 && limited == 1 {
				return
			}
			for range 400 * (1 - ep.Rank()) {
				ep.Send(1, ep.Allocate(64<<10), transport.Load{})
			}
			ep.Barrier(0)
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMalformedFrames(t *testing.T) {
	for _, h := range []header{newHeader(transport.MaxMessage+1, 0), newHeader(8, 99), newHeader(0, 2)} {
		c := joined(t, 2)
		err := c.Run(2, func(ep transport.Endpoint) {
			if ep.Rank() == 1 {
				send(c[0].wire.links[1].fd, h[:h.size()], nil)
			}
			ep.Receive()
		})
		if err == nil || !strings.Contains(err.Error(), "rank 1: it sent a malformed frame") {
			t.Errorf("header %v gave %v", h, err)
		}
	}
}
