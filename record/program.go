package record

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/collective"
	"github.com/gongbench/gong/models/engine"
)

// Program returns the recording as a source for the engine. Its labels are call sites, and the work before a call has
// that call's label. The measured times of modelled calls play no part in it.
func (r *Recording) Program() engine.Program {
	return engine.Program{
		Ranks: r.Ranks,
		Open:  func(rank int) (engine.Source, error) { return r.source(rank) },
		Label: func(label int32) string { return r.siteNames()[label] },
	}
}

// Replay prices the recording on the config's machine.
func (r *Recording) Replay(ctx context.Context, config engine.Config) (engine.Result, error) {
	result, err := engine.Replay(ctx, config, r.Program())
	if _, stuck := errors.AsType[*engine.Deadlock](err); stuck && !r.Complete {
		return result, usage.Errorf("%s cannot be replayed, because %s", r.Path, r.faults()[0])
	}
	return result, err
}

var collectiveKinds = [...]collective.Kind{
	opBarrier: collective.Barrier, opBroadcast: collective.Broadcast, opGather: collective.Gather,
	opGatherv: collective.Gatherv, opScatter: collective.Scatter, opScatterv: collective.Scatterv,
	opAllgather: collective.Allgather, opAllgatherv: collective.Allgatherv, opAlltoall: collective.Alltoall,
	opAlltoallv: collective.Alltoallv, opReduce: collective.Reduce, opAllreduce: collective.Allreduce,
	opReduceScatter: collective.ReduceScatter, opReduceScatterBlock: collective.ReduceScatterBlock,
	opScan: collective.Scan, opExscan: collective.Exscan,
}

var sendModes = [...]engine.Mode{
	actSend: engine.Standard, actSynchronousSend: engine.Synchronous, actBufferedSend: engine.Buffered,
}

// neighbourTag is above every tag of MPI's, and keeps neighbourhood collectives apart from the program's messages.
const neighbourTag = 1 << 31

// A source turns one rank's calls into operations. The recorded requests get the even numbers, and those that stand
// for parts of a call get the odd ones.
type source struct {
	*rank
	decoder *decoder
	left    int64

	label      int32
	ops        []engine.Op
	taken      int
	collective collective.Call

	// places has this rank's place in each communicator that a collective has used.
	places map[int]int
	// parts has the requests that stand for a recorded one, and spare the odd numbers that are free again.
	parts map[int][]int32
	spare []int32
	made  int32
}

func (r *Recording) source(rank int) (*source, error) {
	d, err := r.decoder(rank)
	s := &source{rank: &r.ranks[rank], decoder: d, left: r.ranks[rank].calls}
	s.places, s.parts = map[int]int{0: rank}, map[int][]int32{}
	return s, err
}

// Next implements engine.Source.
func (s *source) Next(op *engine.Op) error {
	for s.taken == len(s.ops) {
		if _, err := s.advance(); err != nil {
			return err
		}
	}
	*op = s.ops[s.taken]
	s.taken++
	return nil
}

// advance reads the next call, and leaves its operations in s.ops.
func (s *source) advance() (*call, error) {
	if s.left == 0 {
		return nil, io.EOF
	}
	c := s.decoder.read()
	if c == nil || c.site >= len(s.sites) || !s.knows(c) {
		return nil, usage.Errorf("%s has changed since it was opened: wait for the recording to end", s.decoder.path)
	}
	s.left--
	s.ops, s.taken, s.label = s.ops[:0], 0, s.sites[c.site].label
	s.spend(engine.Timed, s.decoder.work(c))
	if c.unmodelled() {
		s.spend(engine.Unmodelled, c.duration)
	}
	var receive int32
	for i := range c.actions {
		a := &c.actions[i]
		if a.kind.receives() && a.request == 0 && slices.ContainsFunc(c.actions[i+1:], isSend) {
			// The halves of MPI_Sendrecv run together.
			receive = s.newPart()
			s.transfer(engine.Receive, a, a.peer).Request = receive
			continue
		}
		s.translate(a, s.sites[c.site])
	}
	if receive != 0 {
		s.awaitParts(receive)
	}
	return c, nil
}

func isSend(a action) bool { return a.kind.sends() }

func (s *source) knows(c *call) bool {
	for i := range c.actions {
		a := &c.actions[i]
		if a.communicator >= len(s.communicators) ||
			!a.void && a.operation != opNeighbours && a.peer >= len(s.communicators[a.communicator].peers) {
			return false
		}
	}
	return true
}

func (s *source) translate(a *action, at *site) {
	switch {
	case a.kind == actPolls && at.passing():
		s.spend(engine.Timed, a.work)
		s.spend(engine.Unmodelled, a.polling)
	case a.kind == actPolls && !a.spins():
		s.spend(engine.Timed, a.work)
	case a.void:
	case a.kind.sends():
		op := s.transfer(engine.Send, a, a.peer)
		op.Mode, op.Bytes, op.Resent = sendModes[a.kind], a.bytes, a.resent
	case a.kind.receives():
		s.transfer(engine.Receive, a, a.peer)
	case a.kind == actProbe:
		s.transfer(engine.Probe, a, a.peer)
	case a.kind == actWait && len(s.parts) > 0 && s.parts[a.request] != nil:
		s.awaitParts(s.parts[a.request]...)
		delete(s.parts, a.request)
	case a.kind == actWait:
		s.add(engine.Wait).Request = 2 * int32(a.request)
	case a.kind == actPack:
		s.spend(engine.Timed, a.work)
	case a.kind == actCollective && a.operation == opNeighbours:
		s.exchangeWithNeighbours(a)
	case a.kind == actCollective:
		s.join(a)
	}
}

func (s *source) add(kind engine.OpKind) *engine.Op {
	s.ops = append(s.ops, engine.Op{Kind: kind, Label: s.label})
	return &s.ops[len(s.ops)-1]
}

func (s *source) spend(kind engine.OpKind, nanoseconds int64) {
	if nanoseconds > 0 {
		s.add(kind).Duration = seconds(nanoseconds)
	}
}

func (s *source) transfer(kind engine.OpKind, a *action, peer int) *engine.Op {
	op, c := s.add(kind), &s.communicators[a.communicator]
	op.Peer, op.Communicator, op.Tag, op.Request = c.peers[peer], int32(c.id), int64(a.tag), 2*int32(a.request)
	return op
}

func (s *source) join(a *action) {
	c := &s.communicators[a.communicator]
	place, known := s.places[a.communicator]
	if !known {
		place = slices.Index(c.peers, int32(s.rank.rank))
		s.places[a.communicator] = place
	}
	s.collective = collective.Call{Kind: collectiveKinds[a.operation], Rank: place, Root: a.peer, Bytes: a.bytes}
	if a.communicator != 0 {
		s.collective.Members = c.peers
	}
	if counts := slices.Clone(a.list); a.operation == opAlltoallv {
		s.collective.Counts, s.collective.ReceiveCounts = counts[:len(counts)/2], counts[len(counts)/2:]
	} else if len(counts) > 0 {
		s.collective.Counts = counts
	}
	op := s.add(engine.Collective)
	op.Communicator, op.Request, op.Collective = int32(c.id), 2*int32(a.request), &s.collective
}

func (s *source) exchangeWithNeighbours(a *action) {
	var parts []int32
	start := func(kind engine.OpKind, peer, bytes int64) {
		parts = append(parts, s.newPart())
		op := s.transfer(kind, a, int(peer))
		op.Tag, op.Request, op.Mode, op.Bytes = neighbourTag, parts[len(parts)-1], engine.Standard, bytes
	}
	for _, peer := range a.list[:a.peer] {
		start(engine.Receive, peer, 0)
	}
	for block := range slices.Chunk(a.list[a.peer:], 2) {
		start(engine.Send, block[0], block[1])
	}
	if a.request == 0 {
		s.awaitParts(parts...)
	} else {
		s.parts[a.request] = parts
	}
}

func (s *source) newPart() int32 {
	if last := len(s.spare) - 1; last >= 0 {
		part := s.spare[last]
		s.spare = s.spare[:last]
		return part
	}
	s.made++
	return 2*s.made - 1
}

func (s *source) awaitParts(parts ...int32) {
	for _, part := range parts {
		s.add(engine.Wait).Request = part
	}
	s.spare = append(s.spare, parts...)
}
