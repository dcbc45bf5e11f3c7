package runners

import (
	_ "embed" // For the Kap²l source.

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/kapl"
	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport"
)

// NG is the ng runner.
var NG = kernels.Runner{Name: "ng", Interprets: true, Probe: probeNG}

var (
	//go:embed relay.kap
	relaySource []byte
	//go:embed stream.kap
	streamSource []byte
)

func probeNG(ep transport.Endpoint, s *kernels.PatternShare, region *kernels.Region) {
	if s.Name == kernels.Sync {
		// The NG-machine has no barrier of its own.
		for region.Next() {
			for range s.Rounds {
				ep.Barrier(0)
			}
		}
		return
	}
	own := func(call *ng.Call) ng.Value { return ng.BlockValue(call, s.Out) }
	program := kapl.Program{Name: "relay.kap", Source: relaySource, Primitives: []ng.Primitive{
		kapl.Length,
		kapl.Quick("Own", ng.Block, own, ng.Int),
		kapl.Quick("From", ng.Int, func(call *ng.Call) ng.Value { return ng.IntValue(sender(s, call.Int(0))) }, ng.Int),
		kapl.Step("Keep", ng.Block, func(call *ng.Call) ng.Value {
			copy(s.In, ng.Items[int64](call, 0))
			return own(call)
		}, ng.Block),
	}}
	turns := s.Rounds
	switch s.Name {
	case kernels.PingPong:
		turns *= 2
	case kernels.Stream:
		program.Name, program.Source = "stream.kap", streamSource
	}
	program.Inputs = []ng.Input{kapl.Number("turns", turns), kapl.Number("distance", s.Distance)}
	program.Run(ep, region)
}

// sender returns the rank whose block this one fetches in a turn, from 1, or -1 if it fetches none.
func sender(s *kernels.PatternShare, turn int) int {
	if s.Name == kernels.Exchange || s.Rank == turn%2*s.Distance {
		return s.Partner(s.Rank)
	}
	return -1
}
