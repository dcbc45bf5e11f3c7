package broadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/transport"
)

func sequential(ep transport.Endpoint, s *share, region *kernels.Region) {
	for region.Next() {
		keys.Copy.Run(ep, keys.Pair{To: s.list, From: s.keys})
	}
}
