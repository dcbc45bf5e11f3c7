package schedule

// Turn orders a rank's destinations in a superstep: the lowest turn goes first. All ranks shuffle the distances
// alike, anew for each superstep, so the orders are the rows of a Latin square that nobody has to store.
func Turn(seed uint64, superstep uint32, from, to, p int) uint64 {
	distance := uint64((to - from + p) % p)
	z := (uint64(superstep)<<32|distance)*0x9E3779B97F4A7C15 + seed
	z = (z ^ z>>32) * 0xD6E8FEB86659FD93
	return (z ^ z>>32) * 0xD6E8FEB86659FD93
}
