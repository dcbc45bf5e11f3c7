//go:build mpi

package mpi

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/conformance"
)

// Every process of the MPI job runs these tests, in the same order. libraries_test.go starts them.

var node *Node

func TestMain(m *testing.M) {
	var err error
	if node, err = Join(); err == nil {
		if status := m.Run(); status != 0 {
			node.Abort(status)
		}
		err = node.Close()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

var decoders = make(map[int]*json.Decoder)

// run runs the program on the last p workers. Each worker tells all the others how its rank ended.
func run(p int, program func(transport.Endpoint)) error {
	members, interrupt := make([]int, p), func() {}
	for rank := range members {
		members[rank] = node.Size() - 1 - rank
	}
	own := make(chan error, 1)
	if node.Rank() >= node.Size()-p {
		carrier := node.Open(members)
		interrupt = carrier.Interrupt
		go func() {
			own <- conformance.Carriers(func(int) []transport.Carrier { return []transport.Carrier{carrier} }).Run(1,
				program)
		}()
	} else {
		own <- nil
	}
	endings := make(chan string)
	go func() { endings <- announce(<-own) }()
	for peer := range node.Size() {
		if peer != node.Rank() {
			go listen(decoder(peer), endings)
		}
	}
	var failures []string
	for range node.Size() {
		if ending := <-endings; ending != "" {
			failures = append(failures, ending)
			interrupt()
		}
	}
	if failures != nil {
		return errors.New(strings.Join(failures, "; "))
	}
	return nil
}

func decoder(peer int) *json.Decoder {
	if decoders[peer] == nil {
		decoders[peer] = json.NewDecoder(node.Control(peer))
	}
	return decoders[peer]
}

func listen(from *json.Decoder, endings chan<- string) {
	var ending string
	if err := from.Decode(&ending); err != nil {
		ending = err.Error()
	}
	endings <- ending
}

func announce(failure error) (ending string) {
	if failure != nil {
		ending = failure.Error()
	}
	for peer := range node.Size() {
		if peer != node.Rank() {
			if err := json.NewEncoder(node.Control(peer)).Encode(ending); err != nil {
				return err.Error()
			}
		}
	}
	return ending
}

func TestConformance(t *testing.T) {
	for p := 1; p <= node.Size(); p++ {
		conformance.TestCarrier(t, conformance.Func(run), p)
	}
}

func TestSendsProgressWhileTheSenderComputes(t *testing.T) {
	// The sender calls nothing more, and the run ends only once the message has come.
	err := run(min(2, node.Size()), func(ep transport.Endpoint) {
		if ep.Rank() == 0 {
			ep.Send(ep.Size()-1, ep.Allocate(16<<20), transport.Load{})
		}
		if ep.Rank() == ep.Size()-1 && len(ep.Receive().Bytes) != 16<<20 {
			ep.Abort(errors.New("the message was cut"))
		}
	})
	if err != nil {
		t.Error(err)
	}
}

func TestGoKeepsItsSignals(t *testing.T) {
	var nowhere *int
	err := run(1, func(ep transport.Endpoint) { *nowhere = ep.Rank() })
	if err == nil || !strings.Contains(err.Error(), "nil pointer") {
		t.Errorf("a nil dereference gave %v", err)
	}
}

func TestUnreadMessagesDoNotHoldUpClose(t *testing.T) {
	if err := run(node.Size(),
		func(ep transport.Endpoint) { ep.Send(0, ep.Allocate(1<<20), transport.Load{}) }); err != nil {
		t.Error(err)
	}
}

// This test comes last, because it closes a stream.
func TestControlStream(t *testing.T) {
	if node.Size() < 2 || node.Rank() > 1 {
		t.Skip("it takes workers 0 and 1")
	}
	conn, text := node.Control(1-node.Rank()), strings.Repeat("gong", 100_000)
	if node.Rank() == 0 {
		_, err := io.WriteString(conn, text)
		if err := errors.Join(err, conn.Close()); err != nil {
			t.Error(err)
		}
		return
	}
	if err := conn.SetDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	got, err := io.ReadAll(io.MultiReader(decoder(0).Buffered(), conn))
	if err != nil || strings.TrimSpace(string(got)) != text {
		t.Errorf("%d of %d bytes came, with error %v", len(got), len(text), err)
	}
}
