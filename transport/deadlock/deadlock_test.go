package deadlock

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/goroutine"
)

// watch runs a program, and surveys it without pause until it ends or is found deadlocked.
func watch(p int, program func(transport.Endpoint)) error {
	var watched []*Watched
	var ranks sync.WaitGroup
	defer ranks.Wait()
	for _, carrier := range goroutine.New(p) {
		defer carrier.Interrupt()
		w := Watch(carrier)
		watched = append(watched, w)
		ranks.Go(func() {
			defer func() {
				if cause := recover(); cause != nil && cause != (transport.Interrupted{}) {
					panic(cause)
				}
			}()
			program(w)
			w.End()
		})
	}
	for {
		ended := 0
		err := Detect(func(explain bool) (all []Status) {
			ended = 0
			for _, w := range watched {
				if all = append(all, w.Status(explain)); all[len(all)-1].State == Ended {
					ended++
				}
			}
			return all
		})
		if err != nil || ended == p {
			return err
		}
		time.Sleep(time.Microsecond)
	}
}

func send(ep transport.Endpoint, to int) { ep.Send(to, ep.Allocate(8), transport.Load{}) }

func TestDeadlocksAreReported(t *testing.T) {
	for want, program := range map[string]func(transport.Endpoint){
		"ranks 0 to 2: waiting for a message": func(ep transport.Endpoint) { ep.Receive() },
		"rank 0: ended\n  ranks 1 to 2: waiting at a barrier": func(ep transport.Endpoint) {
			ep.Barrier(0)
			if ep.Rank() > 0 {
				ep.Barrier(0)
			}
		},
		// Messages for a rank at a barrier, or for one that has ended, cannot help.
		"rank 0: waiting for a message\n  rank 1: waiting at a barrier\n  rank 2: ended": func(ep transport.Endpoint) {
			switch ep.Rank() {
			case 0:
				send(ep, 1)
				send(ep, 2)
				ep.Receive()
			case 1:
				ep.Barrier(0)
			}
		},
		"rank 2: process 2 reads\n    so does its child": func(ep transport.Endpoint) {
			ep.Explain(func() string { return fmt.Sprintf("process %d reads\nso does its child\n", ep.Rank()) })
			ep.Receive()
		},
	} {
		var report *Error
		if err := watch(3, program); !errors.As(err, &report) || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want a deadlock ending in %q", err, want)
		}
	}
}

func TestProgressIsNeverMistakenForDeadlock(t *testing.T) {
	const p = pageSize + 3
	err := watch(p, func(ep transport.Endpoint) {
		for range 100 {
			if ep.Rank() > 0 {
				ep.Release(ep.Receive().Bytes)
			}
			send(ep, (ep.Rank()+1)%p)
			ep.Barrier(0)
			if ep.Rank() == 0 {
				ep.Poll()
			}
		}
	})
	if err != nil {
		t.Error(err)
	}
}

// The first survey sees rank 0 before rank 1 asks it something, and rank 1 after it has had the answer.
func TestOneSurveyIsNotEnough(t *testing.T) {
	surveys := [][]Status{
		{{State: Receiving}, {State: Receiving}},
		{{State: Receiving, Received: 1}, {State: Receiving}},
	}
	err := Detect(func(bool) (next []Status) {
		next, surveys = surveys[0], surveys[1:]
		return next
	})
	if err != nil {
		t.Error(err)
	}
}

func TestReportIsBounded(t *testing.T) {
	report := new(Error)
	for rank := range 100 {
		line := fmt.Sprintln(rank, strings.Repeat("é", 1000))
		report.Ranks = append(report.Ranks, Rank{rank, Receiving, shorten(strings.Repeat(line, 50))})
	}
	text := report.Error()
	if len(text) > 100<<10 || !strings.Contains(text, "and 38 more\n") ||
		!strings.HasSuffix(text, "and 76 more ranks") {
		t.Errorf("a report of %d bytes:\n%.5000s", len(text), text)
	}
}

type instant struct{ transport.Endpoint }

func (instant) Size() int                  { return 1 }
func (instant) Receive() transport.Message { return transport.Message{} }

// BenchmarkWait is what watching adds to each wait.
func BenchmarkWait(b *testing.B) {
	w := Watch(instant{})
	for b.Loop() {
		w.Receive()
	}
}
