package predict

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// MostRounds is the most messages in a row that are probed. More cost the same each.
const MostRounds = 8

// TrafficOf says which probe a program's messages resemble, on p ranks that may share cores. It goes by counts, never
// by times.
func TrafficOf(counts *models.Counts, p int, sharedCores bool) models.Traffic {
	t := models.Traffic{Pattern: kernels.PingPong, Rounds: max(1, min(MostRounds, int(counts.Messages)/p))}
	switch {
	case sharedCores:
		// All ranks then crowd the caches.
		t.Pattern = kernels.Exchange
	case 4*counts.OneWay > counts.Words:
		t.Pattern = kernels.Stream
	case 4*counts.Messages >= 3*int64(p*counts.Chain):
		t.Pattern = kernels.Exchange
	}
	return t
}
