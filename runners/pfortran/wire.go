package pfortran

import (
	"github.com/gongbench/gong/runners/internal/fifo"
	"github.com/gongbench/gong/transport"
)

// A wire moves the current statement's data, and refuses data that was sent for any other.
type wire struct{ *Process }

func (w *wire) Post(to int, data []byte) {
	buffer := w.ep.Allocate(headerSize + len(data))
	*header(buffer) = w.current
	copy(buffer[headerSize:], data)
	w.ep.Send(to, buffer, transport.Load{Words: transport.Words(len(data))})
}

func (w *wire) Turn() {}

func (w *wire) Collect(from int) []byte {
	queue := w.queueOf(from)
	for w.awaited = from; queue.Len() == 0; {
		if m := w.ep.Receive(); m.From == from {
			queue.Push(m.Bytes)
		} else {
			w.queueOf(m.From).Push(m.Bytes)
		}
	}
	message := *queue.Front()
	if theirs := header(message); theirs.digest != w.current.digest || theirs.from != w.current.from {
		w.disagree(from, *theirs)
	}
	return message[headerSize:]
}

func (w *wire) Discard(from int) { w.ep.Release(w.queueOf(from).Pop()) }

func (f *Process) queueOf(rank int) *fifo.Queue[[]byte] {
	if f.latestQueue == nil || f.latestSender != rank {
		f.latestSender, f.latestQueue = rank, f.findQueue(rank)
	}
	return f.latestQueue
}

func (f *Process) findQueue(rank int) *fifo.Queue[[]byte] {
	queue := f.arrived[rank]
	if queue == nil {
		queue = new(fifo.Queue[[]byte])
		f.arrived[rank] = queue
	}
	return queue
}
