package clustertest

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"
)

// BenchmarkSlowNetwork sets both broadcasts, on 8 nodes with links of 100 Mbit/s, beside what a probe of that network
// predicts for them.
func BenchmarkSlowNetwork(b *testing.B) {
	const cell = "--runner bsp --p 8 --n 250000 --format json"
	s := site{hydra, 8, firstNodes(8)}
	s.need(b)
	limitLinks(b, "100mbit", s.nodes...)
	folder := b.TempDir()
	probe := start(b, folder, s.script("gong probe --runner bsp --out network.json"))
	probe.patience = 10 * time.Minute
	probe.succeed()

	for _, variant := range []string{"one-phase", "two-phase"} {
		b.Run(variant, func(b *testing.B) {
			var prediction struct{ Predictions []struct{ Seconds float64 } }
			predict := fmt.Sprintf("gong predict --model bsp --machine network.json --kernel broadcast --variant %s %s",
				variant, cell)
			must(b, json.Unmarshal([]byte(start(b, folder, predict).succeed()), &prediction))
			total := 0.0
			for b.Loop() {
				var run struct{ Seconds float64 }
				must(b, json.Unmarshal([]byte(s.start(b, "gong run broadcast --variant "+variant+" "+cell).succeed()),
					&run))
				total += run.Seconds
			}
			measured, predicted := total/float64(b.N), prediction.Predictions[0].Seconds
			b.ReportMetric(0, "ns/op") // it would include the launch
			b.ReportMetric(measured, "measured-s")
			b.ReportMetric(predicted, "predicted-s")
			b.ReportMetric(100*(predicted/measured-1), "error-%")
		})
	}
}
