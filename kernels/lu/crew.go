package lu

import (
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

// A path is the longest chain of computation and messages that leads to some point in a rank's program.
type path = models.LinkTerm

func longer(a, b path) path {
	if b.Total() > a.Total() {
		return b
	}
	return a
}

func extend(a, b path, times float64) path {
	a.Compute += times * b.Compute
	a.Delay += times * b.Delay
	a.Overhead += times * b.Overhead
	return a
}

// blend returns the path that lies a fraction of the way from a to b.
func blend(a, b path, fraction float64) path { return extend(a, extend(b, a, -1), fraction) }

// A crew stands for a row or column of the grid in the link formula. It follows only the members that can lie on the
// critical path: the root, those next to it, and those that a topology is likely to put farthest from it.
type crew struct {
	link            *models.Link
	p               int
	team            schedule.Team
	root            int
	members, former []member
}

type member struct {
	// places counts from the root.
	places, rank int
	path, next   path
}

// enrol starts the crew afresh. The root is its first member and the one after the root its second.
func (c *crew) enrol(team schedule.Team, root int) {
	c.team, c.root, c.members = team, root, c.members[:0]
	for _, index := range [...]int{root, root + 1, root + 2, root + team.Size/2, root + team.Size - 1, team.Size - 1 - root, 0, team.Size - 1} {
		places := (index + team.Size - root) % team.Size
		if !slices.ContainsFunc(c.members, func(m member) bool { return m.places == places }) {
			c.members = append(c.members, member{places: places, rank: team.Rank(index % team.Size)})
		}
	}
}

// succeed is enrol for the next stage, whose root is one place on. Each member takes over the lead or the lag of the
// former member that is nearest to it.
func (c *crew) succeed(team schedule.Team, root int) {
	longest := c.longest()
	c.former = append(c.former[:0], c.members...)
	c.enrol(team, root)
	for i, m := range c.members {
		nearest, places := team.Size, (m.places+1)%team.Size
		for _, former := range c.former {
			if gap := max(former.places-places, places-former.places); gap < nearest {
				nearest, c.members[i].path = gap, extend(former.path, longest, -1)
			}
		}
	}
}

// moveTo hands the members' paths to their counterparts in another team.
func (c *crew) moveTo(team schedule.Team) {
	c.team = team
	for i, m := range c.members {
		c.members[i].rank = team.Rank((c.root + m.places) % team.Size)
	}
}

// second returns the path of the member after the root, which is the root itself in a crew of one.
func (c *crew) second() path { return c.members[1%len(c.members)].path }

func (c *crew) longest() (longest path) {
	for i, m := range c.members {
		if i == 0 || m.path.Total() > longest.Total() {
			longest = m.path
		}
	}
	return longest
}

func (c *crew) extendAll(by path) {
	for i := range c.members {
		c.members[i].path = extend(c.members[i].path, by, 1)
	}
}

// busy returns the path of a rank that spends so long on sending and receiving.
func (c *crew) busy(sending, receiving float64) path {
	if c.link.Lumped {
		return path{Delay: sending, Overhead: receiving}
	}
	return path{Overhead: sending + receiving}
}

// communicate takes the crew through one round. A member is through when it has had the time to send and receive
// all its messages, and to receive the last to arrive, and to receive all of them after the first has arrived.
func (c *crew) communicate(round phase, words int) {
	for i := range c.members {
		to := &c.members[i]
		sent, received := round(words, c.team.Size, to.places)
		all := c.busy(0, received.requests*c.passage(*to, c.members[(i+1)%len(c.members)], received).Receive)
		to.next = extend(extend(to.path, all, 1), c.sending(*to, sent, sent.requests), 1)
		first, heard := path{}, false
		for _, from := range c.members {
			if theirs, _ := round(words, c.team.Size, from.places); from.places != to.places && theirs.requests > 0 && received.requests > 0 {
				passage := c.passage(from, *to, theirs)
				turn := min(theirs.requests, float64((to.places-from.places+c.team.Size)%c.team.Size))
				arrival := extend(from.path, c.sending(from, theirs, turn), 1)
				arrival.Delay += passage.Delay
				to.next = longer(to.next, extend(arrival, c.busy(0, passage.Receive), 1))
				if !heard || arrival.Total() < first.Total() {
					first, heard = arrival, true
				}
			}
		}
		if heard {
			to.next = longer(to.next, extend(first, all, 1))
		}
	}
	for i := range c.members {
		c.members[i].path = c.members[i].next
	}
}

// repeat takes the crew through so many rounds. After the first few, each pair of rounds adds as much as the last did.
func (c *crew) repeat(round phase, words, times int) {
	var before path
	for done := 0; done < times; done++ {
		left := times - done
		if done >= 3 && left%2 == 0 {
			c.extendAll(extend(path{}, extend(c.longest(), before, -1), float64(left/2)))
			return
		}
		if left%2 == 0 {
			before = c.longest()
		}
		c.communicate(round, words)
	}
}

// trade takes the crew through the expected trades between the root and the members after it.
func (c *crew) trade(t trading) {
	if t.peers == 0 {
		return
	}
	root, many := &c.members[0], max(1, t.peers)
	var mean, latest path
	var weights float64
	for i := range c.members[1:] {
		m := &c.members[1+i]
		if float64(m.places) > t.holders {
			continue
		}
		passage := c.passage(*root, *m, relation{t.words, 1})
		crossing := c.busy(passage.Send, passage.Receive)
		crossing.Delay += passage.Delay
		through := longer(extend(root.path, c.busy(passage.Send, passage.Receive), many), extend(m.path, crossing, 1))
		if weights == 0 {
			latest = through
		}
		weight := c.standsFor(*m, int(t.holders))
		mean, latest, weights = extend(mean, through, weight), longer(latest, through), weights+weight
		m.path = blend(m.path, longer(extend(m.path, c.busy(passage.Send, passage.Receive), 1), extend(root.path, crossing, 1)), t.peers/t.holders)
	}
	// The last of many peers is that much nearer to the latest of all.
	through := blend(extend(path{}, mean, 1/weights), latest, (many-1)/(many+1))
	root.path = blend(root.path, through, min(1, t.peers))
}

// standsFor returns how many of the places from 1 to last are nearer to this member than to any other.
func (c *crew) standsFor(m member, last int) float64 {
	low, high := 0.5, float64(last)+0.5
	for _, other := range c.members[1:] {
		if middle := float64(m.places+other.places) / 2; other.places < m.places {
			low = max(low, middle)
		} else if other.places > m.places && other.places <= last {
			high = min(high, middle)
		}
	}
	return high - low
}

// passage prices one of a relation's messages.
func (c *crew) passage(from, to member, r relation) models.Passage {
	return c.link.Message(c.p, from.rank, to.rank, r.words/max(1, r.requests))
}

// sending is the time for the first so many of a member's messages, at their mean over the crew.
func (c *crew) sending(from member, sent relation, messages float64) path {
	var sum float64
	for _, to := range c.members {
		if to.places != from.places && messages > 0 {
			sum += c.passage(from, to, sent).Send
		}
	}
	return c.busy(messages*sum/float64(max(1, len(c.members)-1)), 0)
}
