// Package pflib holds the PFortran subroutines that several kernels call. Every rank calls them, each with its own
// team, and all teams are of one size.
package pflib

import (
	pf "github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/runners/schedule"
)

// Spread gives the x of the team's member root to the other members. Nothing is sent for an empty x.
func Spread[T any](f *pf.Process, team schedule.Team, algorithm schedule.Algorithm, x []T, root int) {
	switch {
	case team.Size == 1:
	case algorithm == schedule.TwoPhase:
		spreadInShares(f, team, x, root)
	default:
		// X@myProc = X@(ROOT(myProc))
		g := pf.Address{From: team.Rank(root)}
		if len(x) == 0 {
			g = pf.Nowhere
		} else if f.MyProc() == g.From {
			g = pf.Address{From: pf.Nowhere.From, Readers: team}
		}
		pf.FetchAt(f, x, x, g)
	}
}

// spreadInShares numbers the members by their distance from the root. Member d passes on share d.
func spreadInShares[T any](f *pf.Process, team schedule.Team, x []T, root int) {
	size := team.Size
	me := ((f.MyProc()-team.First)/team.Stride - root + size) % size
	rank := func(d int) int { return team.Rank((root + d) % size) }
	share := func(d int) []T {
		offset, length := schedule.Share(len(x), size, d)
		return x[offset:][:length]
	}

	// DO D = 1, SIZE-1: X(share D)@(RANK(D)) = X(share D)@ROOT
	pf.FetchEach(f, size-1, func(d int) (a, b []T, g pf.Address) {
		if g = pf.Nowhere; me != 0 && me != d {
			return nil, nil, g
		}
		part := share(d)
		if len(part) > 0 && me == d {
			g.From = rank(0)
		} else if len(part) > 0 {
			g.Readers = pf.Only(rank(d))
		}
		return part, part, g
	})

	// DO D = 1, SIZE-1: X(share ME-D)@myProc = X(share ME)@(RANK(ME-D)), but the root needs nothing.
	mine := share(me)
	pf.FetchEach(f, size-1, func(d int) (a, b []T, g pf.Address) {
		from, to := (me-d+size)%size, (me+d)%size
		if a, g = share(from), pf.Nowhere; me != 0 && len(a) > 0 {
			g.From = rank(from)
		}
		if to != 0 && len(mine) > 0 {
			g.Readers = pf.Only(rank(to))
		}
		return a, mine, g
	})
}

// Gather fills in the other members' blocks of all, each from its owner. Nothing is sent for empty blocks.
func Gather[T any](f *pf.Process, team schedule.Team, all []T) {
	size, n := team.Size, len(all)/team.Size
	me := (f.MyProc() - team.First) / team.Stride
	// DO D = 1, SIZE-1: ALL(:,ME-D)@myProc = ALL(:,ME)@(RANK(ME-D))
	pf.FetchEach(f, size-1, func(d int) (a, b []T, g pf.Address) {
		if n == 0 {
			return nil, nil, pf.Nowhere
		}
		from, to := (me-d+size)%size, (me+d)%size
		return all[from*n:][:n], all[me*n:][:n], pf.Address{From: team.Rank(from), Readers: pf.Only(team.Rank(to))}
	})
}
