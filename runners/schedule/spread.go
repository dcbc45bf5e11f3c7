package schedule

import "fmt"

// AllGather plans member me's part in gathering size blocks of n values, of which it starts with block me.
func (p *Plan) AllGather(algorithm Algorithm, me, size, n int) error {
	p.reset()
	switch algorithm {
	case Hypercube:
		for bit := 1; bit < size; bit *= 2 {
			p.round(false).mergeHalves(me, size, bit, n)
		}
	case Direct:
		p.direct(me, size, n, false)
	default:
		return fmt.Errorf("%q is not a multiple broadcast: use %s or %s", algorithm, Hypercube, Direct)
	}
	return nil
}

// mergeHalves exchanges the blocks of the two halves of a subcube. Where the upper half is short of members,
// those that it has serve the lower half in turn, so that no block reaches a member twice.
func (r *Round) mergeHalves(me, size, bit, n int) {
	lower := me &^ (2*bit - 1)
	upper := lower + bit
	present := min(bit, size-upper)
	switch {
	case present <= 0:
	case me < upper:
		if me+bit < size {
			r.send(me+bit, lower*n, bit*n)
		}
		r.receive(upper+(me-lower)%present, upper*n, present*n)
	default:
		for peer := me - bit; peer < upper; peer += present {
			r.send(peer, upper*n, present*n)
		}
		r.receive(me-bit, lower*n, bit*n)
	}
}

// Broadcast plans member me's part in giving the root's n values to all. In two phases, the member that is
// d places after the root passes on Share(n, size, d), to all but the root.
func (p *Plan) Broadcast(algorithm Algorithm, me, size, n, root int) error {
	p.reset()
	switch {
	case algorithm != OnePhase && algorithm != TwoPhase:
		return fmt.Errorf("%q is not a broadcast: use %s or %s", algorithm, TwoPhase, OnePhase)
	case root < 0 || root >= size:
		return fmt.Errorf("the root %d is outside 0 to %d", root, size-1)
	case size == 1:
	case algorithm == TwoPhase:
		p.twoPhase(me, size, n, root)
	case me == root:
		p.round(false).sendToAll(me, size, root, 0, n)
	default:
		p.round(false).receive(root, 0, n)
	}
	return nil
}

func (p *Plan) twoPhase(me, size, n, root int) {
	shareOf := func(member int) (offset, length int) { return Share(n, size, (member-root+size)%size) }
	myOffset, myLength := shareOf(me)
	if r := p.round(false); me == root {
		for distance := 1; distance < size; distance++ {
			offset, length := Share(n, size, distance)
			r.send((root+distance)%size, offset, length)
		}
	} else {
		r.receive(root, myOffset, myLength)
	}
	r := p.round(false)
	r.sendToAll(me, size, root, myOffset, myLength)
	for peer := 0; peer < size && me != root; peer++ {
		if offset, length := shareOf(peer); peer != me {
			r.receive(peer, offset, length)
		}
	}
}
