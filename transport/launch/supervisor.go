package launch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport/deadlock"
	"github.com/gongbench/gong/transport/launch/internal/control"
)

var errClosed = errors.New("the workers have been closed")

// A supervisor sends requests to a set of workers, and notices when one is lost.
type supervisor struct {
	links  []*linkToWorker
	shares []cores.Share
	// ips has the address at which each worker should listen, or "" where it must choose.
	ips     []string
	secret  string
	silence time.Duration

	// alive ends, with the cause, when any worker is lost.
	alive context.Context
	fail  context.CancelCauseFunc

	mutex      sync.Mutex
	serial     uint64
	pending    map[uint64]chan<- reply
	placements map[Placement][]int
}

type reply struct {
	worker int
	*response
}

func newSupervisor(size int, silence time.Duration) *supervisor {
	s := &supervisor{
		links: make([]*linkToWorker, size), shares: make([]cores.Share, size), ips: make([]string, size),
		silence: silence, pending: map[uint64]chan<- reply{}, placements: map[Placement][]int{},
	}
	s.alive, s.fail = context.WithCancelCause(context.Background())
	return s
}

// receiveResponses hands a worker's responses to whoever awaits them, and returns why its link ended.
func (s *supervisor) receiveResponses(worker int, link *linkToWorker) error {
	for {
		r, err := link.Receive()
		if err != nil {
			return err
		}
		s.mutex.Lock()
		replies := s.pending[r.Serial]
		s.mutex.Unlock()
		if replies != nil {
			replies <- reply{worker, r}
		}
	}
}

// describeLoss says what became of the other end of a link that ended with this error.
func describeLoss(err error, silence time.Duration) string {
	if errors.Is(err, control.ErrSilent) {
		return fmt.Sprintf("has been silent for nearly %v: it is frozen, "+
			"or its network is cut (--silence sets the limit)", silence)
	}
	return gone
}

const gone = "has gone: it was killed, or it crashed or exited"

func (s *supervisor) allWorkers() []int {
	all := make([]int, len(s.links))
	for worker := range all {
		all[worker] = worker
	}
	return all
}

// members returns the workers that run a job, in the order of their ranks.
func (s *supervisor) members(options Options) []int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.placements[options.Placement] == nil {
		s.placements[options.Placement] = options.Placement.sort(s.shares)
	}
	return s.placements[options.Placement][:options.P]
}

// broadcast sends the workers a request, and waits for no answer.
func (s *supervisor) broadcast(r request) {
	for _, link := range s.links {
		if link != nil {
			link.Send(&r)
		}
	}
}

// ask gives each of the workers its request, and gathers their responses.
func (s *supervisor) ask(ctx context.Context, workers []int, requestFor func(worker int) request) ([]*response, error) {
	return s.gather(ctx, s.post(workers, requestFor))
}

// A round is the requests of one serial number.
type round struct {
	serial  uint64
	workers []int
	replies chan reply
}

func (s *supervisor) post(workers []int, requestFor func(worker int) request) round {
	s.mutex.Lock()
	s.serial++
	q := round{s.serial, workers, make(chan reply, len(workers))}
	s.pending[q.serial] = q.replies
	s.mutex.Unlock()
	for _, worker := range workers {
		r := requestFor(worker)
		r.Serial = q.serial
		s.links[worker].Send(&r)
	}
	return q
}

// gather returns the workers' responses. At the first fault or loss, or when the context ends, it returns the root
// cause and the responses so far; the others are nil.
func (s *supervisor) gather(ctx context.Context, q round) ([]*response, error) {
	defer func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		delete(s.pending, q.serial)
	}()
	responses := make([]*response, len(q.workers))
	var symptom error
	var causeOverdue <-chan time.Time
	for due := len(q.workers); due > 0 || symptom != nil; due-- {
		select {
		case <-s.alive.Done():
			return responses, context.Cause(s.alive)
		case <-ctx.Done():
			return responses, context.Cause(ctx)
		case <-causeOverdue:
			return responses, symptom
		case r := <-q.replies:
			responses[slices.Index(q.workers, r.worker)] = r.response
			if r.Fault != nil && !r.Fault.Symptom {
				return responses, r.Fault.unpack()
			}
			if r.Fault != nil && symptom == nil {
				symptom, causeOverdue = r.Fault.unpack(), time.After(grace)
			}
		}
	}
	return responses, nil
}

// connect makes the tcp transport's connections between all workers.
func (s *supervisor) connect(ctx context.Context) error {
	// A lost worker is noticed sooner than this, and is the better explanation.
	ctx, stop := withRunningTimeout(ctx, s.silence,
		fmt.Errorf("the ranks could not all connect to each other within %v: choose their network with --interface",
			s.silence))
	defer stop()
	responses, err := s.ask(ctx, s.allWorkers(), func(worker int) request {
		return request{Operation: listen, IP: s.ips[worker], Secret: s.secret}
	})
	if err != nil {
		return err
	}
	addresses := make([]string, len(responses))
	for worker, r := range responses {
		addresses[worker] = r.Address
	}
	_, err = s.ask(ctx, s.allWorkers(), func(worker int) request {
		return request{Operation: connect, Number: worker, Addresses: addresses}
	})
	if err != nil && ctx.Err() == nil {
		// A worker that dies breaks the others' connecting too.
		select {
		case <-s.alive.Done():
			return context.Cause(s.alive)
		case <-time.After(grace):
		}
	}
	return err
}

// run runs a job whose ranks are a worker each.
func (s *supervisor) run(ctx context.Context, transportName string, job call) (all yield, err error) {
	members := s.members(job.Options)
	shares := make([]cores.Share, len(members))
	for rank, worker := range members {
		shares[rank] = s.shares[worker]
	}
	bindings := cores.Bindings(shares)
	q := s.post(members, func(worker int) request {
		binding := bindings[slices.Index(members, worker)]
		return request{Operation: runJob, Transport: transportName, Call: job, Members: members, Binding: binding}
	})
	ctx, stop := watch(ctx, job.Options.Timeout, func(ctx context.Context, explain bool) []deadlock.Status {
		return s.getStatus(ctx, members, explain)
	})
	defer stop(nil)
	responses, err := s.gather(ctx, q)
	if err != nil {
		return yield{}, err
	}
	for _, r := range responses {
		all.Ranks, all.Profiles = append(all.Ranks, r.Yield.Ranks...), append(all.Profiles, r.Yield.Profiles...)
	}
	return all, nil
}

func (s *supervisor) getStatus(ctx context.Context, members []int, explain bool) []deadlock.Status {
	// The job hears of any loss.
	responses, _ := s.ask(ctx, members, func(int) request { return request{Operation: getStatus, Explain: explain} })
	statuses := make([]deadlock.Status, len(responses))
	for rank, r := range responses {
		if r != nil {
			statuses[rank] = r.Status
		}
	}
	return statuses
}

// runWhole runs a job whose ranks all live in the one worker, which watches them itself.
func (s *supervisor) runWhole(ctx context.Context, transportName string, job call) (yield, error) {
	if timeout := job.Options.Timeout; timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = withRunningTimeout(ctx, timeout+3*grace, timedOut(timeout, make([]deadlock.Status, job.Options.P)))
		defer stop()
	}
	responses, err := s.ask(ctx, s.allWorkers(), func(int) request {
		return request{Operation: runJob, Transport: transportName, Call: job}
	})
	if err != nil {
		return yield{}, err
	}
	return responses[0].Yield, nil
}

func (s *supervisor) close() {
	s.fail(errClosed)
	var closing sync.WaitGroup
	for _, link := range s.links {
		if link != nil {
			closing.Go(link.Close)
		}
	}
	closing.Wait()
}
