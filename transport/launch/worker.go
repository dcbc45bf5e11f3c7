package launch

import (
	"cmp"
	"context"
	"net"
	"sync"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport/launch/internal/launcher"
	"github.com/gongbench/gong/transport/launch/internal/profiling"
	"github.com/gongbench/gong/transport/mpi"
	"github.com/gongbench/gong/transport/tcp"
)

// A worker carries out its supervisor's orders. Whatever takes long has its own goroutine, so that all are heard.
type worker struct {
	link     *linkToSupervisor
	settings launcher.Settings
	// secret is set if the worker already knows it, and so spares it a trip across the network.
	secret string
	mpi    *mpi.Node

	supervisorHost string
	tcp            *tcp.Node
	rank           *rank
	// endJoin cuts the connecting of tcp short, and waits for it.
	endJoin func()
}

// serve returns the order that dismissed the worker, or why the link to its supervisor ended.
func (w *worker) serve(hello report) (*order, error) {
	hello.Share = cores.Own()
	w.link.Send(&hello)
	defer w.link.Close()
	defer w.reset()
	for {
		o, err := w.link.Receive()
		if err != nil {
			return nil, err
		}
		if o.Verb == dismiss {
			return o, nil
		}
		w.obey(o, func(r report, err error) {
			r.Serial, r.Fault = o.Serial, pack(err)
			w.link.Send(&r)
		})
	}
}

func (w *worker) obey(o *order, answer func(report, error)) {
	switch o.Verb {
	case welcome:
		w.supervisorHost = o.Host
	case listen:
		answer(w.listen(o))
	case connect:
		w.connect(o, answer)
	case runJob:
		w.run(o, answer)
	case survey:
		answer(report{Status: w.rank.status(o.Explain)}, nil)
	case ping:
		answer(report{}, nil)
	case reset:
		w.reset()
		go func(last *rank) {
			if last != nil {
				last.running.Wait()
			}
			answer(report{}, nil)
		}(w.rank)
	}
}

func (w *worker) listen(o *order) (report, error) {
	ip, err := w.settings.OwnIP(o.IP)
	if err == nil {
		w.tcp, err = tcp.Listen(net.JoinHostPort(ip, "0"), cmp.Or(w.secret, o.Secret))
	}
	if err != nil {
		return report{}, err
	}
	return report{Address: w.tcp.Address()}, nil
}

func (w *worker) connect(o *order, answer func(report, error)) {
	ctx, cancel := context.WithCancel(context.Background())
	var joining sync.WaitGroup
	joining.Go(func() { answer(report{}, w.tcp.Join(ctx, o.Number, o.Addresses)) })
	w.endJoin = func() {
		cancel()
		joining.Wait()
	}
}

func (w *worker) run(o *order, answer func(report, error)) {
	options := o.Call.Options
	switch o.Transport {
	case onTCP:
		w.rank = &rank{carrier: w.tcp.Open(o.Members)}
	case onMPI:
		w.rank = &rank{carrier: w.mpi.Open(o.Members)}
	default:
		go func() {
			all, err := runInProcess(context.Background(), o.Transport, options, o.Call.run)
			answer(report{Yield: all}, err)
		}()
		return
	}
	var stopProfile func() profiling.Part
	if options.Profile {
		var err error
		if stopProfile, err = profiling.Start(1); err != nil {
			answer(report{}, err)
			return
		}
	}
	w.rank.start(options, o.Call.run, func(result part, err error) {
		all := yield{Ranks: []part{result}}
		if options.Profile {
			all.Profiles = []profiling.Part{stopProfile()}
		}
		answer(report{Yield: all}, err)
	})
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
	w.endJoin, w.tcp = nil, nil
}
