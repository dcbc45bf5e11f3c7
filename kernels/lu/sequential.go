package lu

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/transport"
)

func sequentialProgram(ep transport.Endpoint, s *share, region *kernels.Region) {
	for region.Next() {
		for s.nextPanel() {
			s.factorPanel(ep)
			s.swapRows(ep)
			s.update(ep)
		}
	}
}
