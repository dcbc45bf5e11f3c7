package launch

import (
	"cmp"
	"context"
	"net"
	"os"
	"runtime/debug"
	"sync"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport/launch/internal/launcher"
	"github.com/gongbench/gong/transport/launch/internal/profiling"
	"github.com/gongbench/gong/transport/mpi"
	"github.com/gongbench/gong/transport/shm"
	"github.com/gongbench/gong/transport/tcp"
)

// A worker carries out its supervisor's requests. A long one has its own goroutine, so that the next is still read.
type worker struct {
	link     *linkToSupervisor
	settings launcher.Settings
	// secret is set if the worker already knows it, and so spares it a trip across the network.
	secret string
	mpi    *mpi.Node

	supervisorHost string
	tcp            *tcp.Node
	shm            *shm.Node
	rank           *rank
	// endJoin cuts the connecting of tcp short, and waits for it.
	endJoin func()
}

// serve returns the request to shut down, or why the link to its supervisor ended.
func (w *worker) serve(hello response) (*request, error) {
	hello.Share = cores.Own()
	w.link.Send(&hello)
	defer w.link.Close()
	defer w.reset()
	for {
		q, err := w.link.Receive()
		if err != nil {
			return nil, err
		}
		if q.Operation == shutdown {
			return q, nil
		}
		w.handle(q, func(r response, err error) {
			r.Serial, r.Fault = q.Serial, pack(err)
			w.link.Send(&r)
		})
	}
}

func (w *worker) handle(q *request, answer func(response, error)) {
	switch q.Operation {
	case identify:
		w.supervisorHost = q.Host
	case listen:
		answer(w.listen(q))
	case connect:
		w.connect(q, answer)
	case mapMemory:
		var err error
		w.shm, err = shm.Join(q.Addresses[0], q.Number, q.Workers)
		answer(response{}, err)
	case runJob:
		w.run(q, answer)
	case getStatus:
		answer(response{Status: w.rank.status(q.Explain)}, nil)
	case ping:
		answer(response{}, nil)
	case reset:
		w.reset()
		go func(last *rank) {
			if last != nil {
				last.running.Wait()
			}
			answer(response{}, nil)
		}(w.rank)
	}
}

func (w *worker) listen(q *request) (response, error) {
	ip, err := w.settings.OwnIP(q.IP)
	if err == nil {
		w.tcp, err = tcp.Listen(net.JoinHostPort(ip, "0"), cmp.Or(w.secret, q.Secret))
	}
	if err != nil {
		return response{}, err
	}
	return response{Address: w.tcp.Address()}, nil
}

func (w *worker) connect(q *request, answer func(response, error)) {
	ctx, cancel := context.WithCancel(context.Background())
	var joining sync.WaitGroup
	joining.Go(func() { answer(response{}, w.tcp.Join(ctx, q.Number, q.Addresses)) })
	w.endJoin = func() {
		cancel()
		joining.Wait()
	}
}

func (w *worker) run(q *request, answer func(response, error)) {
	options := q.Call.Options
	switch q.Transport {
	case onTCP:
		w.rank = &rank{carrier: w.tcp.Open(q.Members), binding: q.Binding}
	case onSHM:
		w.rank = &rank{carrier: w.shm.Open(q.Members), binding: q.Binding}
	case onMPI:
		w.rank = &rank{carrier: w.mpi.Open(q.Members), binding: q.Binding}
	default:
		paceCollector(q.Transport, options.P)
		go func() {
			all, err := runInProcess(context.Background(), q.Transport, options, q.Call.run)
			answer(response{Yield: all}, err)
		}()
		return
	}
	var stopProfile func() profiling.Part
	if options.Profile {
		var err error
		if stopProfile, err = profiling.Start(1); err != nil {
			answer(response{}, err)
			return
		}
	}
	w.rank.start(options, q.Call.run, func(result part, err error) {
		all := yield{Ranks: []part{result}}
		if options.Profile {
			all.Profiles = []profiling.Part{stopProfile()}
		}
		answer(response{Yield: all}, err)
	})
}

// paceCollector keeps the heap of many goroutine ranks from doubling. It is nearly all buffers, which are quick
// to mark.
func paceCollector(transportName string, p int) {
	const manyRanks, usualPercent, tightPercent = 256, 100, 15
	switch {
	case os.Getenv("GOGC") != "":
	case transportName == onGoroutines && p >= manyRanks:
		debug.SetGCPercent(tightPercent)
	default:
		debug.SetGCPercent(usualPercent)
	}
}

func (w *worker) reset() {
	if w.endJoin != nil {
		w.endJoin()
	}
	if w.rank != nil {
		w.rank.carrier.Interrupt()
	}
	if w.tcp != nil {
		_ = w.tcp.Close() // the next launch makes new connections, whatever became of these
	}
	if w.shm != nil {
		_ = w.shm.Close()
	}
	w.endJoin, w.tcp, w.shm = nil, nil, nil
}
