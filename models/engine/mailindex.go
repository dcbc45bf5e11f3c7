package engine

import "slices"

// A mailIndex matches in constant time, however many are waiting. A receive is filed under its own address. A message
// is filed under its address in each pattern that has been asked for, through a slot that is emptied when it is taken.
type mailIndex struct {
	receives map[address]chain[numberedRequest]
	posted   int
	// wildcards has a bit for each pattern among the receives, and filed one for each in which messages are filed.
	wildcards, filed uint8

	messages  map[address]chain[**message]
	all       []**message
	unmatched int
}

type numberedRequest struct {
	*request
	number int
}

// A chain is a queue that costs nothing while it is empty.
type chain[T any] struct{ first, last *chainEntry[T] }

type chainEntry[T any] struct {
	item T
	next *chainEntry[T]
}

func file[T any](chains map[address]chain[T], under address, item T) {
	c, entry := chains[under], &chainEntry[T]{item: item}
	if c.first == nil {
		c.first = entry
	} else {
		c.last.next = entry
	}
	c.last = entry
	chains[under] = c
}

func dropFirst[T any](chains map[address]chain[T], under address, c chain[T]) chain[T] {
	if c.first = c.first.next; c.first == nil {
		delete(chains, under)
	} else {
		chains[under] = c
	}
	return c
}

func newMailIndex(messages []*message, receives []*request) *mailIndex {
	x := &mailIndex{receives: map[address]chain[numberedRequest]{}, messages: map[address]chain[**message]{}}
	for _, m := range messages {
		x.addMessage(m)
	}
	for _, q := range receives {
		x.addReceive(q)
	}
	return x
}

func (x *mailIndex) addReceive(q *request) {
	x.posted++
	x.wildcards |= 1 << q.pattern()
	file(x.receives, q.address, numberedRequest{q, x.posted})
}

func (x *mailIndex) addMessage(m *message) {
	if len(x.all) > 2*x.unmatched+mostSearched {
		x.rebuild()
	}
	x.unmatched++
	x.all = append(x.all, &m)
	x.fileMessage(&m)
}

func (x *mailIndex) fileMessage(slot **message) {
	for p := range patterns {
		if x.filed&(1<<p) != 0 {
			file(x.messages, (*slot).as(p), slot)
		}
	}
}

// rebuild files the messages afresh, without the empty slots.
func (x *mailIndex) rebuild() {
	clear(x.messages)
	x.all = slices.DeleteFunc(x.all, func(slot **message) bool { return *slot == nil })
	for _, slot := range x.all {
		x.fileMessage(slot)
	}
}

func (x *mailIndex) takeReceive(envelope address) *request {
	var oldest chain[numberedRequest]
	for p := range patterns {
		if x.wildcards&(1<<p) == 0 {
			continue
		}
		c := x.receives[envelope.as(p)]
		if c.first != nil && (oldest.first == nil || c.first.item.number < oldest.first.item.number) {
			oldest = c
		}
	}
	if oldest.first == nil {
		return nil
	}
	q := oldest.first.item.request
	dropFirst(x.receives, q.address, oldest)
	return q
}

func (x *mailIndex) findMessage(wanted address, take bool) *message {
	if bit := uint8(1) << wanted.pattern(); x.filed&bit == 0 {
		x.filed |= bit
		x.rebuild()
	}
	for c := x.messages[wanted]; c.first != nil; c = dropFirst(x.messages, wanted, c) {
		if m := *c.first.item; m != nil {
			if take {
				*c.first.item = nil
				x.unmatched--
				dropFirst(x.messages, wanted, c)
			}
			return m
		}
	}
	return nil
}
