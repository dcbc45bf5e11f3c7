package schedule

import (
	"fmt"
	"math/bits"
)

// AllReduce plans member me's part in reducing n values over size members.
func (p *Plan) AllReduce(algorithm Algorithm, me, size, n int) error {
	wanted := reduction{algorithm, me, size, n}
	if wanted == p.reduction && size > 0 {
		return nil
	}
	p.reset()
	switch algorithm {
	case Butterfly:
		p.butterfly(me, size, n)
	case Tree:
		p.treeUp(me, size, n)
		for bit := 1; bit < size; bit *= 2 {
			p.round(false).branch(me, size, bit, n, false)
		}
	case Direct:
		p.direct(me, size, n, true)
	default:
		return fmt.Errorf("%q is not a reduction: use %s, %s or %s", algorithm, Butterfly, Tree, Direct)
	}
	p.reduction = wanted
	return nil
}

// Reduce plans the tree's reduction with the result going to the root alone. The order does not depend on the root.
func (p *Plan) Reduce(me, size, n, root int) {
	p.reset()
	p.treeUp(me, size, n)
	if root != 0 {
		p.round(false).link(me, 0, root, n)
	}
}

func (p *Plan) butterfly(me, size, n int) {
	core := 1 << (bits.Len(uint(size)) - 1)
	if size > core {
		p.round(true).branch(me, size, core, n, true)
	}
	for bit := 1; bit < core; bit *= 2 {
		if r := p.round(true); me < core {
			r.send(me^bit, 0, n)
			r.receive(me^bit, 0, n)
		}
	}
	if size > core {
		p.round(false).branch(me, size, core, n, false)
	}
}

func (p *Plan) treeUp(me, size, n int) {
	for bit := 1 << bits.Len(uint(size-1)) / 2; bit > 0; bit /= 2 {
		p.round(true).branch(me, size, bit, n, true)
	}
}

// branch links each member below bit with the one that is bit higher: up towards member 0, or down.
func (r *Round) branch(me, size, bit, n int, up bool) {
	parent, child := me%bit, me%bit+bit
	switch {
	case child >= size:
	case up:
		r.link(me, child, parent, n)
	default:
		r.link(me, parent, child, n)
	}
}

// direct sends n values to everyone: the same n to be combined, or else each member's own block of n.
func (p *Plan) direct(me, size, n int, combine bool) {
	if size == 1 {
		return
	}
	stride := n
	if combine {
		stride = 0
	}
	r := p.round(combine)
	r.sendToAll(me, size, me, me*stride, n)
	for peer := range size {
		if peer != me {
			r.receive(peer, peer*stride, n)
		}
	}
}
