package models

// DefaultEager is LogGOPSim's eager limit, in bytes.
const DefaultEager = 65535

// LogGP is the parameters of the LogGP model, with the two that LogGOPSim adds.
type LogGP struct {
	Latency    float64 `json:"latency"`
	Overhead   float64 `json:"overhead"`
	Gap        float64 `json:"gap"`
	GapPerByte float64 `json:"gap_per_byte"`
	// OverheadPerByte is the processor's time for each byte after the first (O).
	OverheadPerByte float64 `json:"overhead_per_byte,omitempty"`
	// Eager is the bytes in the largest send that is done before it is matched (S); 0 means DefaultEager.
	Eager int64 `json:"eager,omitempty"`
	// LatencyByBytes, if set, replaces Latency.
	LatencyByBytes *Curve `json:"latency_by_bytes,omitempty"`

	// RanksPerNode consecutive ranks share a node, whose card takes GapPerByte for each byte that leaves or enters.
	// Node prices the messages within a node; if it is nil, these parameters do.
	RanksPerNode int    `json:"ranks_per_node,omitempty"`
	Node         *LogGP `json:"node,omitempty"`
}

// LatencyAt returns L for a message of so many bytes.
func (g *LogGP) LatencyAt(bytes float64) float64 {
	if g.LatencyByBytes != nil && len(*g.LatencyByBytes) > 0 {
		return g.LatencyByBytes.At(bytes)
	}
	return g.Latency
}

// Between returns the parameters that price a message between two ranks.
func (g *LogGP) Between(from, to int) *LogGP {
	if g.Node != nil && SameNode(g.RanksPerNode, from, to) {
		return g.Node
	}
	return g
}

// Message returns the time from the start of a lone send to the end of its receive: 2o + L + (s − 1)·max(G, O).
func (g *LogGP) Message(from, to int, bytes float64) float64 {
	g = g.Between(from, to)
	return 2*g.Overhead + g.LatencyAt(bytes) + max(0, bytes-1)*max(g.GapPerByte, g.OverheadPerByte)
}

// BarrierTime returns the time of a barrier on p ranks: ⌈log₂ p⌉ rounds of max(2o + L, g).
func (g *LogGP) BarrierTime(p int) (time float64) {
	for distance := 1; distance < p; distance *= 2 {
		time += max(g.Message(0, distance, 1), g.Between(0, distance).Gap)
	}
	return time
}
