package conformance

import (
	"bytes"

	"github.com/gongbench/gong/transport"
)

// longBodies has the other ranks send rank 0 long bodies, some of which fit its landing and some of which follow a
// short message closely. Landed or not, each must come whole and in its order.
func longBodies(ep transport.Endpoint) {
	const rounds, awaited, other = 6, "awaited.", "another."
	senders := min(ep.Size()-1, 2)
	message := func(from, round int) (head string, body []byte) {
		// The last is more than a socket holds.
		length := [rounds]int{0: transport.LongBody, 1: 8, 2: transport.LongBody, 3: transport.LongBody, 4: transport.LongBody, 5: 16 * transport.LongBody}[round]
		if head = awaited; round == 3 {
			head = other
		}
		return head, fill(make([]byte, length), from*rounds+round)
	}
	ep.Barrier(0)
	for round := 0; round < rounds && ep.Rank() > 0 && ep.Rank() <= senders; round++ {
		head, body := message(ep.Rank(), round)
		transport.SendFrom(ep, 0, []byte(head), body, transport.Load{Words: transport.Words(len(body))})
		clear(body)
	}
	next := make([]int, ep.Size())
	landing := transport.Landing{Prefix: []byte(awaited[:4]), Head: len(awaited), Body: make([]byte, transport.LongBody)}
	for i := 0; i < rounds*senders && ep.Rank() == 0; i++ {
		m, landed := transport.ReceiveInto(ep, &landing)
		got := m.Bytes
		if landed {
			got = append([]byte(awaited), landing.Body...)
		}
		head, body := message(m.From, next[m.From])
		require(ep, bytes.Equal(got, append([]byte(head), body...)), "message %d from rank %d differs (landed: %t)", next[m.From], m.From, landed)
		next[m.From]++
	}
	ep.Barrier(0)
}
