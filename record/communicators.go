package record

import (
	"fmt"
	"slices"
)

// A communicator is one rank's view of an MPI communicator.
type communicator struct {
	// id is the same on all of its members.
	id int
	// peers has the world rank of each rank that a message can name: the members, or else the remote group.
	peers []int32
}

// communicators matches the ranks' definitions. All members of a communicator take part in making it, so the k-th one
// with a given membership is the same on each of them.
type communicators struct {
	groups map[string][]int32
	ids    map[occurrence]int
	// seen counts each membership on the rank that is being read.
	seen map[string]int
}

type occurrence struct {
	membership string
	index      int
}

// startRank returns the rank's list of communicators, which starts with MPI_COMM_WORLD.
func (c *communicators) startRank(ranks int) []communicator {
	if c.groups == nil {
		c.groups, c.ids = map[string][]int32{}, map[occurrence]int{}
	}
	c.seen = map[string]int{}
	_, world := c.group([]int64{int64(ranks), 0, 1}, ranks)
	return []communicator{{peers: world}}
}

// define reports false if the members are not distinct ranks of the recording, with this rank among them.
func (c *communicators) define(a *action, h header) (communicator, bool) {
	membership, peers := c.group(a.list, h.ranks)
	if !slices.Contains(peers, int32(h.rank)) {
		return communicator{}, false
	}
	if len(a.remote) > 0 {
		var remote string
		remote, peers = c.group(a.remote, h.ranks)
		membership = min(membership, remote) + max(membership, remote)
	}
	key := occurrence{membership, c.seen[membership]}
	c.seen[membership]++
	if c.ids[key] == 0 {
		c.ids[key] = len(c.ids) + 1
	}
	return communicator{c.ids[key], peers}, peers != nil
}

// group spells runs out once, for all ranks to share.
func (c *communicators) group(runs []int64, ranks int) (key string, members []int32) {
	key = fmt.Sprint(runs)
	if members, known := c.groups[key]; known {
		return key, members
	}
	for run := range slices.Chunk(runs, 3) {
		for i := range run[0] {
			member := run[1] + i*run[2]
			if member < 0 || member >= int64(ranks) {
				return key, nil
			}
			members = append(members, int32(member))
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(members)))) < len(members) {
		return key, nil
	}
	c.groups[key] = members
	return key, members
}
