package conformance

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"unsafe"

	"github.com/gongbench/gong/transport"
)

var endpointChecks = []check{
	{name: "lengths", program: lengths},
	{name: "order", program: order},
	{name: "forwarding", program: forwarding},
	{name: "sends never wait", program: sendsNeverWait},
	{name: "long bodies", program: longBodies},
	{name: "barrier flags", program: barrierFlags},
	{name: "barrier delivers", program: barrierDelivers},
	{name: "clock", program: clock},
	{name: "abort", program: abort, failure: "given up on purpose"},
	{name: "message limit", program: oversized, failure: "limit"},
}

func fill(buffer []byte, seed int) []byte {
	for i := range min(len(buffer), 251) {
		buffer[i] = byte(seed*31 + i)
	}
	for filled := 251; filled < len(buffer); filled *= 2 {
		copy(buffer[filled:], buffer[:filled])
	}
	return buffer
}

func send(ep transport.Endpoint, to, length, seed int) {
	ep.Send(to, fill(ep.Allocate(length), seed), transport.Load{Words: transport.Words(length)})
}

// verify checks a message that send made, and releases it.
func verify(ep transport.Endpoint, m transport.Message, length, seed int) {
	require(ep, len(m.Bytes) == length, "%d bytes came from rank %d, want %d", len(m.Bytes), m.From, length)
	require(ep, length == 0 || uintptr(unsafe.Pointer(&m.Bytes[0]))%8 == 0, "a message of %d bytes is not aligned", length)
	want := fill(ep.Allocate(length), seed)
	require(ep, bytes.Equal(m.Bytes, want), "%d bytes from rank %d are damaged or out of order", length, m.From)
	ep.Release(want)
	ep.Release(m.Bytes)
}

func next(ep transport.Endpoint) int     { return (ep.Rank() + 1) % ep.Size() }
func previous(ep transport.Endpoint) int { return (ep.Rank() + ep.Size() - 1) % ep.Size() }

func identity(ep transport.Endpoint, p int) {
	require(ep, ep.Size() == p, "size is %d, want %d", ep.Size(), p)
	_, ok := ep.Poll()
	require(ep, !ok, "a message arrived before any was sent")
	ep.Barrier(0)
	send(ep, next(ep), 8, ep.Rank())
	m := ep.Receive()
	require(ep, m.From == previous(ep), "the sender is %d, want %d", m.From, previous(ep))
	verify(ep, m, 8, m.From)
}

// lengths tries each side of the sizes at which transports tend to change their method.
func lengths(ep transport.Endpoint) {
	all := []int{0, 1, 7, 8, 9, 48, 49, 103, 104, 105}
	for size := 128; size <= 128<<10; size *= 2 {
		all = append(all, size-9, size-8, size, size+1)
	}
	for _, length := range all {
		send(ep, next(ep), length, length)
	}
	for _, length := range all {
		verify(ep, ep.Receive(), length, length)
	}
}

// order mixes short and long messages between all pairs, a rank and itself too.
func order(ep transport.Endpoint) {
	each := max(3, 600/ep.Size()/ep.Size())
	length := func(from, i int) int { return []int{8, 0, 300, 24, 20000}[(from+i*i)%5] }
	for i := range each {
		for to := range ep.Size() {
			send(ep, to, length(ep.Rank(), i), ep.Rank()+i)
		}
	}
	got := make([]int, ep.Size())
	for i := range each * ep.Size() {
		m, ok := transport.Message{}, false
		if i%2 == 0 {
			m, ok = ep.Poll()
		}
		if !ok {
			m = ep.Receive()
		}
		verify(ep, m, length(m.From, got[m.From]), m.From+got[m.From])
		got[m.From]++
	}
}

// forwarding sends received buffers on, cut shorter each time.
func forwarding(ep transport.Endpoint) {
	send(ep, next(ep), 400, 5)
	for range 9 {
		m := ep.Receive()
		ep.Send(next(ep), m.Bytes[:len(m.Bytes)-40], transport.Load{Words: transport.Words(len(m.Bytes) - 40)})
	}
	verify(ep, ep.Receive(), 40, 5)
}

// sendsNeverWait has the first and last ranks send each other more than a socket holds before either receives.
func sendsNeverWait(ep transport.Endpoint) {
	if last := ep.Size() - 1; ep.Rank() == 0 || ep.Rank() == last {
		lengths := []int{6 << 20, 8, 1 << 20, 0}
		for i, length := range lengths {
			send(ep, last-ep.Rank(), length, i)
		}
		for i, length := range lengths {
			verify(ep, ep.Receive(), length, i)
		}
	}
	ep.Barrier(0)
}

func barrierFlags(ep transport.Endpoint) {
	flag := func(rank, round int) uint64 { return uint64((rank+round)%3/2) << ((rank*7 + round) % 64) }
	for round := range 70 {
		var want uint64
		for rank := range ep.Size() {
			want |= flag(rank, round)
		}
		got := ep.Barrier(flag(ep.Rank(), round))
		require(ep, got == want, "barrier %d gave flags %#x, want %#x", round, got, want)
	}
}

// barrierDelivers runs random supersteps. Every rank draws the whole plan, and so knows what it must find.
func barrierDelivers(ep transport.Endpoint) {
	const supersteps = 30
	type transfer struct{ superstep, to, length int }
	random := rand.New(rand.NewPCG(1, uint64(ep.Size())))
	var sends []transfer
	awaited := make([][]transfer, ep.Size())
	for superstep := range supersteps {
		for range random.IntN(3 * ep.Size()) {
			from, t := random.IntN(ep.Size()), transfer{superstep, random.IntN(ep.Size()), random.IntN(1 << random.IntN(18))}
			if from == ep.Rank() {
				sends = append(sends, t)
			}
			if t.to == ep.Rank() {
				awaited[from] = append(awaited[from], t)
			}
		}
	}
	for superstep := range supersteps {
		for ; len(sends) > 0 && sends[0].superstep == superstep; sends = sends[1:] {
			send(ep, sends[0].to, sends[0].length, superstep)
		}
		ep.Barrier(0)
		for m, ok := ep.Poll(); ok; m, ok = ep.Poll() {
			require(ep, len(awaited[m.From]) > 0, "rank %d's message was never sent", m.From)
			verify(ep, m, awaited[m.From][0].length, awaited[m.From][0].superstep)
			awaited[m.From] = awaited[m.From][1:]
		}
		for from, rest := range awaited {
			require(ep, len(rest) == 0 || rest[0].superstep > superstep, "barrier %d did not deliver rank %d's message", superstep, from)
		}
	}
}

// clock checks that no message arrives before it was sent, within what two readings of one host's clock may differ by.
func clock(ep transport.Endpoint) {
	start := ep.Now()
	buffer := ep.Allocate(8)
	transport.Values[float64](buffer)[0] = start
	ep.Send(next(ep), buffer, transport.Load{Words: 1})
	sent := transport.Values[float64](ep.Receive().Bytes)[0]
	now := ep.Now()
	require(ep, now >= start && now >= sent-1e-4, "the clock reads %v, after %v here and %v at the sender", now, start, sent)
}

// abort must end the ranks that wait in either way.
func abort(ep transport.Endpoint) {
	switch {
	case ep.Rank() == ep.Size()-1:
		ep.Abort(errors.New("given up on purpose"))
	case ep.Rank()%2 == 0:
		ep.Receive()
	default:
		ep.Barrier(0)
	}
	panic("a wait that nothing satisfies has returned")
}

func oversized(ep transport.Endpoint) { ep.Allocate(transport.MaxMessage + 1) }
