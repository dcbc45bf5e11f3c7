package kernels

import (
	"slices"

	"github.com/gongbench/gong/transport"
)

// A Group lets a check pool the ranks' results without any runner. Every rank must make the same calls, so a
// check communicates first and returns its verdict afterwards.
type Group struct{ ep transport.Endpoint }

// NewGroup returns the group of the endpoint's ranks. No runner may be using the endpoint.
func NewGroup(ep transport.Endpoint) Group { return Group{ep} }

// Rank returns this rank's number.
func (g Group) Rank() int { return g.ep.Rank() }

// Size returns the number of ranks.
func (g Group) Size() int { return g.ep.Size() }

// A Number is a value that a Group can pool.
type Number interface{ ~int64 | ~uint64 | ~float64 }

// Gather returns every rank's values on rank 0, and nil elsewhere.
func Gather[T Number](g Group, values []T) [][]T {
	defer g.ep.Barrier(0)
	if g.Rank() != 0 {
		send(g, 0, values)
		return nil
	}
	parts := make([][]T, g.Size())
	parts[0] = values
	for range g.Size() - 1 {
		from, part := receive[T](g)
		parts[from] = part
	}
	return parts
}

// Spread returns rank 0's values on every rank.
func Spread[T Number](g Group, values []T) []T {
	defer g.ep.Barrier(0)
	if g.Rank() != 0 {
		_, values = receive[T](g)
		return values
	}
	for to := 1; to < g.Size(); to++ {
		send(g, to, values)
	}
	return values
}

// Sum returns, on every rank, the ranks' values added element by element in rank order.
func Sum[T Number](g Group, values []T) []T {
	sums := make([]T, len(values))
	for _, part := range Gather(g, values) {
		for i, value := range part {
			sums[i] += value
		}
	}
	return Spread(g, sums)
}

func send[T Number](g Group, to int, values []T) {
	buffer := g.ep.Allocate(8 * len(values))
	copy(buffer, transport.Bytes(values))
	g.ep.Send(to, buffer, transport.Load{Kind: transport.Bookkeeping})
}

func receive[T Number](g Group) (from int, values []T) {
	message := g.ep.Receive()
	defer g.ep.Release(message.Bytes)
	return message.From, slices.Clone(transport.Values[T](message.Bytes))
}
