package ng_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/gongbench/gong/runners/ng"
)

var programs = flag.Uint64("programs", 600, "number of random programs")

func TestRandomProgramsAgreeWithTheReference(t *testing.T) {
	t.Parallel()
	n := *programs
	if testing.Short() {
		n /= 8
	}
	const maxReductions = 100_000
	b := newBench(t)
	var complete, parallel, changedByForce uint64
	for seed := uint64(0); seed < n && !t.Failed(); seed++ {
		program := randomProgram(seed)
		values, why := interpret(program, 8)
		source := fmt.Sprintf("-- seed %d\n%s", seed, program.source(0))
		want := strings.Trim(fmt.Sprint(values), "[]")
		check := func(source string, s setting) outcome {
			s.Take, s.MaxReductions = int64(len(values)), maxReductions
			if why == undefined && s.P <= 1 {
				s.Take++
				if out := b.run(source, s); out.err == nil || out.text() != want {
					t.Errorf("%s\nwith %+v\ngives %q and the error %v\nwant  %q and an error", source, s, out.text(),
						out.err, want)
				}
			} else if s.Take > 0 {
				return b.expect(source, s, want)
			}
			return outcome{}
		}
		mustCompile(t, source)
		check(strings.ReplaceAll(source, "||", ""), setting{})
		check(source, setting{Mode: ng.Sequential})
		check(source, setting{})
		check(source, setting{Buffer: 1})
		check(source, setting{P: 3, Transport: "sim"})
		if check(source, setting{P: 3, Buffer: 1, Transport: transports[seed%3]}).report.Created > 0 {
			parallel++
		}
		if why == "" {
			complete++
			if b.run(source, setting{Mode: ng.ForceParallel, Take: 8, MaxReductions: maxReductions}).text() != want {
				changedByForce++
			}
		}
	}
	// The programs must be worth comparing, and some must need the strictness analysis.
	t.Logf("of %d programs, %d have all their values, %d create processes, and %d change under ForceParallel", n,
		complete, parallel, changedByForce)
	if !t.Failed() && (complete < n/3 || parallel < n/5 || changedByForce == 0) {
		t.Error("the programs are too trivial")
	}
}
