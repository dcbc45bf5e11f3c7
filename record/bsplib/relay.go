package bsplib

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"

	"github.com/gongbench/gong/internal/socketpair"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// The barrier's flags that are the relay's own. state.c has the rest.
const (
	failedFlag uint64 = 1 << iota
	aliveFlag
)

// A relayed is what each rank's relay is told.
type relayed struct {
	Startup startup
	// Cores is how many the ranks may use between them.
	Cores int
}

// Each rank's result is its program's exit status.
var relayJob = launch.Register("bsplib/relay", func(ep transport.Endpoint, job relayed) int {
	status, err := relayProgram(ep, job)
	if err != nil {
		ep.Abort(err)
	}
	// The others may have asked for fewer ranks, or still be in the sequential part.
	for ep.Barrier(0)&aliveFlag != 0 {
		continue
	}
	return status
})

// runtimeSays marks a failure whose text is the runtime's own, and already names the line and the rank.
const runtimeSays = "BSPlib: "

func (s startup) throughRelays(ctx context.Context, transportName string, p int) error {
	workers, err := launch.Start(ctx, launch.Config{Transport: transportName, Workers: p})
	if err != nil {
		return err
	}
	options := launch.Options{P: p}
	layout := workers.Layout(options)
	if !layout.Oversubscribed {
		layout.Cores = p
	}
	outcome, err := relayJob.Run(ctx, workers, options, relayed{s, layout.Cores})
	if failure, ok := errors.AsType[*transport.Failure](err); ok {
		if text, ours := strings.CutPrefix(failure.Err.Error(), runtimeSays); ours {
			fmt.Fprintln(os.Stderr, text)
			err = ExitError{1}
		}
	}
	if err = cmp.Or(err, workers.Close()); err == nil && outcome.Results[0] != 0 {
		return ExitError{outcome.Results[0]}
	}
	return err
}

func relayProgram(ep transport.Endpoint, job relayed) (status int, err error) {
	ctx, kill := context.WithCancel(context.Background())
	defer kill()
	command, err := job.Startup.command(ctx, ep.Rank(), ep.Size(), job.Cores)
	if err != nil {
		return 0, err
	}
	pair, err := socketpair.New()
	if err != nil {
		return 0, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "relay"), os.NewFile(uintptr(pair[1]), "relay")
	defer ours.Close() //nolint:errcheck // The program has ended, or is about to be killed.
	pass(command, "RELAY", theirs)
	// The program is killed when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := start(command); err != nil {
		return 0, err
	}
	r := relay{ep: ep, ReadWriter: bufio.NewReadWriter(bufio.NewReader(ours), bufio.NewWriter(ours))}
	for err == nil {
		err = r.exchange()
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, syscall.ECONNRESET) {
		return 0, err
	}
	err = exitOf(command.Wait())
	if exit, ok := errors.AsType[ExitError](err); ok && ep.Rank() == 0 {
		return exit.Status, nil
	}
	return 0, err
}

// A relay carries one rank's exchanges. relay.c is its other end, and describes the frames.
type relay struct {
	*bufio.ReadWriter
	ep transport.Endpoint
	// number counts the exchanges. It starts each message, since a faster rank may be in the next one.
	number uint64
	early  []transport.Message
}

const numberSize = 8

func (r *relay) readPair() (first, second uint64, err error) {
	var pair [2]uint64
	_, err = io.ReadFull(r, transport.Bytes(pair[:]))
	return pair[0], pair[1], err
}

// exchange returns io.EOF if the program has ended instead of starting one.
func (r *relay) exchange() error {
	flags, messages, err := r.readPair()
	if err != nil {
		return err
	}
	for range messages {
		to, buffer, err := r.readMessage()
		if err != nil {
			return fmt.Errorf("the program died in the middle of a bsp_sync: %s", err.Error())
		}
		if flags&failedFlag != 0 {
			return errors.New(runtimeSays + string(buffer[numberSize:]))
		}
		r.ep.Send(to, buffer, transport.Load{})
	}
	r.answer(r.ep.Barrier(flags | aliveFlag))
	r.number++
	return nil
}

func (r *relay) readMessage() (to int, buffer []byte, err error) {
	peer, length, err := r.readPair()
	if err != nil {
		return 0, nil, err
	}
	buffer = r.ep.Allocate(numberSize + int(length))
	binary.NativeEndian.PutUint64(buffer, r.number)
	_, err = io.ReadFull(r, buffer[numberSize:])
	return int(peer), buffer, err
}

// answer ignores a program that has gone, which the next read finds.
func (r *relay) answer(flags uint64) {
	arrived := r.early
	r.early = nil
	for m, ok := r.ep.Poll(); ok; m, ok = r.ep.Poll() {
		if binary.NativeEndian.Uint64(m.Bytes) == r.number {
			arrived = append(arrived, m)
		} else {
			r.early = append(r.early, m)
		}
	}
	_, _ = r.Write(transport.Bytes([]uint64{flags, uint64(len(arrived))}))
	for _, m := range arrived {
		_, _ = r.Write(transport.Bytes([]uint64{uint64(m.From), uint64(len(m.Bytes) - numberSize)}))
		_, _ = r.Write(m.Bytes[numberSize:])
		r.ep.Release(m.Bytes)
	}
	_ = r.Flush()
}
