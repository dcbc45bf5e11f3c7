// Package collective turns MPI's collective operations into messages, by the algorithms that Open MPI and MPICH use
// and by the rules with which each chooses among them. It knows nothing of time.
package collective

import (
	"fmt"

	"github.com/gongbench/gong/models"
)

// A Kind is a collective operation.
type Kind uint8

// The kinds. The comment on Call.Bytes says what each needs.
const (
	Barrier Kind = iota
	Broadcast
	Gather
	Gatherv
	Scatter
	Scatterv
	Allgather
	Allgatherv
	Alltoall
	Alltoallv
	Reduce
	Allreduce
	ReduceScatter
	ReduceScatterBlock
	Scan
	Exscan
	kinds
)

var kindNames = [kinds]string{
	"barrier", "bcast", "gather", "gatherv", "scatter", "scatterv", "allgather", "allgatherv", "alltoall", "alltoallv",
	"reduce", "allreduce", "reduce_scatter", "reduce_scatter_block", "scan", "exscan",
}

// String returns MPI's name for the operation, in lower case.
func (k Kind) String() string {
	if k >= kinds {
		return fmt.Sprintf("collective %d", k)
	}
	return kindNames[k]
}

// A Call is one rank's part in a collective operation. Its slices must not change afterwards, and may be shared.
type Call struct {
	Kind Kind
	// Members has the world rank of each rank of the communicator. Nil means the whole world.
	Members []int32
	// Rank is the caller's place in Members, and Root the root's. Rank is not needed for the whole world.
	Rank, Root int
	// Bytes is the whole vector of a broadcast, reduction or scan. It is one rank's block in the other regular
	// operations, and the caller's own block in Gatherv and Scatterv.
	Bytes int64
	// Counts has the bytes of each member's block in Allgatherv and ReduceScatter, and at the root of Scatterv.
	// In Alltoallv it has those that the caller sends to each, and ReceiveCounts those that it gets from each.
	Counts, ReceiveCounts []int64

	// segment is the size of the pieces that a tree pipelines, or 0 for one piece.
	segment int64
}

// maxBytes keeps the sum of all members' blocks within 63 bits.
const maxBytes = 1 << 42

// check refuses a call that cannot be expanded, among so many members.
func (c *Call) check(size int) error {
	needsCounts := c.Kind == Allgatherv || c.Kind == ReduceScatter || c.Kind == Alltoallv ||
		c.Kind == Scatterv && c.Rank == c.Root
	switch {
	case c.Kind >= kinds:
		return models.InputErrorf("%v is unknown", c.Kind)
	case c.Rank < 0 || c.Rank >= size || c.Root < 0 || c.Root >= size:
		return models.InputErrorf("%v has rank %d and root %d, among %d members", c.Kind, c.Rank, c.Root, size)
	case c.Bytes < 0 || c.Bytes > maxBytes:
		return models.InputErrorf("%v has %d bytes: the limit is %d", c.Kind, c.Bytes, maxBytes)
	case needsCounts && len(c.Counts) != size || c.Kind == Alltoallv && len(c.ReceiveCounts) != size:
		return models.InputErrorf("%v needs a count for each of its %d members", c.Kind, size)
	}
	for _, count := range c.Counts {
		if count < 0 || count > maxBytes {
			return models.InputErrorf("%v has a count of %d bytes: the limit is %d", c.Kind, count, maxBytes)
		}
	}
	return nil
}
