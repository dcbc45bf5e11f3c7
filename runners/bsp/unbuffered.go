package bsp

import (
	"unsafe"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

// shortestLoan is the bytes from which an hp transfer is not buffered. Shorter ones copy faster than the extra barrier.
const shortestLoan = 16 << 10

// HPPut is a Put that may act at any time up to the next Sync: leave both ends alone until then.
// In return, long runs of values go to pid without a buffer.
func (a Area[T]) HPPut(pid, offset int, values ...T) {
	data := transport.Bytes(values)
	if len(data) < shortestLoan {
		a.put(pid, offset, len(values), data)
		return
	}
	a.admit("a put", pid, offset, len(values))
	if start := offset * a.valueSize; !a.lend(pid, start, data, putRequest) && !a.sendAtOnce(pid, start, data) {
		a.put(pid, offset, len(values), data)
	}
}

// HPGet is a Get that may act at any time up to the next Sync: leave both ends alone until then.
// In return, long runs of values come from pid without a buffer.
func (a Area[T]) HPGet(pid, offset int, into []T) {
	if data := transport.Bytes(into); len(data) >= shortestLoan {
		if a.admit("a get", pid, offset, len(into)); a.lend(pid, offset*a.valueSize, data, getRequest) {
			return
		}
	}
	a.Get(pid, offset, into)
}

// A loan lets the rank that has an area copy between it and the memory at an address of the lender's.
type loan struct {
	operation uint64
	address   uintptr
	bytes     int
}

// lend reports whether the transport lets pid make the transfer itself, at the sync.
func (a *area) lend(pid, start int, data []byte, operation uint64) bool {
	b := a.process
	if b.window == nil || !b.window.Reaches(pid) {
		return false
	}
	b.lent = append(b.lent, data)
	const size = int(unsafe.Sizeof(loan{}))
	_, place := b.enqueue(pid, request{target(a.slot, loanRequest), uint32(size), int64(start)}, size)
	*plain.At[loan](place) = loan{operation, transport.Address(data), len(data)}
	return true
}

func (b *Process) useLoan(lender int, r *request, l *loan) {
	own := b.areas[r.slot()].memory[r.offset:][:l.bytes]
	if l.operation == putRequest {
		b.window.ReadRank(lender, l.address, own)
	} else {
		b.window.WriteRank(lender, l.address, own)
	}
}

// endLoans keeps a lender from touching its memory while another rank still copies.
func (b *Process) endLoans() {
	b.ep.Barrier(0)
	clear(b.lent)
	b.lent = b.lent[:0]
}

// sendAtOnce reports whether the transport has taken a put as a message of its own, straight from the values.
func (a *area) sendAtOnce(pid, start int, data []byte) bool {
	b := a.process
	if b.window == nil || pid == b.pid || len(data) < transport.LongBody || len(data) != plain.Padded(len(data)) {
		return false
	}
	b.checkMessageSize(pid, envelopeSize+requestSize+len(data))
	head := [1]struct {
		envelope
		request
	}{{envelope{b.superstep, requests}, request{target(a.slot, putRequest), uint32(len(data)), int64(start)}}}
	load := transport.Load{Words: transport.Words(len(data)), Requests: 1}
	transport.SendFrom(b.ep, pid, transport.Bytes(head[:]), data, load)
	b.sentEarly = true
	return true
}
