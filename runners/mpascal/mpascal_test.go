package mpascal_test

import (
	"os"
	"slices"
	"testing"

	"github.com/gongbench/gong/models"
	rt "github.com/gongbench/gong/runners/internal/runnertest"
	mp "github.com/gongbench/gong/runners/mpascal"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func TestMain(m *testing.M) {
	launch.Serve()
	os.Exit(m.Run())
}

func TestPrograms(t *testing.T) { programs.Run(t) }

func on(p int, wantError string, program func(*mp.Program)) rt.Case {
	return rt.Case{P: p, Error: wantError, Program: func(ep transport.Endpoint) { program(mp.New(ep)) }}
}

type none struct{}

// insertionSort is the slides' program.
func insertionSort(m *mp.Program) {
	const n = 40
	type arguments struct {
		me         int
		sorteditem mp.Var[int]
	}
	pipechan := mp.NewChannels[int](m, "pipechan", n)
	pipeprocess := mp.NewProcedure(m, "Pipeprocess", func(p *mp.Process, a arguments) {
		internal := pipechan.At(a.me).Read(p)
		for range n - a.me - 1 {
			newitem := pipechan.At(a.me).Read(p)
			pipechan.At(a.me+1).Write(p, max(internal, newitem))
			internal = min(internal, newitem)
		}
		a.sorteditem.Write(p, internal)
	})
	m.Run(func(main *mp.Process) {
		list, sorted := make([]int, n), make([]int, n)
		result := mp.NewVar(main, sorted)
		for j := range n {
			pipeprocess.Fork(main, arguments{j, result.At(j)}, mp.Port(pipechan.At(j)))
		}
		for k := range list {
			list[k] = k * 37 % 23
			pipechan.At(0).Write(main, list[k])
		}
		for range n {
			main.Join()
		}
		rt.Expect(sorted, slices.Sorted(slices.Values(list)))
	})
}

var programs = rt.New("mpascal", map[string]rt.Case{
	"insertion sort":             on(3, "", insertionSort),
	"insertion sort on one rank": on(1, "", insertionSort),
	"long writes keep their order and their channel": on(3, "", func(m *mp.Program) {
		const words, rounds = transport.LongBody / 8, 8
		balls := mp.NewChannels[int](m, "ball", 3)
		echo := mp.NewProcedure(m, "Echo", func(p *mp.Process, self int) {
			values := make([]int, words)
			for round := range rounds {
				balls.At(self).ReadInto(p, values)
				values[0] += self
				// Every other reply is cut in two, so that no single write fills the reader's values.
				cut := round % 2 * 5
				balls.At(0).Write(p, values[:cut]...)
				balls.At(0).Write(p, values[cut:]...)
				clear(values)
			}
		})
		m.Run(func(main *mp.Process) {
			main.Port(balls.At(0))
			echo.Fork(main, 1, mp.At(1).Port(balls.At(1)))
			echo.Fork(main, 2, mp.At(2).Port(balls.At(2)))
			values, back := make([]int, words), make([]int, words)
			for round := range 2 * rounds {
				to := 1 + round%2
				values[words-1] = round
				balls.At(to).Write(main, values...)
				balls.At(0).ReadInto(main, back)
				values[0] += to
				rt.Expect(slices.Equal(back, values), true)
			}
		})
	}),
	"placement, grouping and descendants": on(3, "", func(m *mp.Program) {
		leaf := mp.NewProcedure(m, "Leaf", func(p *mp.Process, out mp.Var[int]) { out.Write(p, p.Self()) })
		parent := mp.NewProcedure(m, "Parent", func(p *mp.Process, out mp.Var[int]) { leaf.Fork(p, out, mp.Place{}) })
		m.Run(func(main *mp.Process) {
			ranks := make([]int, 7)
			out := mp.NewVar(main, ranks)
			parent.ForallGrouping(main, 0, 6, 2, func(i int) (mp.Var[int], mp.Place) { return out.At(i), mp.Place{} })
			// The parents are on 1, 2, 0 and 1, and each has its children on the next two ranks.
			rt.Expect(ranks, []int{2, 0, 0, 1, 1, 2, 2})
		})
	}),
	"value parameters are copies": on(2, "", func(m *mp.Program) {
		type arguments struct {
			name  string
			rows  [][]float32
			reply mp.Channel[float32]
		}
		reply := mp.NewChannel[float32](m, "reply")
		child := mp.NewProcedure(m, "Child", func(p *mp.Process, a arguments) { a.reply.Write(p, a.rows[1][0], float32(len(a.name))) })
		m.Run(func(main *mp.Process) {
			for rank := range 2 {
				a := arguments{"abc", [][]float32{nil, {2.5}}, reply}
				child.Fork(main, a, mp.At(rank))
				a.rows[1][0] = 0
				rt.Expect([]float32{reply.Read(main), reply.Read(main)}, []float32{2.5, 3})
			}
		})
	}),
	"order holds for each writer, through a change of reader": on(3, "", func(m *mp.Program) {
		c := mp.NewChannel[[2]int](m, "c")
		writer := mp.NewProcedure(m, "Writer", func(p *mp.Process, _ none) {
			for i := range 100 {
				c.Write(p, [2]int{p.Self(), i})
			}
		})
		reader := mp.NewProcedure(m, "Reader", func(p *mp.Process, next mp.Var[int]) {
			counts := make([]int, 3)
			for range 300 {
				v := c.Read(p)
				rt.Expect(v[1], counts[v[0]])
				counts[v[0]]++
			}
			next.Write(p, counts...)
		})
		m.Run(func(main *mp.Process) {
			for round := range 3 {
				counts := make([]int, 3)
				writer.Forall(main, 0, 2, func(i int) (none, mp.Place) { return none{}, mp.At(i) })
				reader.Fork(main, mp.NewVar(main, counts), mp.At(round).Port(c))
				main.Join()
				rt.Expect(counts, []int{100, 100, 100})
			}
		})
	}),
	"ways to read": on(2, "", func(m *mp.Program) {
		c, start := mp.NewChannel[int16](m, "c"), mp.NewChannel[bool](m, "start")
		writer := mp.NewProcedure(m, "Writer", func(p *mp.Process, _ none) {
			start.Read(p)
			c.Write(p, 1, 2)
			c.Write(p, 3, 4, 5)
			c.Write(p)
		})
		for rank := range 2 {
			m.Run(func(main *mp.Process) {
				writer.Fork(main, none{}, mp.At(rank).Port(start))
				rt.Expect(c.Ready(main), false)
				for start.Write(main, true); !c.Ready(main); {
					main.Charge(models.Work{Operations: 1})
				}
				three := make([]int16, 3)
				c.ReadInto(main, three)
				rt.Expect(append(three, c.Take(main)...), []int16{1, 2, 3, 4, 5})
				rt.Expect(len(c.Take(main)), 0)
			})
		}
	}),

	"deadlock": on(3, `main waits for its children: 2 alive.*rank 1.*Wait \(0.2\) waits to read c\[0\].*rank 2.*waits to read c\[1\]`, func(m *mp.Program) {
		c := mp.NewChannels[int](m, "c", 2)
		wait := mp.NewProcedure(m, "Wait", func(p *mp.Process, i int) { c.At(1-i).Write(p, c.At(i).Read(p)) })
		m.Run(func(main *mp.Process) {
			wait.Forall(main, 0, 1, func(i int) (int, mp.Place) { return i, mp.Port(c.At(i)) })
		})
	}),
	"a synchronous array's writer waits too": on(2, `main waits for its write to c\[1\] to be read`, func(m *mp.Program) {
		c := mp.NewSyncChannels[int](m, "c", 2)
		reader := mp.NewProcedure(m, "Reader", func(p *mp.Process, _ none) { c.At(0).Read(p) })
		m.Run(func(main *mp.Process) {
			reader.Fork(main, none{}, mp.Port(c))
			c.At(0).Write(main, 1)
			c.At(1).Write(main, 2)
		})
	}),
	"a synchronous write that nobody reads": on(2, `main waits for its write to c to be read`, func(m *mp.Program) {
		c := mp.NewSyncChannel[int](m, "c")
		once := mp.NewProcedure(m, "Once", func(p *mp.Process, _ none) { c.Read(p) })
		m.Run(func(main *mp.Process) {
			once.Fork(main, none{}, mp.Port(c))
			c.Write(main, 1)
			c.Write(main, 2)
		})
	}),
	"another's port": on(2, `rank 0 at mpascal_test.go:\d+: process main: it reads c, which is the port of another process, on rank 1`, func(m *mp.Program) {
		c := mp.NewChannel[int](m, "c")
		owner := mp.NewProcedure(m, "Owner", func(p *mp.Process, _ none) { c.Read(p) })
		m.Run(func(main *mp.Process) {
			owner.Fork(main, none{}, mp.Port(c))
			c.Read(main)
		})
	}),
	"two readers": on(1, `c is declared the port of a second process`, func(m *mp.Program) {
		c := mp.NewChannel[int](m, "c")
		idle := mp.NewProcedure(m, "Idle", func(*mp.Process, none) {})
		m.Run(func(main *mp.Process) {
			c.Ready(main)
			idle.Fork(main, none{}, mp.Port(c))
		})
	}),
	"placement out of range": on(2, `mpascal_test.go:\d+: process main: the placement @2 is out of range`, func(m *mp.Program) {
		idle := mp.NewProcedure(m, "Idle", func(*mp.Process, none) {})
		m.Run(func(main *mp.Process) { idle.Fork(main, none{}, mp.At(2)) })
	}),
	"a producer far ahead": on(2, `limit of 1 MiB .* in c: a writer is far ahead`, func(m *mp.Program) {
		m.Limits.Unread = 1 << 20
		c, never := mp.NewChannel[int](m, "c"), mp.NewChannel[int](m, "never")
		slow := mp.NewProcedure(m, "Slow", func(p *mp.Process, _ none) { never.Read(p) })
		m.Run(func(main *mp.Process) {
			slow.Fork(main, none{}, mp.Port(c, never))
			for range 1000 {
				c.Write(main, make([]int, 500)...)
			}
		})
	}),
	"runaway creation": on(1, `more than 50 processes on one rank`, func(m *mp.Program) {
		m.Limits.Processes = 50
		var spawn mp.Procedure[none]
		spawn = mp.NewProcedure(m, "Spawn", func(p *mp.Process, _ none) { spawn.Fork(p, none{}, mp.Place{}) })
		m.Run(func(main *mp.Process) { spawn.Fork(main, none{}, mp.Place{}) })
	}),
	"a panic": on(2, `rank 1 at mpascal_test.go:\d+: process Divide .*divide by zero`, func(m *mp.Program) {
		divide := mp.NewProcedure(m, "Divide", func(_ *mp.Process, n int) { rt.Expect(1/n, 0) })
		m.Run(func(main *mp.Process) { divide.Fork(main, 0, mp.Place{}) })
	}),
	"a lone join": on(1, `no forked child`, func(m *mp.Program) { m.Run(func(main *mp.Process) { main.Join() }) }),
})

func TestFourEventsCostAMessage(t *testing.T) {
	presets := models.Presets()
	machine := presets[slices.IndexFunc(presets, func(m models.Machine) bool { return m.Name == "multi-pascal" })]
	var joined float64
	_, err := launch.Run(t.Context(), "sim", launch.Options{P: 2, Machine: &machine}, func(ep transport.Endpoint) {
		m := mp.New(ep)
		c := mp.NewChannel[int](m, "c")
		child := mp.NewProcedure(m, "Child", func(p *mp.Process, out mp.Var[int]) { out.Write(p, c.Read(p)) })
		m.Run(func(main *mp.Process) {
			child.Fork(main, mp.NewVar(main, []int{0}), mp.Port(c))
			c.Write(main, 1)
			main.Join()
			joined = ep.Now()
		})
	})
	// Creation 5, and 15 for its two packets, which the write follows; reading 3, the VAR write 3, termination 5 and its delay.
	if err != nil || joined != 5+15+3+3+5+10 {
		t.Errorf("joined at %v, %v", joined, err)
	}
}

func TestSingleValuesAllocateNothing(t *testing.T) {
	var allocations float64
	_, err := launch.Run(t.Context(), "goroutine", launch.Options{P: 1}, func(ep transport.Endpoint) {
		m := mp.New(ep)
		loop := mp.NewChannel[int](m, "loop")
		m.Run(func(main *mp.Process) {
			main.Port(loop)
			allocations = testing.AllocsPerRun(100, func() {
				loop.Write(main, 1000)
				loop.Read(main)
			})
		})
	})
	if err != nil || allocations > 0 {
		t.Errorf("a write and a read made %v allocations, with error %v", allocations, err)
	}
}
