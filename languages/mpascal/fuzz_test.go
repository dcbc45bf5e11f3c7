package mpascal_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/languages/mpascal"
)

func corpus(tb testing.TB) (texts []string) {
	tb.Helper()
	paths, err := filepath.Glob("testdata/[ps][re]*/*.mp")
	must(tb, err)
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path, "crowd") }) {
		text, err := os.ReadFile(path)
		must(tb, err)
		texts = append(texts, string(text))
	}
	return texts
}

// survive checks that a text is refused with its line, or runs to its end or to an error of its own.
func survive(t *testing.T, text string) (compiled bool) {
	t.Helper()
	trial := ofText(text)
	program, err := mpascal.Compile(trial.Source)
	if err != nil {
		if !usage.Is(err) || !strings.HasPrefix(err.Error(), "t.mp") {
			t.Fatalf("%v\n%s", err, text)
		}
		return false
	}
	if trial.Input, trial.Settings.Timeout = "3 1 2 3", 10*time.Millisecond; program.Processors > 512 {
		return true
	}
	if _, err := trial.try(t); err != nil && (!strings.HasPrefix(err.Error(), "t.mp:") ||
		strings.Contains(err.Error(), "panic")) {
		t.Fatalf("%v\n%s", err, text)
	}
	return true
}

func FuzzPrograms(f *testing.F) {
	for _, text := range corpus(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { survive(t, text) })
}

// TestMutants drops, repeats and replaces tokens. A name often replaces a name, so that many mutants get past the
// parser.
func TestMutants(t *testing.T) {
	const mutants = 1500
	random, compiled := rand.New(rand.NewPCG(1, 1)), 0
	var programs [][]string
	for _, text := range corpus(t) {
		text = regexp.MustCompile(`(?s)\(\*.*?\*\)|\{.*?\}`).ReplaceAllString(text, "")
		programs = append(programs, regexp.MustCompile(`(%?\w+|:=|\.\.|<>|[<>]=|\S)\s*`).FindAllString(text, -1))
	}
	for range mutants {
		tokens := slices.Clone(programs[random.IntN(len(programs))])
		at, other := random.IntN(len(tokens)), tokens[random.IntN(len(tokens))]
		switch random.IntN(8) {
		case 0:
			tokens = slices.Delete(tokens, at, min(len(tokens), at+1+random.IntN(5)))
		case 1:
			tokens = slices.Insert(tokens, at, other)
		case 2:
			tokens = tokens[:at]
		default:
			for tries := 0; tries < 100 && (tokens[at] < "a" || other < "a"); tries++ {
				at, other = random.IntN(len(tokens)), tokens[random.IntN(len(tokens))]
			}
			tokens[at] = other + " "
		}
		if survive(t, strings.Join(tokens, "")) {
			compiled++
		}
	}
	if compiled < mutants/20 {
		t.Errorf("only %d mutants compile, so the later phases are hardly tried", compiled)
	}
}
