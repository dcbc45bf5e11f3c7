package pfortran

import (
	"github.com/gongbench/gong/runners/internal/fifo"
	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

// A wire moves the current statement's data, and refuses data that was sent for any other.
type wire struct{ *Process }

func (w *wire) Post(to int, data []byte) {
	load := transport.Load{Words: transport.Words(len(data))}
	if len(data) >= transport.LongBody {
		transport.SendFrom(w.ep, to, transport.Bytes(plain.One(&w.current)), plain.Long(data), load)
		return
	}
	buffer := w.ep.Allocate(headerSize + len(data))
	*header(buffer) = w.current
	copy(buffer[headerSize:], data)
	w.ep.Send(to, buffer, load)
}

func (w *wire) Turn() {}

func (w *wire) Collect(from int) []byte {
	message := w.await(from)
	w.partner = from
	if theirs := header(message); theirs.digest != w.current.digest || theirs.from != w.current.from {
		w.refuse(from, *theirs)
	}
	return message[headerSize:]
}

func (w *wire) await(from int) []byte {
	if w.queued > 0 {
		if queue := w.arrived[from]; queue != nil && queue.Len() > 0 {
			return *queue.Front()
		}
	}
	for w.awaited = from; ; {
		m := w.ep.Receive()
		if header(m.Bytes).kind == dispute {
			w.joinDispute()
		}
		if m.From == from && w.held.Bytes == nil {
			w.held = m
		} else {
			w.enqueue(m)
		}
		if m.From == from {
			return m.Bytes
		}
	}
}

func (w *wire) Discard(from int) {
	if w.held.Bytes != nil && w.held.From == from {
		w.ep.Release(w.held.Bytes)
		w.held.Bytes = nil
		return
	}
	w.queued--
	w.ep.Release(w.arrived[from].Pop())
}

func (f *Process) enqueue(m transport.Message) {
	queue := f.arrived[m.From]
	if queue == nil {
		queue = new(fifo.Queue[[]byte])
		f.arrived[m.From] = queue
	}
	queue.Push(m.Bytes)
	f.queued++
}
