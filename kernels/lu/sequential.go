package lu

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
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

func sequentialWork(params kernels.Params) []models.Work {
	n := float64(params.N)
	return []models.Work{updateStep.Work(n*(n-1)*(4*n+1)/6, 8*n*n)}
}
