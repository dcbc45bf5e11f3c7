package dot

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/transport"
)

func sequential(ep transport.Endpoint, s *share, region *kernels.Region) {
	for region.Next() {
		multiply.Run(ep, s.product)
	}
}
