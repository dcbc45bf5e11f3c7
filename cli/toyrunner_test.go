package cli_test

import (
	"fmt"

	"github.com/gongbench/gong/cli"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/transport"
)

// toyMain is gong with a fifth runner, postbox, of which neither bench nor cli knows, and one kernel for it.
func toyMain() {
	runners.Register(kernels.Runner{Name: "postbox", Probe: probePostbox})
	cli.Main(kernels.Kernel{
		Name: "relay", Sizes: kernels.Sizes{Default: 100}, Steps: []kernels.Prober{&increment},
		Programs: []kernels.Program{{Runner: "postbox", Run: kernels.Bind(newRelay, relayOnPostbox)}},
	})
}

// A postbox is the whole programming model: a rank posts a list to another, and collects the next that has come.
type postbox struct{ transport.Endpoint }

func (b postbox) post(to int, list []int64) {
	transport.SendFrom(b.Endpoint, to, nil, transport.Bytes(list), transport.Load{Words: len(list)})
}

func (b postbox) collect(list []int64) {
	message := b.Receive()
	copy(transport.Bytes(list), message.Bytes)
	b.Release(message.Bytes)
}

func probePostbox(ep transport.Endpoint, s *kernels.PatternShare, region *kernels.Region) {
	b := postbox{ep}
	for region.Next() {
		for range s.Rounds {
			if s.Name == kernels.Sync {
				b.Barrier(0)
			} else {
				s.Round(func(to int) { b.post(to, s.Out) }, func(int) { b.collect(s.In) })
			}
		}
	}
}

var increment = kernels.Step[[]int64]{
	Name: "increment",
	Do: func(list []int64) (operations, bytes int) {
		for i := range list {
			list[i]++
		}
		return len(list), 8 * len(list)
	},
	Sample: func(_ kernels.Params, bytes int) func() []int64 {
		list := make([]int64, max(1, bytes/8))
		return func() []int64 { return list }
	},
}

// A relay is a list that passes down the ranks, each of which adds 1 to it.
type relay struct {
	rank int
	list []int64
}

func newRelay(params kernels.Params, rank int) relay { return relay{rank, make([]int64, params.N)} }

func (r relay) Restore() { clear(r.list) }

func (r relay) Check(kernels.Group) (kernels.Answer, error) {
	if last := r.list[len(r.list)-1]; last != int64(r.rank+1) {
		return nil, fmt.Errorf("the list ends in %d", last)
	}
	return kernels.Answer{"first": kernels.Integer(r.list[0])}, nil
}

func relayOnPostbox(ep transport.Endpoint, r relay, region *kernels.Region) {
	b := postbox{ep}
	for region.Next() {
		if r.rank > 0 {
			b.collect(r.list)
		}
		if increment.Run(b, r.list); r.rank+1 < b.Size() {
			b.post(r.rank+1, r.list)
		}
	}
}
