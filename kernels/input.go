package kernels

// Random returns output i of SplitMix64 started at the seed, so that each rank can make its own share of an input.
func Random(seed uint64, i int) uint64 {
	z := seed + (uint64(i)+1)*0x9E3779B97F4A7C15
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

// RandomKey returns input i as a 20-bit integer.
func RandomKey(seed uint64, i int) int64 { return int64(Random(seed, i) >> 44) }

// RandomReal returns input i as a real in [-0.5, 0.5).
func RandomReal(seed uint64, i int) float64 { return float64(Random(seed, i)>>11)/(1<<53) - 0.5 }
