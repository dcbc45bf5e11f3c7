package goal

import (
	"fmt"
	"io"
	"math"
	"strconv"
)

// Read reads GOAL text as a stream. Its errors name the line.
func Read(r io.Reader) (*Schedule, error) {
	p := &parser{scanner: newScanner(r), labels: map[string]*label{}, last: &label{}}
	if !p.accept("num_ranks") {
		p.expected(`"num_ranks", with which a GOAL schedule starts`)
	}
	p.schedule = New(int(p.number("a number of ranks", 1, maxRanks)))
	seen := make([]bool, p.schedule.Ranks())
	for len(p.word()) > 0 {
		p.expect("rank")
		if p.rank = p.peer(0); p.err == nil {
			if seen[p.rank] {
				p.fail("rank %d has a second block: join the two", p.rank)
			}
			seen[p.rank] = true
			p.block()
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.schedule, nil
}

type parser struct {
	*scanner
	schedule *Schedule
	rank     int32
	// labels serves all blocks, since they mostly use the same names.
	labels map[string]*label
	// last is the label that was read last.
	last *label
	// pending has the block's dependencies, which may name labels that come later.
	pending []labelled
}

// A label names an operation in the block of its rank.
type label struct {
	name string
	rank int32
	id   ID
	// followers are the latest labels to come after this one. Blocks are much alike, so they save most look-ups.
	followers [2]*label
}

type labelled struct {
	waiter, awaited *label
	started         bool
	line            int64
}

func (p *parser) block() {
	p.expect("{")
	for p.err == nil && !is(p.word(), "}") {
		if tasks, edges := p.schedule.graph.Size(); tasks+edges+len(p.pending) >= maxStatements {
			p.fail("the schedule is over the limit of %d operations and dependencies", maxStatements)
		}
		p.statement()
	}
	for _, d := range p.pending {
		for _, l := range [...]*label{d.waiter, d.awaited} {
			if l.rank != p.rank && p.err == nil {
				p.line = d.line
				p.fail("rank %d has no operation labelled %.40q", p.rank, l.name)
			}
		}
		p.schedule.Require(d.waiter.id, d.awaited.id, d.started)
	}
	p.pending = p.pending[:0]
	p.expect("}")
}

func (p *parser) statement() {
	if len(p.word()) > 0 && p.plainStatements() {
		return
	}
	if _, found := p.operation(); found {
		return
	}
	line, first := p.line, p.label(`an operation, a label or "}"`)
	if p.accept(":") {
		if first.rank == p.rank {
			p.fail("rank %d has two operations labelled %.40q", p.rank, first.name)
		}
		id, found := p.operation()
		if !found {
			p.expected("send, recv or calc")
		}
		first.rank, first.id = p.rank, id
		return
	}
	started := is(p.word(), "irequires")
	if !started && !is(p.word(), "requires") && p.err == nil {
		p.line = line
		p.fail("%.40q is not send, recv or calc, and no ':', requires or irequires follows it", first.name)
	}
	p.next()
	p.pending = append(p.pending, labelled{first, p.label("a label"), started, line})
}

func (p *parser) label(what string) *label {
	if len(p.word()) == 0 || classes[p.word()[0]] != letter {
		p.expected(what)
	}
	l := p.find(p.word())
	p.next()
	return l
}

func (p *parser) find(name []byte) *label {
	followers := &p.last.followers
	for _, l := range followers {
		if l != nil && l.name == string(name) {
			p.last = l
			return l
		}
	}
	l := p.labels[string(name)]
	if l == nil {
		l = &label{name: string(name), rank: -1}
		p.labels[l.name] = l
	}
	followers[0], followers[1] = l, followers[0]
	p.last = l
	return l
}

// operation adds an operation to the schedule, if one comes next.
func (p *parser) operation() (id ID, found bool) {
	o, line := Operation{Rank: p.rank}, int32(p.line)
	switch {
	case p.accept("send"):
		o.Kind = Send
		p.message(&o, "to", 0)
	case p.accept("recv"):
		o.Kind = Receive
		p.message(&o, "from", Any)
	case p.accept("calc"):
		o.Kind, o.Size = Calc, p.number("a duration", 0, math.MaxInt64)
	default:
		return 0, false
	}
	for {
		switch {
		case p.accept("cpu"):
			o.CPU = uint8(p.number("a processor", 0, math.MaxUint8))
		case o.Kind != Calc && p.accept("nic"):
			o.NIC = uint8(p.number("a network card", 0, math.MaxUint8))
		default:
			return p.schedule.add(o, line), true
		}
	}
}

// message reads what follows send or recv. Its peer and tag are at least lowest.
func (p *parser) message(o *Operation, preposition string, lowest int64) {
	// The unit is a word of its own, with or without a space before it.
	if word := p.word(); len(word) > 1 && is(word[len(word)-1:], "b") {
		p.end--
	}
	o.Size = p.number("a size in bytes", 0, math.MaxInt64)
	p.accept("b")
	p.expect(preposition)
	o.Peer = p.peer(lowest)
	if !p.accept("tag") {
		return
	}
	// Schedgen writes the wildcard as an unsigned number, of either width.
	if lowest == Any && (p.accept("4294967295") || p.accept("18446744073709551615")) {
		o.Tag = Any
	} else {
		o.Tag = p.number("a tag", lowest, math.MaxInt64)
	}
}

func (p *parser) peer(lowest int64) int32 {
	return int32(p.number("a rank", lowest, int64(p.schedule.Ranks()-1)))
}

func (p *parser) number(what string, lowest, highest int64) int64 {
	value, ok := integer(p.word())
	if !ok || value < lowest || value > highest {
		if highest == math.MaxInt64 {
			p.expected(fmt.Sprintf("%s (a whole number from %d up, of at most 63 bits)", what, lowest))
		} else {
			p.expected(fmt.Sprintf("%s from %d to %d", what, lowest, highest))
		}
		return 0
	}
	p.next()
	return value
}

// integer reads plain digits itself, which is quicker than strconv.
func integer(word []byte) (value int64, ok bool) {
	const safeDigits = 18
	for i, c := range word {
		if c -= '0'; c > 9 || i == safeDigits {
			value, err := strconv.ParseInt(string(word), 10, 64)
			return value, err == nil
		}
		value = 10*value + int64(c)
	}
	return value, len(word) > 0
}
