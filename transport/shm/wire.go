package shm

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gongbench/gong/transport/internal/remote"
	"github.com/gongbench/gong/transport/internal/spin"
)

// A wire is a worker's rings.
type wire struct {
	node    *remote.Node
	region  region
	self    int
	workers []entry
	own     *entry
	links   []link // by worker
	watched []*link

	// backlog is the weight of the frames that the rings had no room for. While it is 0, the courier touches no link.
	backlog atomic.Int64
	courier courier
	rung    atomic.Bool

	// mapping keeps Ring, which any goroutine may call, from the memory once it has gone.
	mapping sync.Mutex
	closed  bool
}

// A link is both directions to one worker.
type link struct {
	worker int
	peer   *entry
	in     receiver
	out    sender
}

func newWire(r region, self int) *wire {
	w := &wire{region: r, self: self, workers: r.entries(), links: make([]link, r.workers)}
	w.own, w.courier.work = &w.workers[self], make(chan struct{}, 1)
	for worker := range w.links {
		l := &w.links[worker]
		l.worker, l.peer, l.in.ring, l.out.ring = worker, &w.workers[worker], r.ring(worker, self), r.ring(self, worker)
	}
	return w
}

func (w *wire) close() error {
	w.mapping.Lock()
	defer w.mapping.Unlock()
	if w.closed {
		return nil
	}
	w.closed = true
	w.courier.stop(w)
	return unix.Munmap(w.region.mapped)
}

func (w *wire) Watch(workers []int) error {
	w.watched = nil
	for _, worker := range workers {
		w.watched = append(w.watched, &w.links[worker])
	}
	return nil
}

func (w *wire) Ring() {
	w.mapping.Lock()
	defer w.mapping.Unlock()
	if w.rung.Store(true); !w.closed {
		rouse(&w.own.parked)
	}
}

// rouse wakes whoever has set the word to 1 and sleeps on it.
func rouse(word *atomic.Uint32) {
	if word.Load() == 1 && word.CompareAndSwap(1, 0) {
		wake(word)
	}
}

func (w *wire) Pump(park bool) (moved bool, err error) {
	// A polling rank sends its own backlog, since the courier may have no core to run on.
	if !park && w.backlog.Load() > 0 {
		moved = w.flush(w.node.Pool())
	}
	if w.readAll() || moved {
		return true, nil
	}
	if !park {
		spin.Pause()
		return false, nil
	}
	w.own.parked.Store(1)
	if moved = w.readAll(); !moved && !w.rung.Swap(false) {
		sleep(&w.own.parked)
	}
	w.own.parked.Store(0)
	return moved || w.readAll(), nil
}

func (w *wire) readAll() (moved bool) {
	for _, l := range w.watched {
		if l.in.ready() {
			w.read(l)
			moved = true
		}
	}
	return moved
}

// Reaches reports whether the system lets this worker copy from another's memory.
func (w *wire) Reaches(worker int) bool {
	var word [4]byte
	peer := &w.workers[worker]
	return w.ReadWorker(worker, peer.address+unsafe.Offsetof(peer.process), word[:]) == nil
}

func (w *wire) ReadWorker(worker int, address uintptr, into []byte) error {
	return readProcess(int(w.workers[worker].process), address, into)
}

func (w *wire) WriteWorker(worker int, address uintptr, from []byte) error {
	return writeProcess(int(w.workers[worker].process), address, from)
}
