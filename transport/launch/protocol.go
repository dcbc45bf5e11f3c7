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
	linkToWorker     = control.Link[report, order]
	linkToSupervisor = control.Link[order, report]
)

type verb uint8

// What a supervisor can tell a worker, and the fields of the order that each uses.
const (
	welcome verb = iota // from a supervisor on Host; no report
	listen              // on IP, or an address of its choice, for connections that prove Secret
	connect             // to Addresses, as worker Number
	runJob              // Call on Transport, as one of Members or as all ranks
	survey              // its rank's status, and Explain it
	reset               // end any job and connections; the report comes once the rank has stopped
	ping                // answer at once
	dismiss             // exit, in good order unless the run is Lost; no report
)

// An order goes from the supervisor to a worker, which answers with one report of the same Serial.
type order struct {
	Serial           uint64
	Verb             verb
	Host, IP, Secret string
	Addresses        []string
	Number           int
	Call             call
	Transport        string
	Members          []int
	Explain, Lost    bool
}

// A report answers an order. A worker's first, with Serial 0, says who it is.
type report struct {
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
