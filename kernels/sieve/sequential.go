package sieve

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/transport"
)

func sequential(ep transport.Endpoint, s *share, region *kernels.Region) {
	for region.Next() {
		for j := range s.batches {
			s.collect(ep, s.survivors(ep, s.candidates(ep, j), s.filters))
		}
	}
}
