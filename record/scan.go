package record

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gongbench/gong/internal/usage"
)

// A scanner makes the first pass over a recording: it checks each call, adds it to the totals, and gives sites and
// communicators the numbers that all ranks share.
type scanner struct {
	*Recording
	known   map[location]*site
	matcher communicators
}

func (s *scanner) scan(ctx context.Context, d *decoder, r *rank) error {
	const callsBetweenChecks = 1 << 16
	*r = rank{header: d.header, communicators: s.matcher.startRank(d.ranks), fault: errUnfinished}
	r.spinning = map[*site]int64{}
	for c := d.read(); c != nil; c = d.read() {
		if r.calls%callsBetweenChecks == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if !s.check(r, c) {
			d.fail(errDamaged)
			break
		}
		if c.place != nil {
			r.sites = append(r.sites, s.site(*c.place))
		}
		r.calls++
		r.work, r.idle, r.elapsed = r.work+d.work(c), r.idle+c.idle, r.elapsed+c.gap
		if c.actions[0].kind == actFinalize {
			r.sites[c.site].calls++
			r.fault = nil
			return nil
		}
		r.elapsed += c.duration
		s.count(r, c)
	}
	if d.err != nil && !errors.Is(d.err, errCutShort) && !errors.Is(d.err, errDamaged) {
		return usage.Errorf("%s %w", d.path, d.err)
	}
	r.fault = cmp.Or(d.err, r.fault)
	return nil
}

func (s *scanner) site(at location) *site {
	if s.known[at] == nil {
		s.known[at] = &site{location: at, label: int32(len(s.sites) + 1)}
		s.sites = append(s.sites, s.known[at])
	}
	return s.known[at]
}

// check defines the call's communicators, and reports whether everything that it names exists.
func (s *scanner) check(r *rank, c *call) bool {
	for i := range c.actions {
		a := &c.actions[i]
		if a.communicator >= len(r.communicators) {
			return false
		}
		size := len(r.communicators[a.communicator].peers)
		switch {
		case a.kind == actCommunicator:
			defined, sound := s.matcher.define(a, r.header)
			if !sound {
				return false
			}
			r.communicators = append(r.communicators, defined)
		case a.kind == actCollective && a.operation == opNeighbours:
			if !soundNeighbours(a, size) {
				return false
			}
		case a.kind == actCollective && a.operation == opAlltoallv && len(a.list) != 2*size:
			return false
		case !a.void && (a.peer < 0 || a.peer >= size || a.tag < 0):
			return false
		}
	}
	return true
}

func soundNeighbours(a *action, size int) bool {
	if a.peer > len(a.list) || (len(a.list)-a.peer)%2 != 0 {
		return false
	}
	for i, number := range a.list {
		if isRank := i < a.peer || (i-a.peer)%2 == 0; isRank && number >= int64(size) {
			return false
		}
	}
	return true
}

func (s *scanner) count(r *rank, c *call) {
	at := r.sites[c.site]
	calls, time := int64(1), c.duration
	for i := range c.actions {
		switch a := &c.actions[i]; {
		case a.kind == actPolls:
			calls, time = a.count, a.polling
			r.countPolls(at, a)
		case a.void:
		case a.kind.sends():
			at.bytes += a.bytes
			s.traffic.add(r.rank, int(r.communicators[a.communicator].peers[a.peer]), a.bytes)
		case a.kind == actWildcardReceive:
			s.traffic.wildcards++
		case a.kind == actCollective:
			at.bytes += a.contribution()
		case a.kind == actOverlap:
			r.fault = errOverlap
		}
	}
	at.calls, at.time = at.calls+calls, at.time+time
	if c.unmodelled() {
		at.unmodelled += max(1, c.duration)
	}
}

// unmodelled reports whether the call keeps its measured time.
func (c *call) unmodelled() bool {
	return slices.ContainsFunc(c.actions, func(a action) bool { return a.kind == actUnmodelled })
}

// contribution returns the bytes that a rank brings to a collective.
func (a *action) contribution() (bytes int64) {
	switch a.operation {
	case opAlltoallv:
		for _, block := range a.list[:len(a.list)/2] {
			bytes += block
		}
		return bytes
	case opNeighbours:
		for i := a.peer + 1; i < len(a.list); i += 2 {
			bytes += a.list[i]
		}
		return bytes
	}
	return a.bytes
}
