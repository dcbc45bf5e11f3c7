// Package kerneltest tests a kernel on every runner and transport. A kernel's tests need this much:
//
//	var tester = kerneltest.New(Kernel)
//
//	func TestMain(m *testing.M)      { tester.Main(m) }
//	func TestAnswers(t *testing.T)   { tester.Answers(t) }
//	func TestSteps(t *testing.T)     { tester.Steps(t) }
package kerneltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

const (
	// repetitions is more than one, so that a program that cannot be repeated fails.
	repetitions = 2
	// usualWorkers serves the usual cells with one launch.
	usualWorkers = 16
	timeout      = 10 * time.Minute
)

// A Tester runs one kernel's cells. It keeps its TCP ranks from one cell to the next.
type Tester struct {
	kernel kernels.Kernel
	job    launch.Job[kernels.Params, kernels.Execution]

	mutex   sync.Mutex
	workers *launch.Workers
	size    int
}

// New returns the kernel's tester. Call it once, to initialise a package variable.
func New(kernel kernels.Kernel) *Tester {
	return &Tester{kernel: kernel, job: launch.Register("kerneltest "+kernel.Name,
		func(ep transport.Endpoint, params kernels.Params) kernels.Execution {
			return kernel.Execute(ep, params, repetitions)
		})}
}

// Main is the body of TestMain. It does not return.
func (k *Tester) Main(m *testing.M) {
	launch.Serve()
	status := m.Run()
	if err := k.close(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

// A Cell says what to run. Its Params need a runner, p and n; the seed defaults to 1 and the transport to goroutine.
type Cell struct {
	kernels.Params
	Transport string
	// Options asks for counts or gives sim its machine. P and Timeout are filled in.
	Options launch.Options
}

// A Result is a verified run of a cell.
type Result struct {
	// Params are the cell's, with the defaults filled in.
	Params kernels.Params
	Answer kernels.Answer
	launch.Observations
}

// Run runs the cell, and ends the test if it fails or if any rank's check does.
func (k *Tester) Run(t testing.TB, cell Cell) Result {
	t.Helper()
	params := k.settle(t, cell.Params)
	name := cmp.Or(cell.Transport, "goroutine")
	options := cell.Options
	options.P, options.Timeout = params.P, cmp.Or(options.Timeout, timeout)
	if name == "sim" && options.Machine == nil {
		options.Machine = LinkMachine("")
	}
	var outcome launch.Outcome[kernels.Execution]
	var err error
	if name == "tcp" {
		outcome, err = k.overTCP(options, params)
	} else {
		outcome, err = inProcess(k.kernel, name, options, params, repetitions)
	}
	if err = cmp.Or(err, verdict(outcome.Results)); err != nil {
		t.Fatalf("%s on %s: %v", describe(params), name, err)
	}
	return Result{params, outcome.Results[0].Answer, outcome.Observations}
}

func (k *Tester) settle(t testing.TB, params kernels.Params) kernels.Params {
	t.Helper()
	params.Seed = cmp.Or(params.Seed, 1)
	params, err := k.kernel.Settle(params)
	if err != nil {
		t.Fatal(err)
	}
	return params
}

func inProcess(kernel kernels.Kernel, name string, options launch.Options, params kernels.Params, times int) (launch.Outcome[kernels.Execution], error) {
	results := make([]kernels.Execution, options.P)
	seen, err := launch.Run(context.Background(), name, options, func(ep transport.Endpoint) {
		results[ep.Rank()] = kernel.Execute(ep, params, times)
	})
	return launch.Outcome[kernels.Execution]{Results: results, Observations: seen}, err
}

func (k *Tester) overTCP(options launch.Options, params kernels.Params) (outcome launch.Outcome[kernels.Execution], err error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.size < params.P {
		if err = k.close(); err != nil {
			return outcome, err
		}
		size := max(usualWorkers, params.P)
		if k.workers, err = launch.Start(context.Background(), launch.Config{Transport: "tcp", Workers: size}); err != nil {
			return outcome, err
		}
		k.size = size
	}
	if outcome, err = k.job.Run(context.Background(), k.workers, options, params); err != nil {
		// A launch serves no job after one has failed.
		err = errors.Join(err, k.close())
	}
	return outcome, err
}

func (k *Tester) close() error {
	if k.size == 0 {
		return nil
	}
	k.size = 0
	return k.workers.Close()
}

// verdict returns the first rank's reason for rejecting the result.
func verdict(executions []kernels.Execution) error {
	for rank, execution := range executions {
		if execution.Wrong != "" {
			return fmt.Errorf("the check fails on rank %d: %s", rank, execution.Wrong)
		}
	}
	return nil
}

// each runs a subtest for every variant of every program that is wanted.
func (k *Tester) each(t *testing.T, wanted func(kernels.Program) bool, test func(*testing.T, kernels.Program, kernels.Params)) {
	t.Helper()
	for _, program := range k.kernel.Programs {
		if !wanted(program) {
			continue
		}
		variants := program.Variants
		if variants == nil {
			variants = k.kernel.AllVariants()
		}
		for _, variant := range slices.Concat(variants, program.OnRequest) {
			t.Run(program.Runner+"/"+variant, func(t *testing.T) {
				test(t, program, kernels.Params{Runner: program.Runner, Variant: variant})
			})
		}
	}
}

func everyProgram(kernels.Program) bool { return true }

func describe(params kernels.Params) string {
	text := fmt.Sprintf("%s %s on %s, p = %d, n = %d, seed %d", params.Kernel, params.Variant, params.Runner, params.P, params.N, params.Seed)
	if params.Grid != (kernels.Grid{}) {
		text += fmt.Sprintf(", grid %v", params.Grid)
	}
	if params.Block != 0 {
		text += fmt.Sprintf(", block %d", params.Block)
	}
	if params.Batch != 0 {
		text += fmt.Sprintf(", batch %d", params.Batch)
	}
	return text
}
