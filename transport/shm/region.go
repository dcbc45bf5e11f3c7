package shm

import (
	"bytes"
	"encoding/json"
	"math/bits"
	"os"
	"sync/atomic"
	"unsafe"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/remote"
)

// linePair keeps what different cores write on different pairs of cache lines, which processors fetch together.
const linePair = 128

// A layout is the sizes of the shared memory: an entry for each worker, then a ring for each ordered pair.
type layout struct{ workers, slots, bulk int }

// layoutFor gives few workers long rings, which take a long message whole, and many workers short ones.
func layoutFor(workers int) layout {
	const allBulk, leastBulk, mostBulk = 64 << 20, 16 << 10, 2 << 20
	bulk := min(max(allBulk/max(1, workers*workers), leastBulk), mostBulk)
	bulk = 1 << (bits.Len(uint(bulk)) - 1)
	return layout{workers: workers, slots: min(bulk/512, 256), bulk: bulk}
}

func (l layout) ringSize() int { return linePair + l.slots*int(unsafe.Sizeof(slot{})) + l.bulk }

func (l layout) ringsStart() int { return l.workers * int(unsafe.Sizeof(entry{})) }

func (l layout) size() int { return l.ringsStart() + l.workers*l.workers*l.ringSize() }

type region struct {
	layout
	mapped []byte
}

func (r region) entries() []entry { return transport.Values[entry](r.mapped[:r.ringsStart()]) }

func (r region) ring(from, to int) ring {
	own := r.mapped[r.ringsStart()+(to*r.workers+from)*r.ringSize():][:r.ringSize()]
	bulkStart := len(own) - r.bulk
	return ring{
		taken: (*atomic.Uint64)(unsafe.Pointer(&own[0])),
		slots: transport.Values[slot](own[linePair:bulkStart]), bulk: own[bulkStart:],
	}
}

// An entry is what a worker shows the others.
type entry struct {
	// parked is 1 while its rank sleeps for want of a frame, and starved while its courier sleeps for want of room.
	parked, starved atomic.Uint32
	// joined counts the workers, in the first entry only.
	joined atomic.Uint32
	// process and address say where the entry lies in its own worker's memory.
	process int32
	address uintptr
	// cores is a cores.Share as JSON, followed by zeros.
	cores [64*linePair - 24]byte
}

func (e *entry) introduce(share cores.Share) {
	e.process, e.address = int32(os.Getpid()), uintptr(unsafe.Pointer(e))
	text, _ := json.Marshal(share)
	copy(e.cores[:], text)
	allowSiblings()
}

// share is empty, which counts as having no core, for a worker with more CPUs than the entry can list.
func (e *entry) share() (share cores.Share) {
	_ = json.Unmarshal(bytes.TrimRight(e.cores[:], "\x00"), &share)
	return share
}

// A ring carries frames one way between two workers. Each frame takes a slot, or, if it is long, a slot for each
// part that it has in the bulk.
type ring struct {
	// taken is the receiver's position, which the sender reads only when the ring seems full.
	taken *atomic.Uint64
	slots []slot
	bulk  []byte
}

// A position counts the slots and the bytes of bulk that have been used. Both wrap around.
type position struct{ slots, bulk uint32 }

// inlineSize is the longest frame that is copied into its slot, and so arrives together with the news of it.
const inlineSize = 112

type slot struct {
	// number counts the slots from 1. Storing it publishes the rest.
	number       atomic.Uint32
	length, part uint32
	tag          remote.Tag
	_            uint16
	inline       [inlineSize]byte
}

// wholeLines rounds a part up, so that the next starts on a cache line.
func wholeLines(size int) uint32 { return uint32(size+63) &^ 63 }
