package remote

import "fmt"

// A windowWire can copy between workers' memories.
type windowWire interface {
	Reaches(worker int) bool
	ReadWorker(worker int, address uintptr, into []byte) error
	WriteWorker(worker int, address uintptr, from []byte) error
}

func (e *endpoint) Reaches(rank int) bool {
	wire, ok := e.node.wire.(windowWire)
	if !ok {
		return false
	}
	p := &e.node.peers[e.members[rank]]
	if !p.tried {
		e.enter()
		p.tried, p.reached = true, wire.Reaches(e.members[rank])
		e.leave(nil)
	}
	return p.reached
}

func (e *endpoint) ReadRank(rank int, address uintptr, into []byte) {
	e.enter()
	e.leave(copyError(rank, e.node.wire.(windowWire).ReadWorker(e.members[rank], address, into)))
}

func (e *endpoint) WriteRank(rank int, address uintptr, from []byte) {
	e.enter()
	e.leave(copyError(rank, e.node.wire.(windowWire).WriteWorker(e.members[rank], address, from)))
}

func copyError(rank int, err error) error {
	if err != nil {
		return fmt.Errorf("cannot reach the memory of rank %d: %w", rank, err)
	}
	return nil
}
