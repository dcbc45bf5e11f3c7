package launch

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gongbench/gong/transport/deadlock"
)

const (
	// Checks for a deadlock start after firstCheck, so that short jobs see none, and slow down to slowestCheck.
	firstCheck, slowestCheck = 100 * time.Millisecond, time.Second
	// grace is how long a failed run waits for ranks that may be computing, frozen or about to report a better cause.
	grace = time.Second
)

// A statusGetter returns every rank's status. A rank that does not answer before the context ends counts as running.
type statusGetter func(ctx context.Context, explain bool) []deadlock.Status

// watch returns a context that a deadlock or the timeout ends with its cause. Call stop when the job is over.
func watch(
	ctx context.Context, timeout time.Duration, getStatus statusGetter,
) (_ context.Context, stop context.CancelCauseFunc) {
	ctx, fail := context.WithCancelCause(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		fail(monitor(ctx, timeout, getStatus))
	}()
	return ctx, func(cause error) {
		fail(cause)
		<-stopped
	}
}

func monitor(ctx context.Context, timeout time.Duration, getStatus statusGetter) error {
	inTime := ctx
	if timeout > 0 {
		var stop context.CancelFunc
		inTime, stop = withRunningTimeout(ctx, timeout, context.DeadlineExceeded)
		defer stop()
	}
	for pause := firstCheck; inTime.Err() == nil; pause = min(2*pause, slowestCheck) {
		select {
		case <-inTime.Done():
		case <-time.After(pause):
			err := deadlock.Detect(func(explain bool) []deadlock.Status { return getStatus(inTime, explain) })
			if err != nil && inTime.Err() == nil {
				return err
			}
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	ctx, stop := context.WithTimeout(ctx, grace)
	defer stop()
	return timedOut(timeout, getStatus(ctx, false))
}

// timedOut names the ranks that the others may be waiting for, or else those that wait.
func timedOut(timeout time.Duration, statuses []deadlock.Status) error {
	var running, waiting []int
	for rank, status := range statuses {
		if status.State == deadlock.Running {
			running = append(running, rank)
		} else if status.State != deadlock.Ended {
			waiting = append(waiting, rank)
		}
	}
	who := ""
	if running != nil {
		who = " with " + listRanks(running) + " still running"
	} else if waiting != nil {
		who = " with " + listRanks(waiting) + " waiting"
	}
	return fmt.Errorf("timed out after %v%s: raise --timeout if the run needs longer", timeout, who)
}

func listRanks(ranks []int) string {
	const most = 8
	var numbers []string
	for _, rank := range ranks[:min(most, len(ranks))] {
		numbers = append(numbers, strconv.Itoa(rank))
	}
	switch list := strings.Join(numbers, ", "); {
	case len(ranks) == 1:
		return "rank " + list
	case len(ranks) > most:
		return fmt.Sprintf("ranks %s and %d more", list, len(ranks)-most)
	default:
		return "ranks " + list
	}
}
