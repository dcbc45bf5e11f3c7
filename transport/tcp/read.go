package tcp

import (
	"encoding/binary"
	"fmt"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/remote"
)

// A header comes before each frame's body: its length, then its tag, as little-endian 32-bit numbers.
type header [64]byte

// size pads the header of a long frame to a cache line. The kernel copies the frame into fresh pages, and on AMD
// processors a copy is several times slower if its destination lies just 8 bytes further into a page than its source.
func (h *header) size() int {
	if h.length() >= 4096 {
		return len(h)
	}
	return 8
}

func newHeader(length int, tag remote.Tag) (h header) {
	binary.LittleEndian.PutUint32(h[:], uint32(length))
	binary.LittleEndian.PutUint32(h[4:], uint32(tag))
	return h
}

func (h *header) length() int     { return int(binary.LittleEndian.Uint32(h[:])) }
func (h *header) tag() remote.Tag { return remote.Tag(binary.LittleEndian.Uint32(h[4:])) }

// incoming is the frame that a link is in the middle of.
type incoming struct {
	header     header
	headerRead int
	body       []byte
	bodyRead   int
	// landing is set if the body is the program's own memory.
	landing *transport.Landing
}

// read makes one system call, and reports whether it gave any bytes.
func (w *wire) read(l *link) (bool, error) {
	into := w.staging[:]
	direct := len(l.body)-l.bodyRead >= len(into)
	if direct {
		into = l.body[l.bodyRead:]
	}
	n, errno := receive(l.fd, into)
	switch {
	case wouldBlock(errno):
		return false, nil
	case errno != 0:
		return false, lost(errno)
	case n == 0:
		return false, ErrLost
	case direct:
		l.bodyRead += n
		w.deliverIfWhole(l)
		return true, nil
	}
	return true, w.parse(l, into[:n])
}

func (w *wire) parse(l *link, data []byte) error {
	for len(data) > 0 {
		if l.body == nil {
			n := copy(l.header[l.headerRead:l.header.size()], data)
			if l.headerRead, data = l.headerRead+n, data[n:]; l.headerRead < l.header.size() {
				continue
			}
			if length, tag := l.header.length(), l.header.tag(); length > transport.MaxMessage || !tag.Fits(length) {
				return fmt.Errorf("it sent a malformed frame of %d bytes with tag %d", length, tag)
			}
			if l.landing = w.node.Claim(l.worker, l.header.tag(), data, l.header.length()); l.landing != nil {
				l.body, data = l.landing.Body, data[l.landing.Head:]
			} else {
				l.body = w.node.Pool().Allocate(l.header.length())
			}
		}
		n := copy(l.body[l.bodyRead:], data)
		l.bodyRead, data = l.bodyRead+n, data[n:]
		w.deliverIfWhole(l)
	}
	return nil
}

func (w *wire) deliverIfWhole(l *link) {
	switch {
	case l.bodyRead < len(l.body):
		return
	case l.landing != nil:
		w.node.Land(l.header.tag(), l.landing)
	default:
		w.node.Deliver(l.worker, l.header.tag(), l.body)
	}
	l.incoming = incoming{}
}
