package kernels

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/gongbench/gong/transport"
)

// An Answer is a kernel's result in a few named numbers.
type Answer map[string]json.Number

// Integer makes one number of an Answer.
func Integer(value int64) json.Number { return json.Number(strconv.FormatInt(value, 10)) }

// Real makes one number of an Answer. The value must be finite.
func Real(value float64) json.Number { return json.Number(strconv.FormatFloat(value, 'g', -1, 64)) }

// An Execution is what one rank reports of a program's run.
type Execution struct {
	Spans []Span
	// Answer is set on rank 0.
	Answer Answer
	// Wrong says why the check failed, or is empty.
	Wrong string
}

// Execute runs the kernel's program for settled params on one rank, so many times, and checks the last result.
func (k Kernel) Execute(ep transport.Endpoint, params Params, repetitions int) Execution {
	return k.ExecuteFor(ep, params, repetitions, 0)
}

// ExecuteFor is Execute, but ends the repetitions early once they have taken so many seconds, if that is not 0.
func (k Kernel) ExecuteFor(ep transport.Endpoint, params Params, repetitions int, seconds float64) Execution {
	return k.ExecuteWithin(ep, params, repetitions, Budget{Seconds: seconds})
}

// ExecuteWithin is ExecuteFor with a whole Budget.
func (k Kernel) ExecuteWithin(ep transport.Endpoint, params Params, repetitions int, budget Budget) Execution {
	program, err := k.Program(params.Runner)
	if err != nil {
		ep.Abort(err)
	}
	region := &Region{ep: ep, restore: func() {}, spans: make([]Span, 0, repetitions), budget: budget}
	share := program.Run(ep, params, region)
	if len(region.spans) != cap(region.spans) || region.running {
		ep.Abort(fmt.Errorf("%s on %s left its timed region early: loop until region.Next() is false", k.Name, params.Runner))
	}
	// No rank's check may send to a rank whose runner is still receiving.
	ep.Barrier(0)
	execution := Execution{Spans: region.spans}
	if execution.Answer, err = share.Check(Group{ep}); err != nil {
		execution.Wrong = err.Error()
	}
	return execution
}
