// Package runnertest runs the runners' test programs on every transport.
package runnertest

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// A Case is a program for P ranks. It checks itself with Expect.
type Case struct {
	P       int
	Program func(transport.Endpoint)
	// Error, if set, is a regular expression that the run's error must match.
	Error string
}

// A Suite is named cases that every worker process knows.
type Suite struct {
	cases map[string]Case
	job   launch.Job[string, bool]
}

// New registers the cases. Call it in a package-level variable, and launch.Serve in TestMain.
func New(name string, cases map[string]Case) Suite {
	return Suite{cases, launch.Register(name, func(ep transport.Endpoint, name string) bool {
		cases[name].Program(ep)
		return true
	})}
}

// Run runs every case on goroutine, sim, shm and tcp.
func (s Suite) Run(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(s.cases)) {
		for _, on := range []string{"goroutine", "sim", "shm", "tcp"} {
			t.Run(name+"/"+on, func(t *testing.T) {
				t.Parallel()
				c, err := s.cases[name], s.run(t, name, on)
				switch {
				case c.Error == "" && err != nil:
					t.Error(err)
				case c.Error != "" && (err == nil || !regexp.MustCompile("(?s)"+c.Error).MatchString(err.Error())):
					t.Errorf("the error is: %v\nwant a match of: %s", err, c.Error)
				}
			})
		}
	}
}

func (s Suite) run(t *testing.T, name, on string) error {
	p := s.cases[name].P
	workers, err := launch.Start(t.Context(), launch.Config{Transport: on, Workers: p})
	if err != nil {
		t.Fatal(err)
	}
	_, err = s.job.Run(t.Context(), workers, launch.Options{P: p, Timeout: time.Minute}, name)
	if closing := workers.Close(); closing != nil && err == nil {
		t.Error(closing)
	}
	return err
}

// Expect fails the run, at the caller's line, unless the values are equal.
func Expect[T any](got, want T) {
	if !reflect.DeepEqual(got, want) {
		panic(fmt.Sprintf("got %v, want %v", got, want))
	}
}
