// Package vote finds, with barriers alone, the rank that an error should name.
package vote

import (
	"math/bits"

	"github.com/gongbench/gong/transport"
)

// Lowest returns, on every rank, the lowest rank that is a candidate. There must be one.
func Lowest(ep transport.Endpoint, candidate bool) int {
	lowest := 0
	for bit := 1 << bits.Len(uint(ep.Size()-1)) / 2; bit > 0; bit /= 2 {
		var lacksBit uint64
		if candidate && ep.Rank()&bit == 0 {
			lacksBit = 1
		}
		if ep.Barrier(lacksBit) == 0 {
			lowest |= bit
		} else if lacksBit == 0 {
			candidate = false
		}
	}
	return lowest
}
