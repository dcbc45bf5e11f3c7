package sort

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/transport"
)

func sequential(ep transport.Endpoint, s *share, region *kernels.Region) {
	for region.Next() {
		s.take(ep, s.keys)
	}
}
