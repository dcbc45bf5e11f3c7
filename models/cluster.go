package models

// SameNode reports whether two ranks share a node, when each node has so many consecutive ranks. With 0 ranks per
// node the machine is no cluster, and none do.
func SameNode(ranksPerNode, a, b int) bool {
	return ranksPerNode > 0 && a/ranksPerNode == b/ranksPerNode
}

// RanksPerNode returns the ranks on each node under a model ("link" or empty, "bsp" or "loggp"), or 0.
func (m *Machine) RanksPerNode(model string) int {
	switch {
	case model == "bsp" && m.BSP != nil:
		return m.BSP.RanksPerNode
	case model == "loggp" && m.LogGP != nil:
		return m.LogGP.RanksPerNode
	case (model == "link" || model == "") && m.Link != nil:
		return m.Link.RanksPerNode
	}
	return 0
}
