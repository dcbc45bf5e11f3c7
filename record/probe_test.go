package record

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/record/internal/mpiprobe"
)

var probedSizes = []int64{0, 8, 1024, 4096, 4097, 65536}

// madeUpCosts has overheads that overlap for short messages, and a step above 4,096 bytes. The far path is 10
// times slower.
func madeUpCosts(bytes int64, far bool) MessageTime {
	scale, size := 1e-6, float64(bytes)/1024
	if far {
		scale *= 10
	}
	if bytes > 4096 {
		exchange := scale * (25 + size)
		return MessageTime{bytes, scale * (20 + size), exchange, exchange / 2, scale, scale * (15 + size)}
	}
	return MessageTime{bytes, scale * (10 + size), scale * (14 + 2*size), 0, scale * (8 + size), scale * 6}
}

// madeUpProbe is of 4 ranks, 2 on each node.
func madeUpProbe(t *testing.T) *Probe {
	var out strings.Builder
	out.WriteString("a warning of the library's\ngong library Open MPI v4.1.4\ngong job ranks 0 4\ngong job on-node " +
		"0 2\n" +
		"gong job cores 0 2\ngong job off-core 0 0.4\ngong collective barrier 0 3e-4\n")
	for scope, far := range map[string]bool{"within": false, "between": true} {
		fmt.Fprintf(&out, "gong %[1]s eager 0 4096\ngong %[1]s gap 8 8e-6\n", scope)
		for _, bytes := range probedSizes {
			c := madeUpCosts(bytes, far)
			for name, value := range map[string]float64{
				"one-way": c.OneWay, "exchange": c.Exchange, "resend": c.Resend, "send": c.Send, "receive": c.Receive,
			} {
				if value == 0 {
					continue
				}
				// One sample of three was disturbed.
				for _, factor := range []float64{1, 50, 1} {
					fmt.Fprintln(&out, "gong", scope, name, bytes, factor*value)
				}
			}
		}
	}
	p, err := newProbe(mpiprobe.Parse(out.String()))
	must(t, err)
	return p
}

// The probe's own patterns, replayed on its machine, must take the times that it measured.
func TestProbedMachineRepeatsTheMeasurements(t *testing.T) {
	const times = 100
	type turn func(send, receive engine.Op, leads bool) []engine.Op
	p := madeUpProbe(t)
	mentions(t, fmt.Sprint(p.Warnings), "off its core for 40%")
	equal(t, "library", p.Machine.Library, "openmpi")
	for _, partner := range []int32{1, 2} {
		for _, bytes := range probedSizes {
			check := func(pattern, model string, want float64, ops turn) {
				open := func(rank int) (engine.Source, error) {
					return engine.Batches(times, func(_ int, none []engine.Op) []engine.Op {
						if rank != 0 && rank != int(partner) {
							return none
						}
						peer := partner - int32(rank)
						send := engine.Op{Kind: engine.Send, Mode: engine.Standard, Peer: peer, Bytes: bytes}
						return ops(send, engine.Op{Kind: engine.Receive, Peer: peer}, rank == 0)
					}), nil
				}
				config := engine.Config{Machine: &p.Machine, Model: model}
				result, err := engine.Replay(t.Context(), config, engine.Program{Ranks: 4, Open: open})
				must(t, err)
				if got := result.Time / times; math.Abs(got/want-1) > 0.02 {
					t.Errorf("%s of %d bytes with rank %d under %s takes %g s, want %g", pattern, bytes, partner,
						model, got, want)
				}
			}
			costs := madeUpCosts(bytes, partner == 2)
			for _, model := range []string{"link", "loggp"} {
				check("a ping-pong", model, 2*costs.OneWay, func(send, receive engine.Op, leads bool) []engine.Op {
					if leads {
						return []engine.Op{send, receive}
					}
					return []engine.Op{receive, send}
				})
			}
			for resent, want := range map[bool]float64{false: costs.Exchange, true: costs.Resend} {
				if want == 0 {
					continue
				}
				check("an exchange", "link", want, func(send, receive engine.Op, _ bool) []engine.Op {
					receive.Request, send.Resent = 1, resent
					return []engine.Op{receive, send, {Kind: engine.Wait, Request: 1}}
				})
			}
		}
	}
}
