package record

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

var (
	errCutShort = errors.New("is cut short")
	errDamaged  = errors.New("is damaged")
)

// Limits on the numbers in a file, which keep a damaged one from taking all memory or overflowing a sum.
const (
	maxRanks     = 1 << 20
	maxRequests  = 1 << 21
	maxText      = 1 << 22
	maxQuantity  = 1 << 52
	maxClockCost = 1 << 20
)

// A decoder reads one rank's file, a call at a time. It opens the file for each block that it reads, because a
// recording may have more ranks than a process may have open files.
type decoder struct {
	path   string
	offset int64
	block  []byte
	next   int
	// err is the first failure. From then on every read gives 0.
	err error

	header
	sites   int
	call    call
	numbers []int64
}

func newDecoder(path string, blockSize int) (*decoder, error) {
	d := &decoder{path: path, block: make([]byte, 0, blockSize)}
	for i := range len(magic) {
		if d.byte() != magic[i] {
			d.fail(errors.New("is not a rank's recording"))
		}
	}
	if version := d.number(math.MaxInt32); d.err == nil && version != formatVersion {
		d.fail(fmt.Errorf("has format version %d, which needs a newer Gong", version))
	}
	d.rank, d.ranks, d.cores = int(d.number(maxRanks)), int(d.number(maxRanks)), int(d.number(maxRanks))
	d.clockCost = d.number(maxClockCost)
	d.library, d.host, d.command, d.start = d.text(), d.text(), d.text(), d.number(math.MaxInt64)
	if d.rank >= d.ranks {
		d.fail(errDamaged)
	}
	return d, d.err
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
	d.next = len(d.block)
}

func (d *decoder) refill() bool {
	if d.err != nil {
		return false
	}
	file, err := os.Open(d.path)
	if err != nil {
		d.fail(fmt.Errorf("cannot be read (%w)", err))
		return false
	}
	defer file.Close() //nolint:errcheck // It was only read.
	n, err := file.ReadAt(d.block[:cap(d.block)], d.offset)
	d.block, d.next, d.offset = d.block[:n], 0, d.offset+int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		d.fail(fmt.Errorf("cannot be read (%w)", err))
	}
	return d.next < len(d.block)
}

func (d *decoder) byte() byte {
	if d.next == len(d.block) && !d.refill() {
		d.fail(errCutShort)
		return 0
	}
	d.next++
	return d.block[d.next-1]
}

// number reads a varint, which must not be above the limit.
func (d *decoder) number(limit int64) int64 {
	var value uint64
	for shift := 0; shift < 63; shift += 7 {
		var b byte
		if d.next < len(d.block) {
			b = d.block[d.next]
			d.next++
		} else {
			b = d.byte()
		}
		value |= uint64(b&0x7f) << shift
		if b < 0x80 && value <= uint64(limit) {
			return int64(value)
		}
		if b < 0x80 {
			break
		}
	}
	d.fail(errDamaged)
	return 0
}

func (d *decoder) fixed() int {
	return int(int32(uint32(d.byte()) | uint32(d.byte())<<8 | uint32(d.byte())<<16 | uint32(d.byte())<<24))
}

func (d *decoder) text() string {
	text := make([]byte, d.number(maxText))
	for i := range text {
		text[i] = d.byte()
	}
	return string(text)
}

// read returns the next call, which lasts until the one after it is read. It returns nil at the end, and at a failure.
func (d *decoder) read() *call {
	if d.next == len(d.block) && !d.refill() {
		return nil
	}
	c := &d.call
	c.site, c.place, c.actions, d.numbers = int(d.number(int64(d.sites)+1))-1, nil, c.actions[:0], d.numbers[:0]
	if c.site < 0 {
		return nil
	}
	if c.site == d.sites {
		d.sites++
		number := func() uint64 { return uint64(d.number(math.MaxInt64)) }
		c.place = &location{d.text(), d.text(), number(), number(), number()}
	}
	for head := byte(hasMore); head&hasMore != 0; {
		head = d.byte()
		c.actions = append(c.actions, action{kind: actionKind(head & kindMask), void: head&isVoid != 0})
		d.operands(head, &c.actions[len(c.actions)-1])
	}
	gap := d.number(maxQuantity)
	c.gap, c.idle = gap>>1, 0
	if gap&1 != 0 {
		c.idle = d.number(c.gap)
	}
	if c.duration = d.number(maxQuantity); d.err != nil {
		return nil
	}
	return c
}

func (d *decoder) operands(head byte, a *action) {
	if head&hasCommunicator != 0 {
		a.communicator = int(d.number(math.MaxInt32))
	}
	if head&hasRequest != 0 {
		a.request = int(d.number(maxRequests))
	}
	switch a.kind {
	case actSend, actSynchronousSend, actBufferedSend:
		a.peer, a.tag, a.bytes = int(d.number(maxRanks)), int(d.number(math.MaxInt32)), d.number(maxQuantity)
		a.bytes, a.resent = a.bytes>>1, a.bytes&1 != 0
	case actReceive, actProbe:
		a.peer, a.tag = int(d.number(maxRanks)), int(d.number(math.MaxInt32))
	case actWildcardReceive:
		a.peer, a.tag = d.fixed(), d.fixed()
	case actCollective:
		a.operation, a.peer = operation(d.number(int64(opNeighbours))), int(d.number(maxRanks))
		a.bytes = d.number(maxQuantity)
		first := len(d.numbers)
		for range d.number(3 * maxRanks) {
			d.numbers = append(d.numbers, d.number(maxQuantity))
		}
		a.list = d.numbers[first:]
	case actPolls:
		a.count, a.work, a.polling = d.number(maxQuantity), d.number(maxQuantity), d.number(maxQuantity)
	case actPack:
		a.work = d.number(maxQuantity)
	case actCommunicator:
		a.list, a.remote = d.runs(), d.runs()
	}
}

func (d *decoder) runs() []int64 {
	first, left := len(d.numbers), int64(d.ranks)
	for length := d.number(left); length > 0; length = d.number(left) {
		left -= length
		d.numbers = append(d.numbers, length, d.number(maxRanks), int64(int32(d.number(math.MaxUint32))))
	}
	return d.numbers[first:]
}

// work returns the CPU time that the program spent before the call.
func (d *decoder) work(c *call) int64 { return max(0, c.gap-c.idle-d.clockCost) }
