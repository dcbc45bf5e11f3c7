package bsp_test

import (
	"errors"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/bsp"
	rt "github.com/gongbench/gong/runners/internal/runnertest"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func TestMain(m *testing.M) {
	launch.Serve()
	os.Exit(m.Run())
}

func TestPrograms(t *testing.T) { programs.Run(t) }

func on(p int, wantError string, program func(*bsp.Process)) rt.Case {
	return rt.Case{P: p, Error: wantError, Program: func(ep transport.Endpoint) { bsp.Run(ep, program) }}
}

// withArea runs the program on three ranks that have registered x = (10·pid, 10·pid + 1).
func withArea(wantError string, program func(b *bsp.Process, area bsp.Area[int], x []int, next, previous int)) rt.Case {
	return on(3, wantError, func(b *bsp.Process) {
		x := []int{10 * b.Pid(), 10*b.Pid() + 1}
		area := bsp.Register(b, x)
		b.Sync()
		program(b, area, x, (b.Pid()+1)%3, (b.Pid()+2)%3)
	})
}

var programs = rt.New("bsp", map[string]rt.Case{
	"swap through one variable": withArea("", func(b *bsp.Process, area bsp.Area[int], x []int, next, previous int) {
		area.Put(next, 0, x[:1]...)
		area.HPGet(next, 1, x[1:])
		x[0] = -1
		b.Sync()
		rt.Expect(x, []int{10 * previous, 10*next + 1})
	}),
	"long hp transfers": on(3, "", func(b *bsp.Process) {
		next, previous := (b.Pid()+1)%3, (b.Pid()+2)%3
		for _, n := range []int{5000, transport.LongBody / 4, transport.LongBody/4 + 1} {
			pattern := func(pid int) []int32 {
				values := make([]int32, n)
				for i := range values {
					values[i] = int32(3*i + pid)
				}
				return values
			}
			memory, source, fetched := slices.Concat(make([]int32, 2*n), pattern(b.Pid())), pattern(b.Pid()), make([]int32, n)
			area := bsp.Register(b, memory)
			b.Sync()
			area.HPPut(next, 0, source...)
			b.Sync()
			area.HPPut(b.Pid(), n, source...)
			area.HPGet(next, 2*n, fetched)
			b.Sync()
			clear(source)
			rt.Expect(slices.Equal(memory, slices.Concat(pattern(previous), pattern(b.Pid()), pattern(b.Pid()))), true)
			rt.Expect(slices.Equal(fetched, pattern(next)), true)
		}
	}),
	"a long hp put out of bounds": withArea("5000 values at offset 0 is out of bounds",
		func(_ *bsp.Process, area bsp.Area[int], _ []int, next, _ int) {
			area.HPPut(next, 0, make([]int, 5000)...)
		}),
	"an empty transfer may name any pid": withArea("", func(b *bsp.Process, area bsp.Area[int], x []int, _, _ int) {
		area.Put(3, 0)
		area.Get(-1, 9, nil)
		b.Sync()
		rt.Expect(x, []int{10 * b.Pid(), 10*b.Pid() + 1})
	}),
	"a get reads before a put writes, and writes before it": withArea("", func(b *bsp.Process, area bsp.Area[int], x []int, next, _ int) {
		old := make([]int, 1)
		area.HPPut(next, 0, 7)
		area.Get(next, 0, old)
		area.Get(next, 1, x[:1])
		b.Sync()
		rt.Expect([]int{old[0], x[0]}, []int{10 * next, 7})
	}),
	"puts resolve in rank order, and wait for the sync": withArea("", func(b *bsp.Process, area bsp.Area[int], x []int, _, _ int) {
		for pid := range 3 {
			area.Put(pid, 0, 100+b.Pid())
		}
		rt.Expect(x[0], 10*b.Pid())
		b.Sync()
		rt.Expect(x[0], 102)
	}),
	"pop then put": withArea("", func(b *bsp.Process, area bsp.Area[int], x []int, next, _ int) {
		area.Pop()
		area.Put(next, 1, 5)
		area.Put(next, 99)
		b.Sync()
		rt.Expect(x[1], 5)
	}),
	"hundreds of registrations": on(3, "", func(b *bsp.Process) {
		memory, areas := make([][]int32, 600), make([]bsp.Area[int32], 600)
		register := func(from, to int) {
			for i := from; i < to; i++ {
				memory[i] = make([]int32, b.Pid())
				areas[i] = bsp.Register(b, memory[i])
			}
			b.Sync()
		}
		register(0, 400)
		for i := range 200 {
			areas[2*((i*77+b.Pid())%200)].Pop()
		}
		b.Sync()
		register(400, 600)
		for i := 1; i < 600; i += 2 {
			areas[i].Put(2, 1, int32(i))
		}
		b.Sync()
		for i := 1; i < 600 && b.Pid() == 2; i += 2 {
			rt.Expect(memory[i], []int32{0, int32(i)})
		}
	}),
	"messages": on(3, "", func(b *bsp.Process) {
		queue := bsp.NewQueue[byte](b)
		queue.Send(0, b.Pid(), []byte("abc")[:b.Pid()]...)
		queue.Send(1, -1, 'x')
		b.Sync()
		if b.Pid() == 0 {
			messages, values := queue.Size()
			rt.Expect([]int{messages, values}, []int{3, 3})
			for pid := range 3 {
				tag, length := queue.Tag()
				rt.Expect([]int{tag, length, queue.Move(make([]byte, 1))}, []int{pid, pid, min(pid, 1)})
			}
		}
		b.Sync()
		_, length := queue.Tag()
		rt.Expect(length, -1)
	}),
	"collectives in teams": on(6, "", func(b *bsp.Process) {
		row, column := schedule.Team{First: b.Pid() / 3 * 3, Stride: 1, Size: 3}, schedule.Team{First: b.Pid() % 3, Stride: 3, Size: 2}
		x := []int{b.Pid()}
		bsp.AllReduce(b, row, schedule.Butterfly, x, schedule.Sum)
		bsp.Broadcast(b, column, schedule.TwoPhase, x, 1)
		rt.Expect(x, []int{12})
		pids := make([]int, 2)
		pids[b.Pid()/3] = b.Pid()
		bsp.AllGather(b, column, schedule.Direct, pids)
		rt.Expect(pids, []int{b.Pid() % 3, b.Pid()%3 + 3})
	}),

	"just registered": on(2, `rank \d at bsp_test.go:\d+: superstep 0: a put uses .* sync first`, func(b *bsp.Process) {
		bsp.Register(b, []int{0}).Put(0, 0, 1)
	}),
	"never registered": on(1, `bsp_test.go:\d+.*not registered`, func(*bsp.Process) { bsp.Area[int]{}.Put(0, 0, 1) }),
	"popped": withArea(`superstep 2 \(late\): a get .* no longer registered`, func(b *bsp.Process, area bsp.Area[int], x []int, _, _ int) {
		area.Pop()
		b.Sync()
		b.Name("late")
		area.Get(0, 0, x)
	}),
	"bounds are the remote ones": on(2, `rank 1 at bsp_test.go:\d+: .* out of bounds: pid 0 registered 0`, func(b *bsp.Process) {
		area := bsp.Register(b, make([]int, 4*b.Pid()))
		b.Sync()
		area.Put(1-b.Pid(), 0, 1)
		b.Sync()
	}),
	"an offset that overflows": withArea(`out of bounds`, func(_ *bsp.Process, area bsp.Area[int], _ []int, _, _ int) { area.Put(0, math.MaxInt, 1) }),
	"a bad pid":                withArea(`names pid 3, but the pids are 0 to 2`, func(_ *bsp.Process, area bsp.Area[int], _ []int, _, _ int) { area.Put(3, 0, 1) }),
	"unequal registrations": on(3, `pid 0 has nothing where pid 2 has a registration of 8-byte values at bsp_test.go:\d+`, func(b *bsp.Process) {
		if b.Pid() == 2 {
			bsp.Register(b, []int{0})
		}
		b.Sync()
	}),
	"one rank ends": on(4, `bsp_test.go:\d+: superstep 0: this rank syncs, but pid 2 has ended`, func(b *bsp.Process) {
		if b.Pid() != 2 {
			b.Sync()
		}
	}),
	"an empty queue": on(1, `a move from an empty queue`, func(b *bsp.Process) { bsp.NewQueue[int](b).HPMove() }),
	"pointers":       on(1, `type string cannot travel`, func(b *bsp.Process) { bsp.Register(b, []string{""}) }),
	"abort": on(3, `rank 1 at bsp_test.go:\d+: superstep 0: enough`, func(b *bsp.Process) {
		if b.Pid() == 1 {
			b.Abort(errors.New("enough"))
		}
		b.Sync()
	}),
})

// A spy notes where a rank's payload goes.
type spy struct {
	transport.Endpoint
	targets *[]int
}

func (s spy) Send(to int, buffer []byte, load transport.Load) {
	if load.Kind == transport.Payload {
		*s.targets = append(*s.targets, to)
	}
	s.Endpoint.Send(to, buffer, load)
}

func totalExchanges(t *testing.T, config bsp.Config, p, supersteps int) (targets [][]int, time float64) {
	targets = make([][]int, p)
	machine := &models.Machine{Abstract: true, Link: &models.Link{}}
	seen, err := launch.Run(t.Context(), "sim", launch.Options{P: p, Machine: machine}, func(ep transport.Endpoint) {
		config.Run(spy{ep, &targets[ep.Rank()]}, func(b *bsp.Process) {
			queue := bsp.NewQueue[int64](b)
			for range supersteps {
				for pid := range p {
					queue.Send(pid, 0, 1, 2)
				}
				b.Sync()
			}
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	return targets, seen.Simulation.Time
}

func TestSendOrders(t *testing.T) {
	const p = 8
	targets, _ := totalExchanges(t, bsp.Config{Seed: 1}, p, 2)
	for turn := range 2 * (p - 1) {
		var column []int
		for _, row := range targets {
			column = append(column, row[turn])
		}
		if slices.Sort(column); len(slices.Compact(column)) != p {
			t.Errorf("in turn %d two ranks send to one: %v", turn, targets)
		}
	}
	if slices.Equal(targets[0][:p-1], targets[0][p-1:]) {
		t.Errorf("both supersteps used one square: %v", targets[0])
	}
	if again, _ := totalExchanges(t, bsp.Config{Seed: 1}, p, 2); !slices.Equal(again[3], targets[3]) {
		t.Errorf("one seed gave %v and %v", targets[3], again[3])
	}
	if naive, _ := totalExchanges(t, bsp.Config{Naive: true}, 4, 1); !slices.Equal(naive[2], []int{0, 1, 3}) {
		t.Errorf("the naive order is %v", naive[2])
	}
}

func TestPacingKeepsTheRate(t *testing.T) {
	// Each rank sends 3 messages of 16 bytes.
	if _, time := totalExchanges(t, bsp.Config{Pace: 4}, 4, 1); time != 12 {
		t.Errorf("48 bytes at 4 in each unit of time took %v", time)
	}
}
