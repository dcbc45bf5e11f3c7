package collective

import (
	"math/bits"

	"github.com/gongbench/gong/kernels/internal/timeshare"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

// Link returns the cost in the link-delay model: the longest chain of work and messages, on an idle network.
func (o Operation) Link(machine *models.Machine) models.LinkCost {
	return (&pricing{Operation: o, machine: machine}).cost()
}

// SyncedLink is Link for a runner that ends every round with a barrier.
func (o Operation) SyncedLink(machine *models.Machine) models.LinkCost {
	return (&pricing{Operation: o, machine: machine, synced: true}).cost()
}

// A pricing is one evaluation of a link formula.
type pricing struct {
	Operation
	machine *models.Machine
	synced  bool
	// addition is the time of Combine.
	addition float64
	// loads has all ranks' load in each term.
	loads [mostTerms]timeshare.Load
}

const mostTerms = 4

// A path is a chain of work and messages from the start of the region, term by term. Term 0 is the local work.
type path struct {
	terms [mostTerms]struct{ compute, delay, overhead float64 }
	total float64
}

func (p *path) add(term int, compute, delay, overhead float64) {
	t := &p.terms[term]
	t.compute, t.delay, t.overhead = t.compute+compute, t.delay+delay, t.overhead+overhead
	p.total += compute + delay + overhead
}

// await replaces the path by a longer one.
func (p *path) await(other *path) {
	if other.total > p.total {
		*p = *other
	}
}

func (c *pricing) local(rank int) (start path) {
	start.add(0, c.machine.Compute(c.Local(rank)), 0, 0)
	return start
}

func (c *pricing) cost() models.LinkCost {
	if c.Combine != nil {
		c.addition = c.machine.Compute(*c.Combine)
	}
	longest, names := c.longest()
	var cost models.LinkCost
	for i, name := range append([]string{c.LocalName}, names...) {
		term := longest.terms[i]
		cost = append(cost, models.LinkTerm{Name: name, Compute: term.compute, Delay: term.delay, Overhead: term.overhead})
	}
	if timeshare.Applies(c.machine, c.P) {
		cost = append(cost, c.sharing(cost))
	}
	return cost
}

// longest returns the critical path, and the names of its terms after the local work.
func (c *pricing) longest() (path, []string) {
	levels := bits.Len(uint(c.P - 1))
	switch {
	case c.P == 1:
		return c.local(0), nil
	case c.Algorithm == schedule.Direct:
		return c.allToAll(), []string{c.directName()}
	case c.Algorithm == schedule.OnePhase:
		return c.onePhase(), []string{fromRoot}
	case c.Algorithm == schedule.TwoPhase:
		return c.twoPhase(), []string{scatter, passOn}
	case c.Algorithm == schedule.Hypercube:
		return c.inRounds(levels), []string{doubling}
	case c.Algorithm == schedule.Tree:
		return c.inRounds(levels, levels), []string{treeUp, treeDown}
	case bits.OnesCount(uint(c.P)) == 1:
		return c.inRounds(levels), []string{butterfly}
	}
	return c.inRounds(1, levels-1, 1), []string{foldIn, butterfly, foldOut}
}

// sharing is the wait for cores. Every rank is taken up once to start.
func (c *pricing) sharing(cost models.LinkCost) models.LinkTerm {
	p := float64(c.P)
	whole := timeshare.Load{Compute: c.local(0).total + (p-1)*c.local(c.P/2).total, Wakings: p - float64(c.machine.Cores)}
	for _, load := range c.loads {
		whole.Add(load, 1)
	}
	return timeshare.Wait(c.machine, cost.Sum(), whole)
}

// stands returns the number of ranks that stand for the first count: all of them if they are at most limit.
// Sample i is the middle one of its equal part.
func stands(count, limit, otherwise int) (samples int, rank func(i int) int) {
	if samples = count; count > limit {
		samples = otherwise
	}
	return samples, func(i int) int { return (2*i + 1) * count / (2 * samples) }
}
