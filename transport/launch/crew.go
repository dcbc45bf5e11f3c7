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

// A crew is the supervisor's side of a set of workers.
type crew struct {
	links  []*linkToWorker
	shares []cores.Share
	// ips has the address at which each worker should listen, or "" where it must choose.
	ips     []string
	secret  string
	silence time.Duration

	// alive ends, with the cause, when any worker is lost.
	alive context.Context
	lose  context.CancelCauseFunc

	mutex   sync.Mutex
	serial  uint64
	pending map[uint64]chan<- reply
	orders  map[Placement][]int
}

type reply struct {
	worker int
	*report
}

func newCrew(size int, silence time.Duration) *crew {
	c := &crew{
		links: make([]*linkToWorker, size), shares: make([]cores.Share, size), ips: make([]string, size),
		silence: silence, pending: map[uint64]chan<- reply{}, orders: map[Placement][]int{},
	}
	c.alive, c.lose = context.WithCancelCause(context.Background())
	return c
}

// hear hands a worker's reports to whoever awaits them, and returns why its link ended.
func (c *crew) hear(worker int, link *linkToWorker) error {
	for {
		r, err := link.Receive()
		if err != nil {
			return err
		}
		c.mutex.Lock()
		replies := c.pending[r.Serial]
		c.mutex.Unlock()
		if replies != nil {
			replies <- reply{worker, r}
		}
	}
}

// fate words the error with which a link ended.
func fate(err error, silence time.Duration) string {
	if errors.Is(err, control.ErrSilent) {
		return fmt.Sprintf("has been silent for nearly %v: it is frozen, or its network is cut (--silence sets the limit)", silence)
	}
	return gone
}

const gone = "has gone: it was killed, or it crashed or exited"

func (c *crew) everyone() []int {
	all := make([]int, len(c.links))
	for worker := range all {
		all[worker] = worker
	}
	return all
}

// members returns the workers that run a job, in the order of their ranks.
func (c *crew) members(options Options) []int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.orders[options.Placement] == nil {
		c.orders[options.Placement] = options.Placement.order(c.shares)
	}
	return c.orders[options.Placement][:options.P]
}

// tell gives the workers an order, and waits for no answer.
func (c *crew) tell(o order) {
	for _, link := range c.links {
		if link != nil {
			link.Send(&o)
		}
	}
}

// ask gives each of the workers its order, and gathers their reports.
func (c *crew) ask(ctx context.Context, workers []int, orderFor func(worker int) order) ([]*report, error) {
	return c.gather(ctx, c.post(workers, orderFor))
}

// A request is the orders of one serial number.
type request struct {
	serial  uint64
	workers []int
	replies chan reply
}

func (c *crew) post(workers []int, orderFor func(worker int) order) request {
	c.mutex.Lock()
	c.serial++
	q := request{c.serial, workers, make(chan reply, len(workers))}
	c.pending[q.serial] = q.replies
	c.mutex.Unlock()
	for _, worker := range workers {
		o := orderFor(worker)
		o.Serial = q.serial
		c.links[worker].Send(&o)
	}
	return q
}

// gather returns the workers' reports. At the first fault or loss, or when the context ends, it returns the root
// cause and the reports so far; the others are nil.
func (c *crew) gather(ctx context.Context, q request) ([]*report, error) {
	defer func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		delete(c.pending, q.serial)
	}()
	reports := make([]*report, len(q.workers))
	var symptom error
	var patience <-chan time.Time
	for due := len(q.workers); due > 0 || symptom != nil; due-- {
		select {
		case <-c.alive.Done():
			return reports, context.Cause(c.alive)
		case <-ctx.Done():
			return reports, context.Cause(ctx)
		case <-patience:
			return reports, symptom
		case r := <-q.replies:
			reports[slices.Index(q.workers, r.worker)] = r.report
			if r.Fault != nil && !r.Fault.Symptom {
				return reports, r.Fault.unpack()
			}
			if r.Fault != nil && symptom == nil {
				symptom, patience = r.Fault.unpack(), time.After(grace)
			}
		}
	}
	return reports, nil
}

// connect makes the tcp transport's connections between all workers.
func (c *crew) connect(ctx context.Context) error {
	// A lost worker is noticed sooner than this, and is the better explanation.
	ctx, stop := context.WithTimeoutCause(ctx, c.silence,
		fmt.Errorf("the ranks could not all connect to each other within %v: choose their network with --interface", c.silence))
	defer stop()
	reports, err := c.ask(ctx, c.everyone(), func(worker int) order { return order{Verb: listen, IP: c.ips[worker], Secret: c.secret} })
	if err != nil {
		return err
	}
	addresses := make([]string, len(reports))
	for worker, r := range reports {
		addresses[worker] = r.Address
	}
	_, err = c.ask(ctx, c.everyone(), func(worker int) order { return order{Verb: connect, Number: worker, Addresses: addresses} })
	if err != nil && ctx.Err() == nil {
		// A worker that dies breaks the others' connecting too.
		select {
		case <-c.alive.Done():
			return context.Cause(c.alive)
		case <-time.After(grace):
		}
	}
	return err
}

// run runs a job whose ranks are a worker each.
func (c *crew) run(ctx context.Context, transportName string, job call) (all yield, err error) {
	members := c.members(job.Options)
	q := c.post(members, func(int) order { return order{Verb: runJob, Transport: transportName, Call: job, Members: members} })
	ctx, stop := watch(ctx, job.Options.Timeout, func(ctx context.Context, explain bool) []deadlock.Status {
		return c.survey(ctx, members, explain)
	})
	defer stop(nil)
	reports, err := c.gather(ctx, q)
	if err != nil {
		return yield{}, err
	}
	for _, r := range reports {
		all.Ranks, all.Profiles = append(all.Ranks, r.Yield.Ranks...), append(all.Profiles, r.Yield.Profiles...)
	}
	return all, nil
}

func (c *crew) survey(ctx context.Context, members []int, explain bool) []deadlock.Status {
	reports, _ := c.ask(ctx, members, func(int) order { return order{Verb: survey, Explain: explain} }) // the job hears of any loss
	statuses := make([]deadlock.Status, len(reports))
	for rank, r := range reports {
		if r != nil {
			statuses[rank] = r.Status
		}
	}
	return statuses
}

// runWhole runs a job whose ranks all live in the crew's one worker, which watches them itself.
func (c *crew) runWhole(ctx context.Context, transportName string, job call) (yield, error) {
	if timeout := job.Options.Timeout; timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeoutCause(ctx, timeout+3*grace, timedOut(timeout, make([]deadlock.Status, job.Options.P)))
		defer stop()
	}
	reports, err := c.ask(ctx, c.everyone(), func(int) order { return order{Verb: runJob, Transport: transportName, Call: job} })
	if err != nil {
		return yield{}, err
	}
	return reports[0].Yield, nil
}

func (c *crew) close() {
	c.lose(errClosed)
	var closing sync.WaitGroup
	for _, link := range c.links {
		if link != nil {
			closing.Go(link.Close)
		}
	}
	closing.Wait()
}
