package mpascal_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"

	"github.com/gongbench/gong/languages/mpascal"
	"github.com/gongbench/gong/models"
)

// everywhere runs a program under each schedule and on each transport that applies to it.
func everywhere(t *testing.T, base trial, want string) {
	t.Helper()
	program, err := mpascal.Compile(base.Source)
	must(t, err)
	trials := map[string]func(*trial){
		"sim":       func(*trial) {},
		"variation": func(t *trial) { t.Settings.Variation = new(uint64(1)) },
		"profile":   func(t *trial) { t.Settings.Profile = true },
		"goroutine": func(t *trial) { t.Transport = "goroutine" },
	}
	const mostWorkers = 17
	if program.Topology == models.Shared {
		trials["races"] = func(t *trial) { t.Settings.Races = true }
	} else if program.Processors <= mostWorkers && !testing.Short() {
		trials["tcp"] = func(t *trial) { t.Transport = "tcp" }
	}
	for name, change := range trials {
		changed := base
		change(&changed)
		if got, err := changed.try(t); err != nil || got.out != want || got.warnings != "" {
			t.Errorf("%s: %v%s\n%s", name, err, got.warnings, cmp.Diff(want, got.out))
		}
	}
}

func TestPrograms(t *testing.T) {
	eachFile(t, "testdata/programs/*.mp", func(t *testing.T, path string) {
		everywhere(t, ofFile(t, path), beside(path, ".out"))
	})
}

func TestHowAFileIsSavedDoesNotMatter(t *testing.T) {
	const path = "testdata/programs/insertion.mp"
	for name, change := range map[string]func(string) string{
		"Windows":    func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") + "\x1a" },
		"tabs":       func(s string) string { return strings.ReplaceAll(s, " ", "\t") },
		"lower case": strings.ToLower,
	} {
		trial := ofFile(t, path)
		trial.Source.Bytes, trial.Input = []byte(change(string(trial.Source.Bytes))), change(trial.Input)
		if got := trial.run(t).out; got != beside(path, ".out") {
			t.Errorf("%s: the program prints %q", name, got)
		}
	}
}

func key(i int) int { return (i*i*31 + i*7919) % 10007 }

// checksum is that of the list of the values for 1 to n.
func checksum(n int, value func(i int) int) (sum int) {
	for i := 1; i <= n; i++ {
		sum += i * value(i)
	}
	return sum
}

// answers computes in Go what each example prints for an n.
var answers = map[string]func(n int) string{
	"sieve": func(n int) string {
		count, sum, composite := 0, 0, make([]bool, n+1)
		for i := 2; i <= n; i++ {
			if !composite[i] {
				count, sum = count+1, sum+i
			}
			for j := 2 * i; j <= n; j += i {
				composite[j] = true
			}
		}
		return fmt.Sprintf("count %d, sum %d\n", count, sum)
	},
	"sort": func(n int) string {
		keys := make([]int, n)
		for i := range keys {
			keys[i] = key(i + 1)
		}
		slices.Sort(keys)
		return fmt.Sprintln("checksum", checksum(n, func(i int) int { return keys[i-1] }))
	},
	"aggregate": func(n int) string {
		sum := 0
		for rank := range 16 {
			sum += checksum(n, func(j int) int { return key(rank*n + j) })
		}
		return fmt.Sprintln("checksum", sum, "on 16 processors")
	},
	"multibroadcast": func(n int) string { return fmt.Sprintln("checksum", checksum(16*n, key), "on 16 processors") },
	"broadcast":      func(n int) string { return fmt.Sprintln("checksum", checksum(n, key), "on 8 processors") },
	"dot": func(n int) string {
		sum := 0.0
		for i := 1; i <= n; i++ {
			sum += float64(i%7-3) / float64(i)
		}
		return fmt.Sprintf("value %.6f\n", sum)
	},
	"lu": func(n int) string {
		a := make([]float64, n*n)
		for i := range a {
			a[i] = float64(key((i+1)*(i+1)%100003))/10007 - 0.5
		}
		logarithm, sign := mat.LogDet(mat.NewDense(n, n, a))
		return fmt.Sprintf("sign %d, logdet %.6f\n", int(math.Round(sign)), logarithm)
	},
}

func TestExamples(t *testing.T) {
	for name, answer := range answers {
		t.Run(name, func(t *testing.T) {
			path := "../../examples/multi-pascal/" + name + ".mp"
			everywhere(t, ofFile(t, path, "n", "37"), answer(37))
			for _, n := range []int{1, 2, 130} {
				if got := ofFile(t, path, "n", strconv.Itoa(n)).run(t).out; got != answer(n) {
					t.Errorf("n = %d gives %q, want %q", n, got, answer(n))
				}
			}
		})
	}
}

// TestAgreesWithFreePascal gives Free Pascal the same text, with 64-bit integers and both operands always evaluated.
func TestAgreesWithFreePascal(t *testing.T) {
	if _, err := exec.LookPath("fpc"); err != nil {
		t.Skip("it needs fpc, from Debian's fp-compiler")
	}
	eachFile(t, "testdata/sequential/*.mp", func(t *testing.T, path string) {
		trial, folder := ofFile(t, path), t.TempDir()
		const settings = "{$MODE TP}{$B+}{$MINFPCONSTPREC 64}" +
			"{$MACRO ON}{$DEFINE INTEGER := INT64}{$DEFINE REAL := DOUBLE}"
		must(t, os.WriteFile(filepath.Join(folder, "p.pas"), append([]byte(settings), trial.Source.Bytes...), 0o666))
		if log, err := exec.CommandContext(t.Context(), "fpc",
			filepath.Join(folder, "p.pas")).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, log)
		}
		oracle := exec.CommandContext(t.Context(), filepath.Join(folder, "p"))
		oracle.Stdin = strings.NewReader(trial.Input)
		want, err := oracle.Output()
		must(t, err)
		if difference := cmp.Diff(string(want), trial.run(t).out); difference != "" {
			t.Error(difference)
		}
	})
}
