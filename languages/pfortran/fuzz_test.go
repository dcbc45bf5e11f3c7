package pfortran_test

import (
	"flag"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/pfortran"
	"github.com/gongbench/gong/transport/goroutine"
)

var effort = flag.Int("effort", 1, "multiplies the number of random programs, formats and mutations")

// compileFully takes a text through every phase. It must give a program, or else a message with a position.
func compileFully(t *testing.T, text string) (accepted bool) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Logf("the program is:\n%s", text)
			panic(cause)
		}
	}()
	program, err := pfortran.Compile(written(text).Source, pfortran.Auto)
	if err != nil {
		if !usage.Is(err) || !positioned.MatchString(err.Error()) {
			t.Fatalf("the error is %q for:\n%s", err, text)
		}
		return false
	}
	program.Translate()
	program.Prepare(goroutine.New(1)[0], languages.Console{Out: io.Discard}, pfortran.Options{})
	return true
}

var (
	positioned = regexp.MustCompile(`^x\.pf(:[1-9]\d*:[1-9]\d*: | is )`)
	token      = regexp.MustCompile(`(?s)\w+|\.\w+\.| +|.`)
)

func TestMutatedSamplesNeverCrashTheCompiler(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for _, name := range sampleNames(t) {
		tokens := token.FindAllString(string(readSample(t, name).Source.Bytes), -1)
		for range 150 * *effort {
			mutant := slices.Clone(tokens)
			for range 1 + random.IntN(2) {
				at, other := random.IntN(len(mutant)), tokens[random.IntN(len(tokens))]
				choices := []string{"", other, other, other, other + mutant[at], string(rune(' ' + random.IntN(95)))}
				mutant[at] = choices[random.IntN(len(choices))]
			}
			if compileFully(t, strings.Join(mutant, "")) {
				accepted++
			}
		}
	}
	if accepted < 100 {
		t.Errorf("only %d mutants reached the later phases", accepted)
	}
}

func FuzzCompile(f *testing.F) {
	for _, name := range sampleNames(f) {
		f.Add(string(readSample(f, name).Source.Bytes))
	}
	f.Fuzz(func(t *testing.T, text string) { compileFully(t, text) })
}
