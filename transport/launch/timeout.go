package launch

import (
	"context"
	"time"
)

// withRunningTimeout is context.WithTimeoutCause, but leaves out any time for which this process is stopped, as by
// Ctrl-Z. Otherwise a run that is continued would blame its ranks for the pause.
func withRunningTimeout(ctx context.Context, limit time.Duration, cause error) (context.Context, context.CancelFunc) {
	// Steps are long enough not to disturb a measurement. A pause costs at most one.
	const steps = 4
	step := min(time.Second, limit/steps)
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		timer := time.NewTimer(step)
		defer timer.Stop()
		for left := limit; left > 0 && step > 0; left -= step {
			timer.Reset(min(step, left))
			select {
			case <-ctx.Done():
				return
			case <-timer.C:
			}
		}
		cancel(cause)
	}()
	return ctx, func() { cancel(nil) }
}
