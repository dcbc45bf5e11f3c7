package models

// BSP is the communication parameters of the BSP model, as times: flop units are derived with the machine's rate.
type BSP struct {
	// G is the time for a word that travels in a put of its own, as bspbench measures it.
	G float64 `json:"g"`
	// L is the time for a sync.
	L float64 `json:"l"`
	// Block gives the time for a word by the words in its request. Where it is empty, G serves for all sizes.
	Block Curve `json:"block,omitempty"`

	// RanksPerNode consecutive ranks share a node. Node prices the words that stay within one, and the sync of a run
	// that fits in one; if it is nil, these parameters do.
	RanksPerNode int  `json:"ranks_per_node,omitempty"`
	Node         *BSP `json:"node,omitempty"`
	// Card is a word's time in the network card that a node's ranks share; 0 means that they never wait for it.
	Card float64 `json:"card,omitempty"`
}

// On returns the parameters of a run on p ranks: a node's own, if the run fits in one.
func (b *BSP) On(p int) *BSP {
	if b.Node != nil && p <= b.RanksPerNode {
		return b.Node
	}
	return b
}

// Transfer returns h·g for so many words in so many requests, with g at the requests' mean size.
func (b *BSP) Transfer(words, requests float64) float64 {
	if len(b.Block) > 0 && words > 0 && requests > 0 {
		return words * b.Block.At(words/requests)
	}
	return words * b.G
}

// BSPValues is a BSP machine as the literature gives it: r in Mflop/s, with g and l in flops.
type BSPValues struct {
	R float64 `json:"r"`
	G float64 `json:"g"`
	L float64 `json:"l"`
}

// A Superstep is the cost of one superstep, or the total of several alike: a term of a BSP formula.
type Superstep struct {
	Name string `json:"name,omitempty"`
	// Work is what the busiest rank computes, by step.
	Work []Work `json:"work,omitempty"`
	// H is the most words that any rank sends or receives, and Requests the puts, gets and sends that carry them.
	H        float64 `json:"h"`
	Requests float64 `json:"requests"`
	// Syncs is 0 for the computation that follows the last sync.
	Syncs float64 `json:"s"`
}

// W returns the superstep's operations.
func (s Superstep) W() float64 {
	var w float64
	for _, work := range s.Work {
		if !work.Overhead {
			w += work.Operations
		}
	}
	return w
}

// A BSPCost is a program's cost in the BSP model, term by term, from a formula or from counting.
type BSPCost []Superstep

// Totals returns the W, H and S of W + H·g + S·l.
func (c BSPCost) Totals() (w, h, s float64) {
	for _, term := range c {
		w, h, s = w+term.W(), h+term.H, s+term.Syncs
	}
	return w, h, s
}

// SharedTransfer returns the time of an h-relation on p ranks, from what the busiest rank's words cost at g and what
// all the words sent do. Where ranks share cores, g was measured with all of them taking turns, so a rank that
// communicates alone is quicker by the number that share a core.
func (m *Machine) SharedTransfer(p int, busiest, total float64) float64 {
	return max(busiest/m.Sharing(p), min(busiest, total/float64(p)))
}
