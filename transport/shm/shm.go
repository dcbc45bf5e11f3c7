// Package shm is the transport whose ranks are processes of one host, with rings in shared memory between each pair.
//
// One worker calls Create. Every worker learns the path by some other means, and calls Join. Each job then calls Open
// on the workers that take part. A worker cannot tell that another has died: whoever started them must watch them.
package shm

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/remote"
)

// A Memory is what the workers share. It takes up only as much as they use.
type Memory struct {
	file *os.File
	path string
}

// Create makes the memory for so many workers.
func Create(workers int) (*Memory, error) {
	file, path, err := createFile()
	if err != nil {
		return nil, fmt.Errorf("making shared memory: %w", err)
	}
	m := &Memory{file, path}
	if err := file.Truncate(int64(layoutFor(workers).size())); err != nil {
		return nil, errors.Join(fmt.Errorf("making shared memory: %w", err), m.Close())
	}
	return m, nil
}

// Path returns the name by which the user's other processes can join, until Close.
func (m *Memory) Path() string { return m.path }

// Close takes the path away. The memory lasts until the last node has closed.
func (m *Memory) Close() error {
	removeFile(m.path)
	return m.file.Close()
}

// A Node is one worker's end of the rings.
type Node struct{ wire *wire }

// Join maps the memory as one of its workers. No worker may open a job before all have joined.
func Join(path string, worker, workers int) (*Node, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, fmt.Errorf("rank %d cannot reach the shared memory, so choose --transport tcp: %w", worker, err)
	}
	defer file.Close() //nolint:errcheck // The mapping outlasts it.
	l := layoutFor(workers)
	if info, err := file.Stat(); err != nil || info.Size() != int64(l.size()) || worker < 0 || worker >= workers {
		return nil, fmt.Errorf("%s is not the shared memory of rank %d of %d", path, worker, workers)
	}
	mapped, err := unix.Mmap(int(file.Fd()), 0, l.size(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("mapping %d MiB of shared memory: %w", l.size()>>20, err)
	}
	w := newWire(region{l, mapped}, worker)
	w.own.introduce(cores.Own())
	if w.workers[0].joined.Add(1) == uint32(workers) {
		removeFile(path)
	}
	return &Node{w}, nil
}

// Open starts a job in which worker members[i] is rank i, and ends this node's last one. Every member calls it, and
// no other worker. Nothing that was sent in an earlier job arrives in this one.
func (n *Node) Open(members []int) transport.Carrier {
	if w := n.wire; w.node == nil {
		shares := make([]cores.Share, len(w.workers))
		for i := range shares {
			shares[i] = w.workers[i].share()
		}
		w.node = remote.NewNode(w, w.self, shares)
	}
	return n.wire.node.Open(members)
}

// Close interrupts this node's rank and unmaps the memory.
func (n *Node) Close() error {
	if n.wire.node != nil {
		n.wire.node.Stop()
	}
	return n.wire.close()
}
