package lu

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/transport"
)

func sequentialProgram(ep transport.Endpoint, s *share, region *kernels.Region) {
	for region.Next() {
		s.factor(ep)
	}
}

// factor does all the stages on a rank that has the whole matrix.
func (s *share) factor(meter transport.Meter) {
	for s.nextPanel() {
		s.factorPanel(meter)
		s.catchUp(meter)
		s.swapRows(meter)
		s.update(meter)
	}
}
