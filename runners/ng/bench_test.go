package ng_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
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
			for ranks := newBench(b); b.Loop(); {
				if got := ranks.run(source, setting{Take: program.take}); got.err != nil ||
					got.values[program.take-1] != program.last {
					b.Fatalf("the last value is not %s: %v", program.last, got.err)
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
	b.ReportAllocs()
	drawEvens(b, int64(b.N), func(int64) {})
}

// BenchmarkFigure2 is the sieve with a process for each of 5,000 primes.
func BenchmarkFigure2(b *testing.B) {
	for b.Loop() {
		sieveWith5000Processes(b)
	}
}
