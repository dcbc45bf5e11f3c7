package engine

import (
	"cmp"

	"github.com/gongbench/gong/models"
)

// linkTraffic counts what each link carries.
type linkTraffic struct {
	topology models.Topology
	ranks    int
	// ranksPerNode is 0 unless the links are those between the nodes of a cluster.
	ranksPerNode int
	links        map[[2]int32]volume
}

type volume struct{ messages, bytes int64 }

func newLinkTraffic(w *world) *linkTraffic {
	t := &linkTraffic{ranks: w.ranks, links: map[[2]int32]volume{}}
	if w.links != nil {
		t.topology = w.machine.Link.Topology
	}
	if 1 < w.cards.ranksPerNode && w.cards.ranksPerNode < w.ranks {
		t.ranksPerNode = w.cards.ranksPerNode
	}
	return t
}

func (t *linkTraffic) count(m *message) {
	width := max(1, t.ranksPerNode)
	for from, to := int(m.source), int(m.to); from != to; {
		next := t.topology.Next(t.ranks, from, to)
		if link := [2]int32{int32(from / width), int32(next / width)}; link[0] != link[1] {
			carried := t.links[link]
			t.links[link] = volume{carried.messages + 1, carried.bytes + m.size}
		}
		from = next
	}
}

// busiest returns the link that carried the most bytes, or nil if none carried a message.
func (t *linkTraffic) busiest() (most *Traffic) {
	for link, carried := range t.links {
		from, to := int(link[0]), int(link[1])
		if most == nil || cmp.Or(cmp.Compare(carried.bytes, most.Bytes), cmp.Compare(carried.messages, most.Messages),
			cmp.Compare(most.From, from), cmp.Compare(most.To, to)) > 0 {
			most = &Traffic{From: from, To: to, Nodes: t.ranksPerNode > 0, Messages: carried.messages,
				Bytes: carried.bytes}
		}
	}
	return most
}
