package machine

// An input is what an INPUT node stands for: another process's stream, from element next on.
type input struct {
	producer address
	// claim is the identity under which the producer keeps values for this node.
	claim, next int64
	state       inputState
	// origin is, in a copy, the index of the original.
	origin ref
}

type inputState int32

const (
	closed inputState = iota
	// An unclaimed input is a family's member that has not been asked yet.
	unclaimed
	// The producer of a claimed input will hear of it from the process that made the copy.
	claimed
	// The producer of a requested input has heard of it from this process.
	requested
)

func (g *graph) addInput(in input) ref {
	g.inputs = append(g.inputs, in)
	return g.add(node{kind: inputNode, x: ref(len(g.inputs) - 1)})
}

// await is EVAL on a node that reduction cannot evaluate. It reports whether the node has its value already.
func (m *Machine) await(p *process) bool {
	n := p.nodes[p.awaited]
	if n.kind == holeNode {
		m.fail(p, "black hole: an element is needed to compute itself")
		return false
	}
	in := &p.inputs[n.x]
	if in.producer.id == p.id && in.next == p.produced() {
		m.fail(p, "black hole: it needs its own element %d to compute that element", in.next)
		return false
	}
	if m.gated {
		return false
	}
	request := notice{requestNotice, in.producer.id, address{p.id, m.rank}, in.claim, in.next}
	if in.state == unclaimed {
		request.kind = subscribeNotice
	}
	in.state, p.phase = requested, awaiting
	m.signal(in.producer.rank, request)
	return p.phase == reducing
}

// accept turns the INPUT node that a process waits for into the values of a reply, followed by a new INPUT node.
// If the reply is final, its last value is the constant rest of the stream.
func (m *Machine) accept(id int64, values []Value, final bool) {
	p := m.processes[id]
	if p == nil || p.phase != awaiting {
		return
	}
	target := p.awaited
	in := &p.inputs[p.nodes[target].x]
	in.next += int64(len(values))
	var rest ref
	if last := len(values) - 1; final {
		in.state, rest, values = closed, p.addValue(values[last]), values[:last]
	} else {
		rest = p.add(p.nodes[target])
	}
	for i := len(values) - 1; i >= 0; i-- {
		rest = p.cons(p.addValue(values[i]), rest)
	}
	p.nodes[target], p.phase, p.awaited = p.nodes[rest], reducing, null
	m.fuel -= protocolCost + len(values)
	// Each value has cost its producer some nodes too.
	p.made += protocolCost * int64(len(values))
	if p.id == rootID && p.nodes[target].kind == faultNode {
		// The root evaluates only what it needs. It would otherwise wait for every other operand that fails as slowly.
		m.halt(p.value(target).box.fault)
	}
	if p != m.current {
		m.schedule(p)
	}
}

// closeInputs releases the claims of a process's open inputs.
func (m *Machine) closeInputs(p *process) {
	for _, in := range p.inputs {
		switch in.state {
		case claimed:
			m.signal(in.producer.rank, notice{kind: releaseNotice, process: in.producer.id, claim: in.claim})
		case requested:
			m.signal(in.producer.rank, notice{kind: cancelNotice, process: in.producer.id, claim: in.claim})
		}
	}
}
