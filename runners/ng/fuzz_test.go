package ng_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport/goroutine"
)

// FuzzCompile gives any text to the parser and the later phases. It must get a message with a place, or else run.
func FuzzCompile(f *testing.F) {
	files, err := filepath.Glob("testdata/cases/*.kap")
	if err != nil {
		f.Fatal(err)
	}
	for _, name := range files {
		f.Add(readFile(f, name))
	}
	for seed := range uint64(20) {
		source := randomProgram(seed).source(0)
		f.Add(source)
		f.Add(source[:len(source)-int(seed)] + "\r\n\xff")
	}
	f.Add("\ufeffLet rec F||[k < 2, s < 2] for 2 = if k = 0 then Sqrt(1.5e1) else Hd||(F[0, s] @ 1) fi in F[1, 1] : " +
		"eod")
	placed := regexp.MustCompile(`^fuzz\.kap:\d+:\d+: .+\n    .*\n +\^$`)
	f.Fuzz(func(t *testing.T, source string) {
		program, err := ng.Compile("fuzz.kap", []byte(source), ng.Options{})
		if err != nil {
			if len(source) <= ng.MaxSourceBytes && !placed.MatchString(err.Error()) {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		_, _ = program.GCode(), program.Warnings()
		options := ng.RunOptions{Take: 3, MaxReductions: 20_000, MaxProcesses: 50}
		if _, err := program.NewMachine(goroutine.New(1)[0], options).Run(); err != nil && err.Error() == "" {
			t.Fatal("the run failed without a message")
		}
	})
}
