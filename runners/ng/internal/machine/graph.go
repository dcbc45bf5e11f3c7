package machine

import (
	"slices"

	"github.com/gongbench/gong/runners/ng/internal/syntax"
)

// A ref is a node's index in its process's graph. A graph holds no Go pointers, so it crosses a network as it is.
type ref int32

// Every graph starts with the same nodes.
const (
	null ref = iota
	falseRef
	trueRef
	eodRef
	firstFree
)

var commonNodes = [firstFree]node{falseRef: {kind: boolNode}, trueRef: {kind: boolNode, x: 1}, eodRef: {kind: eodNode}}

type kind int32

// The kinds of node. A scalar serves both as an element and as the constant stream of that element.
const (
	intNode   kind = iota // x, y: the bits
	realNode              // x, y: the bits
	boolNode              // x: 0 or 1
	blockNode             // x: index in boxes
	eodNode               //
	faultNode             // x: index in boxes
	consNode              // x: element; y: rest
	tableNode             // a local family; x: list of members; y: rows; z: columns
	groupNode             // a family of processes; x: first identity; y: rows; z: columns
	holeNode              // under evaluation
	inputNode             // x: index in inputs
	argsNode              // further arguments of an application, laid out in the same way
	applyNode             // and on: function kind-applyNode of x, y, z; past three arguments, z is an argsNode

	lastScalar    = faultNode
	lastEvaluated = groupNode
)

// A node has no more than four fields, so that Go keeps it in registers.
type node struct {
	x, y, z ref
	kind    kind
}

func (n *node) bits() uint64 { return uint64(uint32(n.x)) | uint64(n.y)<<32 }

// A graph is what one process owns.
type graph struct {
	nodes  []node
	boxes  []*box
	inputs []input
	// boxedBytes is the memory of the blocks taken on since the last collection.
	boxedBytes int
}

func (g *graph) add(n node) ref {
	g.nodes = append(g.nodes, n)
	return ref(len(g.nodes) - 1)
}

func number(k kind, bits uint64) node { return node{kind: k, x: ref(bits), y: ref(bits >> 32)} }

func (g *graph) integer(i int64) ref { return g.add(number(intNode, uint64(i))) }

func (g *graph) intAt(r ref) int64 { return int64(g.nodes[r].bits()) }

func (g *graph) cons(element, rest ref) ref { return g.add(node{kind: consNode, x: element, y: rest}) }

func (g *graph) fault(pos syntax.Pos, message string) ref {
	return g.addValue(faultValue(pos, message))
}

func (g *graph) addValue(v Value) ref {
	if v.box == nil {
		return g.add(number(v.kind, v.bits))
	}
	if v.box.parent != nil {
		g.boxedBytes += len(v.box.bytes)
	}
	g.boxes = append(g.boxes, v.box.retain())
	return g.add(node{kind: v.kind, x: ref(len(g.boxes) - 1)})
}

// value returns a scalar, without counting a use of its box.
func (g *graph) value(r ref) Value {
	n := &g.nodes[r]
	if n.kind == blockNode || n.kind == faultNode {
		return Value{kind: n.kind, box: g.boxes[n.x]}
	}
	return Value{kind: n.kind, bits: n.bits()}
}

// apply3 suspends a function of at most three arguments; the unused ones are null.
func (g *graph) apply3(function int32, x, y, z ref) ref {
	return g.add(node{x, y, z, applyNode + kind(function)})
}

func (g *graph) apply(function int32, args []ref) ref {
	last := max(0, len(args)-2) &^ 1
	var fields [3]ref
	copy(fields[:], args[last:])
	for ; last > 0; last -= 2 {
		fields = [3]ref{args[last-2], args[last-1], g.add(node{fields[0], fields[1], fields[2], argsNode})}
	}
	return g.apply3(function, fields[0], fields[1], fields[2])
}

// split returns the first element and the rest of an evaluated stream.
func (g *graph) split(r ref) (element, rest ref) { return g.nodes[r].split(r) }

func (n *node) split(self ref) (element, rest ref) {
	if n.kind == consNode {
		return n.x, n.y
	}
	return self, self
}

func (g *graph) suspended(r ref) bool { return g.nodes[r].kind > lastEvaluated }

// head returns Hd(r) without evaluating anything; function does so later, if need be.
func (g *graph) head(r ref, function int32) ref {
	if g.suspended(r) {
		return g.apply3(function, r, null, null)
	}
	element, _ := g.split(r)
	return element
}

// tail is to Tl as head is to Hd.
func (g *graph) tail(r ref, function int32) ref {
	if g.suspended(r) {
		return g.apply3(function, r, null, null)
	}
	_, rest := g.split(r)
	return rest
}

// empty gives up the graph's contents, and keeps its memory.
func (m *Machine) empty(g *graph) {
	for _, b := range g.boxes {
		m.release(b)
	}
	*g = graph{nodes: g.nodes[:0], boxes: g.boxes[:0], inputs: g.inputs[:0]}
}

// assign makes g a copy of another graph.
func (m *Machine) assign(g, from *graph) {
	m.empty(g)
	g.nodes = append(slices.Grow(g.nodes, len(from.nodes)+spareNodes), from.nodes...)
	g.inputs = append(g.inputs, from.inputs...)
	for _, b := range from.boxes {
		g.boxes = append(g.boxes, b.retain())
	}
}
