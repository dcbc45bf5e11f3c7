package runners_test

import (
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func TestEveryRunnerMovesThePatternsWords(t *testing.T) {
	const p, words, rounds = 5, 7, 3
	for _, name := range append(runners.Names(), "unlisted") {
		for pattern, messages := range map[string]int64{
			kernels.Sync: 0, kernels.PingPong: 2 * rounds, kernels.Stream: rounds, kernels.Exchange: 4 * rounds,
		} {
			probe := kernels.Pattern{Name: pattern, Words: words, Rounds: rounds, Distance: 2}
			seen, err := launch.Run(t.Context(), "sim", launch.Options{P: p, Count: true}, func(ep transport.Endpoint) {
				if wrong := probe.Execute(ep, runners.Named(name), 2, kernels.Budget{}).Wrong; wrong != "" {
					t.Errorf("%s on %s: %s", pattern, name, wrong)
				}
			})
			if err != nil {
				t.Fatalf("%s on %s: %v", pattern, name, err)
			}
			if got := seen.Counts.Words; got != messages*words {
				t.Errorf("%s on %s moves %d words, want %d", pattern, name, got, messages*words)
			}
			if got := probe.Messages(p); int64(got) != messages {
				t.Errorf("%s claims %d messages, want %d", pattern, got, messages)
			}
		}
	}
}

func TestALostMessageFailsAProbe(t *testing.T) {
	silent := kernels.Runner{Name: "silent",
		Probe: func(_ transport.Endpoint, _ *kernels.PatternShare, r *kernels.Region) {
			for r.Next() {
				continue
			}
		}}
	_, err := launch.Run(t.Context(), "sim", launch.Options{P: 2}, func(ep transport.Endpoint) {
		exchange := kernels.Pattern{Name: kernels.Exchange, Words: 1, Rounds: 1, Distance: 1}
		if exchange.Execute(ep, silent, 1, kernels.Budget{}).Wrong == "" {
			t.Errorf("rank %d received nothing, and passed", ep.Rank())
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
