package engine_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/collective"
	"github.com/gongbench/gong/models/engine"
)

type ops = []engine.Op

func programOf(ranks ...ops) engine.Program {
	return engine.Program{Ranks: len(ranks), Open: func(rank int) (engine.Source, error) {
		return engine.Batches(1, func(_ int, list ops) ops { return append(list, ranks[rank]...) }), nil
	}}
}

func work(operations float64) engine.Op { return engine.Op{Work: models.Work{Operations: operations}} }
func wait(request int32) engine.Op      { return engine.Op{Kind: engine.Wait, Request: request} }

func send(to int32, bytes, tag int64) engine.Op {
	return engine.Op{Kind: engine.Send, Mode: engine.Standard, Peer: to, Bytes: bytes, Tag: tag}
}

func receive(from int32, tag int64) engine.Op {
	return engine.Op{Kind: engine.Receive, Peer: from, Tag: tag}
}

func started(op engine.Op, request int32) engine.Op {
	op.Request = request
	return op
}

func join(kind collective.Kind, bytes int64) engine.Op {
	return engine.Op{Kind: engine.Collective, Collective: &collective.Call{Kind: kind, Bytes: bytes}}
}

// testMachine's link keeps the source busy for 2 and 1 a word, takes 10, and keeps the destination busy for 3.
func testMachine() *models.Machine {
	return &models.Machine{
		Abstract: true,
		Link: &models.Link{
			Send: models.Curve{{Fixed: 2, Slope: 1}}, Wire: models.Constant(10), Receive: models.Constant(3), Eager: 80,
		},
		BSP:   &models.BSP{G: 2, L: 50},
		LogGP: &models.LogGP{Latency: 20, Overhead: 3, Gap: 4, GapPerByte: 1, Eager: 80},
	}
}

var allModels = []string{"link", "bsp", "loggp"}

func replay(t testing.TB, config engine.Config, program engine.Program) engine.Result {
	t.Helper()
	if config.Machine == nil {
		config.Machine = testMachine()
	}
	result, err := engine.Replay(t.Context(), config, program)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestPointToPoint(t *testing.T) {
	other := func(op engine.Op) engine.Op {
		op.Communicator = 1
		return op
	}
	for name, c := range map[string]struct {
		ranks []ops
		want  []float64
	}{
		"a small send does not wait":  {[]ops{{send(1, 80, 0)}, {work(100), receive(0, 0)}}, []float64{12, 103}},
		"a large one to a ready rank": {[]ops{{send(1, 88, 0)}, {receive(0, 0)}}, []float64{13, 26}},
		"a large one to a late rank":  {[]ops{{send(1, 88, 0)}, {work(100), receive(0, 0)}}, []float64{113, 126}},
		"a receive posted early": {
			[]ops{{send(1, 88, 0)}, {started(receive(0, 0), 1), work(100), wait(1)}}, []float64{13, 103},
		},
		"a send that is awaited later": {
			[]ops{{started(send(1, 88, 0), 7), work(50), wait(7), wait(7)}, {work(20), receive(0, 0)}},
			[]float64{63, 46},
		},
		"tags choose": {
			[]ops{{send(1, 8, 1), work(100), send(1, 8, 2)}, {receive(0, 2), receive(0, 1)}}, []float64{106, 122},
		},
		"any tag takes the oldest": {
			[]ops{{send(1, 8, 1), work(100), send(1, 8, 2)}, {receive(0, engine.Any), work(7), receive(0, 2)}},
			[]float64{106, 119},
		},
		"communicators keep messages apart": {
			[]ops{{send(1, 8, 0), work(100), other(send(1, 8, 0))}, {other(receive(0, 0)), receive(0, 0)}},
			[]float64{106, 122},
		},
		"a probe sees the envelope of a large message": {
			[]ops{{send(1, 88, 0)}, {{Kind: engine.Probe}, receive(0, 0)}}, []float64{25, 38},
		},
	} {
		for _, program := range bothMatchings(c.ranks) {
			if got := replay(t, engine.Config{}, program).Finish; !slices.Equal(got, c.want) {
				t.Errorf("%s, any source %v: got %v, want %v", name, program.AnySource, got, c.want)
			}
		}
	}
}

func bothMatchings(ranks []ops) [2]engine.Program {
	programs := [2]engine.Program{programOf(ranks...), programOf(ranks...)}
	programs[1].AnySource = true
	return programs
}

func TestAnySourceTakesTheFirstToArrive(t *testing.T) {
	program := programOf(
		ops{receive(engine.Any, 0), work(1000), receive(1, 0)}, ops{work(100), send(0, 8, 0)},
		ops{work(50), send(0, 8, 0)})
	program.AnySource = true
	if got := replay(t, engine.Config{}, program).Time; got != 50+16+1000+3 {
		t.Errorf("took %v, want 1069", got)
	}
}

func TestCardsQueueOnlyWhatOverlaps(t *testing.T) {
	const perNode, words = 32, 1 << 17
	machine := testMachine()
	machine.Link.RanksPerNode, machine.Link.Card = perNode, 1
	machine.BSP.RanksPerNode, machine.BSP.Card = perNode, machine.BSP.G
	machine.LogGP.RanksPerNode = perNode
	shift := func(senders int, stagger float64) engine.Program {
		ranks := make([]ops, 2*perNode)
		for s := range int32(senders) {
			ranks[s] = ops{work(stagger * float64(s)), send(s+perNode, 8*words, 0)}
			ranks[s+perNode] = ops{receive(s, 0)}
		}
		return programOf(ranks...)
	}
	for model, formula := range map[string]float64{
		"link":  machine.Link.Message(2*perNode, 0, perNode, words).Total(),
		"bsp":   words*machine.BSP.G + machine.BSP.L,
		"loggp": machine.LogGP.Message(0, perNode, 8*words),
	} {
		config := engine.Config{Machine: machine, Model: model}
		lone, all := replay(t, config, shift(1, 0)).Time, replay(t, config, shift(perNode, 0)).Time
		if lone != formula || math.Abs(all/lone-perNode) > 0.1 {
			t.Errorf("%s: one sender takes %v, and %v by formula; %d take %.2f times as long", model, lone, formula,
				perNode, all/lone)
		}
		if apart := replay(t, config, shift(perNode, lone)).Time; model != "bsp" && apart != perNode*lone {
			t.Errorf("%s: senders that take turns need %v, want %v", model, apart, perNode*lone)
		}
	}
}

func TestManyNodesQueueAtOneCard(t *testing.T) {
	machine := testMachine()
	machine.Link.RanksPerNode, machine.Link.Card = 2, 1
	program := programOf(ops{receive(2, 0)}, ops{receive(4, 0)}, ops{send(0, 80, 0)}, nil, ops{send(1, 80, 0)})
	if got := replay(t, engine.Config{Machine: machine}, program).Finish[:2]; !slices.Equal(got, []float64{25, 35}) {
		t.Errorf("got %v, want 25 and 35", got)
	}
}

func TestBarriersCostWhatLinksImply(t *testing.T) {
	program := programOf(slices.Repeat([]ops{{{Kind: engine.Barrier}}}, 1024)...)
	machine := testMachine()
	if got := replay(t, engine.Config{Machine: machine}, program).Time; got != 10*15 {
		t.Errorf("took %v, want 10 rounds of 15", got)
	}
	machine.Link.RanksPerNode, machine.Link.Node = 32, &models.Link{Wire: models.Constant(1)}
	if got := replay(t, engine.Config{Machine: machine}, program).Time; got != 5*1+5*15 {
		t.Errorf("on a cluster it took %v, want 5 rounds of 1 and 5 of 15", got)
	}
}

func TestFurtherOverheads(t *testing.T) {
	machine := testMachine()
	machine.Link.Exchange, machine.Link.Connect = models.Constant(100), 1000
	pingPong := programOf(ops{send(1, 8, 0), receive(1, 0)}, ops{receive(0, 0), send(0, 8, 0)})
	exchange := programOf(ops{send(1, 8, 0), receive(1, 0)}, ops{send(0, 8, 0), receive(0, 0)})
	config := engine.Config{Machine: machine}
	if a, b := replay(t, config, pingPong).Time, replay(t, config, exchange).Time; a != 1000+2*16 || b != 1000+16+100 {
		t.Errorf("a ping-pong takes %v and an exchange %v, want 1032 and 1116", a, b)
	}
}

func TestAResentMessageIsCheaper(t *testing.T) {
	machine, again := testMachine(), send(1, 8, 0)
	machine.Link.Resent, again.Resent = models.Constant(0.5), true
	program := programOf(ops{send(1, 8, 0), work(100), again}, ops{receive(0, 0), receive(0, 0)})
	if got := replay(t, engine.Config{Machine: machine.Clone()}, program).Time; got != 103+16/2 {
		t.Errorf("took %v, want 111", got)
	}
}

func TestSuperstepsEndWhenEveryRankWaits(t *testing.T) {
	program := programOf(
		ops{work(100), send(1, 80, 0), send(2, 40, 0), receive(2, 0), work(5)},
		ops{receive(0, 0), work(30)},
		ops{work(20), receive(0, 0), work(10), send(0, 8, 0)})
	got := replay(t, engine.Config{Model: "bsp"}, program)
	if want := (engine.Supersteps{W: 135, WorkTime: 135, H: 16, S: 2}); *got.Supersteps != want ||
		got.Time != 135+2*16+2*50 {
		t.Errorf("got %v and %+v, want 267 and %+v", got.Time, *got.Supersteps, want)
	}
}

func TestSuperstepsOnSharedCores(t *testing.T) {
	machine := testMachine()
	machine.Cores = 2
	barrier := engine.Op{Kind: engine.Barrier}
	for busy, want := range map[int]float64{1: 100 + 10*2/4 + 50, 8: 400 + 10*2 + 50} {
		ranks := slices.Repeat([]ops{{barrier}}, 8)
		for rank := range int32(busy) {
			ranks[rank] = ops{work(100), send(rank^1, 80, 0), barrier}
		}
		if got := replay(t, engine.Config{Machine: machine, Model: "bsp"}, programOf(ranks...)).Time; got != want {
			t.Errorf("with %d ranks of 8 busy on 2 cores it took %v, want %v", busy, got, want)
		}
	}
}

func TestCollectivesRunByTheChosenAlgorithm(t *testing.T) {
	program := engine.OneCollective(8, collective.Call{Kind: collective.Allreduce, Bytes: 64})
	for algorithm, want := range map[string]float64{"recursive-doubling": 3 * (23 + 8), "ring": 14*16 + 7} {
		got := replay(t, engine.Config{Algorithms: map[string]string{"allreduce": algorithm}}, program)
		choice := engine.Choice{Collective: "allreduce", Algorithm: algorithm, Calls: 8, MinBytes: 64, MaxBytes: 64}
		if got.Time != want || !slices.Equal(got.Choices, []engine.Choice{choice}) || got.Library != "openmpi" {
			t.Errorf("got %v by %+v of %s, want %v by %s", got.Time, got.Choices, got.Library, want, algorithm)
		}
	}
}

func TestEveryCollectiveEndsUnderEveryModel(t *testing.T) {
	const p = 6
	counts := slices.Repeat([]int64{4096}, p)
	for _, kind := range collective.Kinds() {
		call := collective.Call{Kind: kind, Root: 2, Bytes: 4096, Counts: counts, ReceiveCounts: counts}
		for _, algorithm := range collective.Algorithms(kind) {
			for _, model := range allModels {
				config := engine.Config{Model: model, Algorithms: map[string]string{kind.String(): algorithm}}
				if got := replay(t, config, engine.OneCollective(p, call)); got.Time <= 0 {
					t.Errorf("%v by %s under %s took %v", kind, algorithm, model, got.Time)
				}
			}
		}
	}
}

// Rank 0 needs rank 3's message before it waits for the barrier, and rank 3 sends that only after its own wait.
func TestNonBlockingCollectivesProgressInOtherCalls(t *testing.T) {
	start := started(join(collective.Barrier, 0), 1)
	program := programOf(ops{start, receive(3, 0), wait(1)}, ops{start, wait(1)}, ops{start},
		ops{start, wait(1), send(0, 8, 0)})
	config := engine.Config{Algorithms: map[string]string{"barrier": "recursive-doubling"}}
	if got := replay(t, config, program).Finish; !slices.Equal(got, []float64{46, 30, 30, 33}) {
		t.Errorf("got %v", got)
	}
}

// randomProgram is free of deadlock, since all ranks take part in one sequence of events.
func randomProgram(r *rapid.T) []ops {
	p := rapid.IntRange(2, 7).Draw(r, "p")
	ranks, pending := make([]ops, p), make([][]int32, p)
	add := func(rank int, op engine.Op, blocking bool) {
		if op.Label = int32(1 + len(ranks[rank])%3); !blocking {
			op.Request = int32(len(ranks[rank]) + 1)
			pending[rank] = append(pending[rank], op.Request)
		}
		ranks[rank] = append(ranks[rank], op)
	}
	for range rapid.IntRange(1, 120).Draw(r, "events") {
		from, size := rapid.IntRange(0, p-1).Draw(r, "from"), rapid.Int64Range(0, 200).Draw(r, "size")
		blocking := rapid.Bool().Draw(r, "blocking")
		switch choice := rapid.IntRange(0, 9).Draw(r, "choice"); choice {
		case 0:
			for rank := range p {
				add(rank, join(collective.Allreduce, size), blocking)
			}
		case 1, 2, 3:
			add(from, work(float64(size)), true)
		default:
			to := (from + 1 + choice%(p-1)) % p
			add(from, send(int32(to), size, size%2), blocking)
			add(to, receive(int32(from), size%2), choice > 6)
		}
	}
	for rank := range ranks {
		for _, request := range pending[rank] {
			add(rank, wait(request), true)
		}
	}
	return ranks
}

func TestTheCriticalPathAddsUp(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		machine := testMachine()
		machine.Cores, machine.Switch = rapid.IntRange(0, 3).Draw(r, "cores"), 5
		if perNode := rapid.IntRange(0, 3).Draw(r, "ranks per node"); perNode > 0 {
			machine.Link.RanksPerNode, machine.Link.Card, machine.LogGP.RanksPerNode = perNode, 1, perNode
		}
		program := programOf(randomProgram(r)...)
		program.AnySource = rapid.Bool().Draw(r, "any source")
		config := engine.Config{Machine: machine, Model: rapid.SampledFrom(allModels).Draw(r, "model")}
		plain, err := engine.Replay(t.Context(), config, program)
		config.Explain = true
		explained, _ := engine.Replay(t.Context(), config, program)
		var total float64
		for _, stretch := range explained.CriticalPath {
			if total += stretch.Total(); stretch.Label == "waiting to start" {
				r.Errorf("the path is broken: %+v", explained.CriticalPath)
			}
		}
		if err != nil || math.Abs(total-plain.Time) > 1e-6 || explained.Time != plain.Time {
			r.Errorf("the run takes %v (%v), or %v explained, and its path %v", plain.Time, err, explained.Time, total)
		}
		for _, a := range plain.Ranks {
			if min(a.Computation, a.Communication, a.Synchronisation) < 0 {
				r.Errorf("a negative time in %+v", a)
			}
		}
	})
}

func TestMatchingAtTheSendChangesNothing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		ranks := randomProgram(r)
		for rank := range ranks {
			// A collective in the background goes on whenever the rank looks at its messages.
			ranks[rank] = slices.DeleteFunc(ranks[rank],
				func(op engine.Op) bool { return op.Collective != nil && op.Request != 0 })
		}
		programs := bothMatchings(ranks)
		if a, b := replay(t, engine.Config{}, programs[0]),
			replay(t, engine.Config{}, programs[1]); !slices.Equal(a.Finish, b.Finish) {
			r.Errorf("got %v and %v", a.Finish, b.Finish)
		}
	})
}

func TestTheCriticalPathFollowsTheLateSender(t *testing.T) {
	labelled := func(op engine.Op, label int32) engine.Op {
		op.Label = label
		return op
	}
	program := programOf(
		ops{labelled(work(90), 1), labelled(receive(1, 0), 2)},
		ops{labelled(work(100), 3), send(0, 8, 0), labelled(work(1), 1)})
	program.Label = func(label int32) string { return fmt.Sprint("site ", label) }
	got := replay(t, engine.Config{Explain: true}, program)
	want := []engine.Stretch{
		{Label: "site 3", Activity: models.Activity{Computation: 100}},
		{Label: "site 2", Activity: models.Activity{Communication: 13}},
		{Label: "send", Activity: models.Activity{Communication: 3}},
	}
	if !slices.Equal(got.CriticalPath, want) || *got.BusiestLink != (engine.Traffic{From: 1, Messages: 1, Bytes: 8}) {
		t.Errorf("got %+v and %+v", got.CriticalPath, *got.BusiestLink)
	}
}

// With a search in turn this takes n² steps.
func TestManyUnmatchedMessages(t *testing.T) {
	const n = 50_000
	var sends, receives ops
	for tag := range int64(n) {
		sends, receives = append(sends, send(1, 0, tag)), append(receives, receive(0, n-1-tag))
	}
	receives[n-1].Tag = engine.Any
	if got := replay(t, engine.Config{}, programOf(sends, receives)).Time; got != 2*n+10+3*n {
		t.Errorf("took %v", got)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	site := receive(1, 5)
	site.Label = 3
	for want, ranks := range map[string][]ops{
		"rank 0 waits for a message from rank 1 with tag 5, at label 3\n  rank 1 has ended": {{site}, nil},
		"rank 1 waits for rank 0 to receive its message": {{send(1, 99, 0)},
			{send(0, 99, 0)}},
		"rank 0 waits in allreduce for rank 1\n  rank 1 waits in barrier for rank 0": {
			{join(collective.Allreduce, 8)}, {join(collective.Barrier, 0)},
		},
		"2 more ranks wait at the barrier":        append(slices.Repeat([]ops{{{Kind: engine.Barrier}}}, 6), nil),
		"rank 0, operation 2: peer 1 is not":      {{work(1), send(1, 8, 0)}},
		"does not set AnySource":                  {{receive(engine.Any, 0)}},
		"give the rate with --r":                  {{{Kind: engine.Timed, Duration: 1}}},
		"alltoallv needs a count for each of its": {{join(collective.Alltoallv, 0)}},
		"past its limit":                          {{work(1e30)}},
	} {
		_, err := engine.Replay(t.Context(), engine.Config{Machine: testMachine()}, programOf(ranks...))
		if !models.IsInputError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, err := engine.Replay(t.Context(), engine.Config{Machine: &models.Machine{}, Model: "bsp"}, programOf(nil))
	if !models.IsInputError(err) || !strings.Contains(err.Error(), "--g and --l") {
		t.Errorf("a machine with no parameters gave %v", err)
	}
}

type brokenSource struct{ closed *int }

func (brokenSource) Next(*engine.Op) error { return io.ErrUnexpectedEOF }
func (s brokenSource) Close() error        { *s.closed++; return nil }

func TestASourcesErrorEndsTheReplay(t *testing.T) {
	closed := 0
	program := engine.Program{Ranks: 3, Open: func(int) (engine.Source, error) { return brokenSource{&closed}, nil }}
	if _, err := engine.Replay(t.Context(), engine.Config{Machine: testMachine()}, program); !errors.Is(err,
		io.ErrUnexpectedEOF) || closed != 3 {
		t.Errorf("got %v with %d sources closed", err, closed)
	}
}

// halo has ranks on a ring exchange with both neighbours, in eight operations a round.
func halo(p, rounds int) engine.Program {
	return engine.Program{Ranks: p, Open: func(rank int) (engine.Source, error) {
		left, right := int32((rank+p-1)%p), int32((rank+1)%p)
		round := ops{
			started(receive(left, 0), 1), started(receive(right, 1), 2), send(right, 64, 0), send(left, 64, 1),
			work(float64(100 + rank%7)), wait(1), wait(2), work(10),
		}
		return &repeated{round: round, left: rounds * len(round)}, nil
	}}
}

type repeated struct {
	round      ops
	next, left int
}

func (r *repeated) Next(op *engine.Op) error {
	if r.left--; r.left < 0 {
		return io.EOF
	}
	*op = r.round[r.next]
	if r.next++; r.next == len(r.round) {
		r.next = 0
	}
	return nil
}

func TestMemoryDoesNotGrowWithLength(t *testing.T) {
	stream := func(rounds int) engine.Program {
		return engine.Program{Ranks: 2, Open: func(rank int) (engine.Source, error) {
			return &repeated{round: [2]ops{{work(9), send(1, 8, 0)}, {receive(0, 0), work(1)}}[rank],
				left: 2 * rounds}, nil
		}}
	}
	for name, program := range map[string]engine.Program{"halo": halo(4, 20_000), "stream": stream(100_000)} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		replay(t, engine.Config{}, program)
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
			t.Errorf("%s allocated %d bytes", name, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func BenchmarkTenMillionEvents(b *testing.B) {
	for _, p := range []int{64, 65536} {
		for _, model := range allModels {
			b.Run(fmt.Sprintf("%s/p=%d", model, p), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					replay(b, engine.Config{Model: model}, halo(p, (10_000_000-1)/8/p+1))
				}
			})
		}
	}
	b.Run("explained", func(b *testing.B) {
		for b.Loop() {
			replay(b, engine.Config{Explain: true}, halo(64, 10_000_000/8/64+1))
		}
	})
}

func BenchmarkAllreduce65536(b *testing.B) {
	b.ReportAllocs()
	config := engine.Config{Algorithms: map[string]string{"allreduce": "recursive-doubling"}}
	for b.Loop() {
		replay(b, config, engine.OneCollective(65536, collective.Call{Kind: collective.Allreduce, Bytes: 8}))
	}
}
