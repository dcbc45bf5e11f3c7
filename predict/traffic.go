package predict

import (
	"slices"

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

// ChargeEviction adds to the machine's messages what a program's steps cost them by filling the caches. A message is
// charged in full if a working set as large as the probe's can have been swept since the last, and otherwise in part.
func ChargeEviction(m *models.Machine, counts *models.Counts, probed models.Eviction) {
	if probed.Extra == 0 || probed.Sweep == 0 || counts.Messages == 0 {
		return
	}
	var share float64
	for _, work := range counts.Work {
		sweeps := m.Compute(work) / probed.Sweep / float64(counts.Messages)
		share = max(share, min(1, work.Bytes/models.EvictingBytes, sweeps))
	}
	for link := m.Link; link != nil; link = link.Node {
		link.Send, link.Receive = raised(link.Send, share*probed.Extra/2), raised(link.Receive, share*probed.Extra/2)
	}
}

func raised(curve models.Curve, by float64) models.Curve {
	curve = slices.Clone(curve)
	for i := range curve {
		curve[i].Fixed += by
	}
	return curve
}
