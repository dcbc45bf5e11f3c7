//go:build !mpi

package mpi

import (
	"net"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/transport"
)

// Available says whether this build has the transport.
const Available = false

// A Node is one worker of an MPI job. This build cannot make one.
type Node struct{ node }

type node interface {
	Rank() int
	Size() int
	Open(members []int) transport.Carrier
	Control(peer int) net.Conn
	Abort(code int)
	Close() error
}

// Join says how to get the transport.
func Join() (*Node, error) {
	return nil, usage.Errorf("this build has no mpi transport: install an MPI library (Debian: " +
		"libopenmpi-dev or libmpich-dev) and run `make build TAGS=mpi`")
}
