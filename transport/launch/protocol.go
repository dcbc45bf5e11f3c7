package launch

import (
	"errors"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/deadlock"
	"github.com/gongbench/gong/transport/launch/internal/control"
	"github.com/gongbench/gong/transport/tcp"
)

type (
	linkToWorker     = control.Link[response, request]
	linkToSupervisor = control.Link[request, response]
)

type operation uint8

// What a supervisor can ask of a worker, and the fields of the request that each uses.
const (
	identify  operation = iota // from a supervisor on Host; no response
	listen                     // on IP, or an address of its choice, for connections that prove Secret
	connect                    // to Addresses, as worker Number
	mapMemory                  // at Addresses[0], as worker Number of so many Workers
	runJob                     // Call on Transport, as one of Members with its Binding, or as all ranks
	getStatus                  // its rank's status, and Explain it
	reset                      // end any job and connections; the response comes once the rank has stopped
	ping                       // answer at once
	shutdown                   // exit, in good order unless the run is Lost; no response
)

// A request goes from the supervisor to a worker, which answers with one response of the same Serial.
type request struct {
	Serial           uint64
	Operation        operation
	Host, IP, Secret string
	Addresses        []string
	Number, Workers  int
	Call             call
	Transport        string
	Members          []int
	Binding          cores.Binding
	Explain, Lost    bool
}

// A response answers a request. A worker's first, with Serial 0, says who it is.
type response struct {
	Serial uint64
	Number int
	Share  cores.Share
	// LocalSize is the number of ranks that the launcher started on the host, or 0 if unknown.
	LocalSize int
	Address   string
	Status    deadlock.Status
	Yield     yield
	Fault     *fault
}

// A fault is an error on its way between processes, with what callers may ask of it.
type fault struct {
	Text     string
	Usage    bool
	Deadlock *deadlock.Error
	// OfRank is set for a transport.Failure.
	OfRank bool
	Rank   int
	Site   string
	// Symptom marks a lost connection, whose cause is elsewhere.
	Symptom bool
}

func pack(err error) *fault {
	if err == nil {
		return nil
	}
	f := &fault{Text: err.Error(), Usage: usage.Is(err), Symptom: errors.Is(err, tcp.ErrLost)}
	if failure, ok := errors.AsType[*transport.Failure](err); ok {
		f.OfRank, f.Rank, f.Site, f.Text = true, failure.Rank, failure.Site, failure.Err.Error()
	}
	f.Deadlock, _ = errors.AsType[*deadlock.Error](err)
	return f
}

func (f *fault) unpack() (err error) {
	switch {
	case f.Deadlock != nil:
		err = f.Deadlock
	case f.Usage:
		err = usage.Errorf("%s", f.Text)
	default:
		err = errors.New(f.Text)
	}
	if f.OfRank {
		return &transport.Failure{Rank: f.Rank, Site: f.Site, Err: err}
	}
	return err
}
