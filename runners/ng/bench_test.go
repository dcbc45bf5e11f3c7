package ng_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gongbench/gong/runners/ng"
)

// peers holds programs in Kap²l, each beside its twin in Haskell.
const peers = "../../bench/peers/testdata"

// BenchmarkBesideHugs times the NG-machine, compilation included, and Debian's hugs, which also interprets G-code.
func BenchmarkBesideHugs(b *testing.B) {
	for _, program := range []struct {
		name string
		take int64
		last string
	}{{"hugs_nfib", 1, "1028457"}, {"hugs_primes", 1500, "12553"}} {
		source := readFile(b, filepath.Join(peers, program.name+".kap"))
		b.Run(program.name+"/ng", func(b *testing.B) {
			for b.Loop() {
				if got := mustRun(b, source, setting{take: program.take}).values; got[len(got)-1] != program.last {
					b.Fatalf("the last value is %s, not %s", got[len(got)-1], program.last)
				}
			}
		})
		b.Run(program.name+"/hugs", func(b *testing.B) {
			if _, err := exec.LookPath("runhugs"); err != nil {
				b.Skip("needs runhugs, from Debian's hugs")
			}
			for b.Loop() {
				out, err := exec.Command("runhugs", filepath.Join(peers, program.name+".hs")).Output()
				if err != nil || !strings.HasSuffix(string(out), program.last+"\n") {
					b.Fatalf("hugs printed %.40q: %v", out, err)
				}
			}
		})
	}
}

// BenchmarkFigure1 is the cost of one value that passes from a producer to a consumer.
func BenchmarkFigure1(b *testing.B) {
	source := readFile(b, "testdata/cases/evens.kap")
	b.ReportAllocs()
	mustRun(b, source, setting{take: int64(b.N), discard: true})
}

// BenchmarkFigure2 is the sieve with a process for each of 5,000 primes.
func BenchmarkFigure2(b *testing.B) {
	source := readFile(b, "testdata/cases/primes.kap")
	for b.Loop() {
		if got := mustRun(b, source, setting{take: 5001, mode: ng.Parallel}); got.values[5000] != "48619" || got.report.Created != 5000 {
			b.Fatalf("%d processes found %s", got.report.Created, got.values[5000])
		}
	}
}
