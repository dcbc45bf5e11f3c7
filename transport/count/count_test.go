package count_test

import (
	"encoding/json"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/count"
	"github.com/gongbench/gong/transport/goroutine"
)

// counted runs a program on goroutines, and passes each rank's part through JSON.
func counted(t *testing.T, p int, topology models.Topology, program func(transport.Endpoint)) models.Counts {
	t.Helper()
	parts := make([]count.Part, p)
	var ranks sync.WaitGroup
	for rank, carrier := range goroutine.New(p) {
		ranks.Go(func() {
			ep := count.Wrap(carrier, topology)
			program(ep)
			encoded, err := json.Marshal(ep.Part())
			if err == nil {
				err = json.Unmarshal(encoded, &parts[rank])
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	ranks.Wait()
	return count.Merge(parts)
}

func send(ep transport.Endpoint, to int, load transport.Load) {
	ep.Send(to, ep.Allocate(8*load.Words), load)
}

func deliver(ep transport.Endpoint) {
	ep.Barrier(0)
	for _, ok := ep.Poll(); ok; _, ok = ep.Poll() {
	}
}

func TestHIsTheMostSentOrReceived(t *testing.T) {
	got := counted(t, 4, models.Line, func(ep transport.Endpoint) {
		ep.Mark("gather")
		ep.Charge(models.Work{Step: "add", Operations: float64(10 * ep.Rank()), Bytes: 64})
		send(ep, 0, transport.Load{Words: 5, Requests: 2})
		send(ep, 1, transport.Load{Kind: transport.Signal, Words: 100})
		deliver(ep)
		if ep.Rank() == 3 {
			send(ep, 0, transport.Load{Words: 1})
			send(ep, 2, transport.Load{Words: 1})
		}
		deliver(ep)
		ep.Charge(models.Work{Step: "add", Operations: 15, Bytes: 96})
	})
	want := models.Counts{
		Messages: 5, Words: 17, Hops: 1 + 2 + 3 + 3 + 1, Chain: 1, OneWay: 5 + 4 + 7,
		Supersteps: models.BSPCost{
			{Name: "gather", Work: []models.Work{{Step: "add", Operations: 30, Bytes: 64}}, H: 15, Requests: 6, Syncs: 1},
			{H: 2, Requests: 2, Syncs: 1},
			{Work: []models.Work{{Step: "add", Operations: 15, Bytes: 96}}},
		},
		Work:  []models.Work{{Step: "add", Operations: 120, Bytes: 80}},
		Sizes: []models.Point{{X: 1, Y: 2}, {X: 5, Y: 3}},
	}
	near := cmp.Comparer(func(a, b float64) bool { return max(a-b, b-a) < 1e-9 })
	if diff := cmp.Diff(want, got, near); diff != "" {
		t.Error(diff)
	}
}

func TestFetchedWordsBelongToTheRequest(t *testing.T) {
	got := counted(t, 3, "", func(ep transport.Endpoint) {
		if ep.Rank() > 0 {
			send(ep, 0, transport.Load{Kind: transport.Signal, Fetch: 7})
			ep.Barrier(0)
			if m := ep.Receive(); len(m.Bytes) != 56 {
				t.Errorf("the reply has %d bytes, want 56", len(m.Bytes))
			}
			return
		}
		ep.Barrier(0)
		for range 2 {
			send(ep, ep.Receive().From, transport.Load{Kind: transport.Reply, Words: 7})
		}
	})
	if diff := cmp.Diff(models.BSPCost{{H: 14, Requests: 2, Syncs: 1}}, got.Supersteps); diff != "" {
		t.Error(diff)
	}
	if got.Messages != 2 || got.Words != 14 {
		t.Errorf("got %d messages of %d words, want 2 of 14", got.Messages, got.Words)
	}
}

func TestOnlyTheLastRegionCounts(t *testing.T) {
	got := counted(t, 2, "", func(ep transport.Endpoint) {
		for range 3 {
			send(ep, 1-ep.Rank(), transport.Load{Words: 1000})
			ep.Barrier(0)
			ep.Mark(transport.RegionStart)
			send(ep, 1-ep.Rank(), transport.Load{Words: 1})
			deliver(ep)
			ep.Mark(transport.RegionStop)
			send(ep, 1-ep.Rank(), transport.Load{Words: 10})
			ep.Mark(transport.RegionStop)
			ep.Charge(models.Work{Step: "check", Operations: 1000})
			deliver(ep)
		}
	})
	if w, h, s := got.Supersteps.Totals(); w != 0 || h != 11 || s != 1 || got.Words != 22 {
		t.Errorf("got w, h, s = %v, %v, %v and %d words, want 0, 11, 1 and 22", w, h, s, got.Words)
	}
}
