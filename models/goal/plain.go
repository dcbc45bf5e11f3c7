package goal

// A cursor reads statements as programs write them: labelled, in lower case, one to a line and with single spaces.
// Large schedules consist of little else, and this reads them several times faster than the scanner does.
// Each method takes the place to read from, and returns the next one, or astray if the text is not so plain.
type cursor []byte

const astray = 1 << 30

func (c cursor) has(at int, text string) bool {
	return at+len(text) <= len(c) && string(c[at:at+len(text)]) == text
}

func (c cursor) skip(at int, text string) int {
	if c.has(at, text) {
		return at + len(text)
	}
	return astray
}

func (c cursor) word(at int) int {
	end := at
	for end < len(c) && classes[c[end]] == letter {
		end++
	}
	if end == at {
		return astray
	}
	return end
}

func (c cursor) number(at int) (value int64, end int) {
	for end = at; end < len(c) && c[end]-'0' <= 9; end++ {
		value = 10*value + int64(c[end]-'0')
	}
	// Longer numbers are rare, and may be wildcards.
	const digits = 9
	if end == at || end-at > digits {
		return 0, astray
	}
	return value, end
}

// endOfLine also makes sure that the next line does not go on with the statement's cpu or nic.
func (c cursor) endOfLine(at int) int {
	if at+1 < len(c) && c[at] == '\n' {
		if next := c[at+1]; next == '}' || classes[next] == letter && next|' ' != 'c' && next|' ' != 'n' {
			return at + 1
		}
	}
	return astray
}

// operation reads what follows a label's colon.
func (c cursor) operation(at int, o *Operation) int {
	switch {
	case c.has(at, " calc "):
		o.Kind = Calc
		o.Size, at = c.number(at + len(" calc "))
		return at
	case c.has(at, " send "):
		o.Size, at = c.number(at + len(" send "))
		o.Kind, at = Send, c.skip(at, "b to ")
	default:
		o.Size, at = c.number(c.skip(at, " recv "))
		o.Kind, at = Receive, c.skip(at, "b from ")
	}
	peer, at := c.number(at)
	o.Peer = int32(peer)
	o.Tag, at = c.number(c.skip(at, " tag "))
	return at
}

// plainStatements reads statements for as long as they are plain and sound, and reports whether there was any.
func (p *parser) plainStatements() bool {
	at := p.start
	for {
		end := p.plainStatement(at)
		if end == astray {
			break
		}
		at = end
		p.line++
	}
	if at == p.start {
		return false
	}
	p.end = at
	p.next()
	return true
}

func (p *parser) plainStatement(start int) (end int) {
	c := cursor(p.text)
	at := c.word(start)
	if at >= len(c) || at-start == len("calc") && isOperation(c[start:at]) {
		return astray
	}
	name := c[start:at]
	if c[at] == ':' {
		o := Operation{Rank: p.rank}
		if end = c.endOfLine(c.operation(at+1, &o)); end == astray || int(o.Peer) >= p.schedule.Ranks() {
			return astray
		}
		l := p.find(name)
		if l.rank == p.rank {
			return astray
		}
		l.rank, l.id = p.rank, p.schedule.add(o, int32(p.line))
		return end
	}
	started := c.has(at, " irequires ")
	if started {
		at += len(" irequires ")
	} else {
		at = c.skip(at, " requires ")
	}
	if end = c.endOfLine(c.word(at)); end != astray {
		p.pending = append(p.pending, labelled{p.find(name), p.find(c[at : end-1]), started, p.line})
	}
	return end
}

func isOperation(word []byte) bool { return is(word, "send") || is(word, "recv") || is(word, "calc") }
