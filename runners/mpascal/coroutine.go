package mpascal

import "iter"

// A coroutine runs one process until that ends or parks. A rank keeps one spare, since a new one costs more than a
// short process does.
type coroutine struct {
	process *Process
	next    func() (struct{}, bool)
	cancel  func()
	yield   func(struct{}) bool
}

func (c *coroutine) serve(yield func(struct{}) bool) {
	for c.yield = yield; ; {
		c.process.live()
		if c.process = nil; !yield(struct{}{}) {
			return
		}
	}
}

func (p *Process) resume() {
	m := p.program
	if p.coroutine == nil {
		if p.coroutine, m.spare = m.spare, nil; p.coroutine == nil {
			p.coroutine = new(coroutine)
			p.coroutine.next, p.coroutine.cancel = iter.Pull(p.coroutine.serve)
		}
		p.coroutine.process = p
	}
	if p.coroutine.next(); p.coroutine.process == nil {
		m.spare.end()
		m.spare, p.coroutine = p.coroutine, nil
	}
}

func (c *coroutine) end() {
	if c != nil {
		c.cancel()
	}
}
