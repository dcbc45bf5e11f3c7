package mpascal_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/mpascal"
	"github.com/gongbench/gong/models"
)

// A faulty program has, on each line that must be reported, a comment {! with a part of the message}.
var expectation = regexp.MustCompile(`\{! (.*?)\}`)

func eachFaulty(t *testing.T, archive string, test func(t *testing.T, text string)) {
	t.Helper()
	programs, err := txtar.ParseFile(archive)
	must(t, err)
	for _, file := range programs.Files {
		t.Run(file.Name, func(t *testing.T) { test(t, string(file.Data)) })
	}
}

// mustReport checks that the report begins with a line of the program, and names just the lines that expect it.
func mustReport(t *testing.T, text, report string) {
	t.Helper()
	if !strings.HasPrefix(report, "t.mp:") {
		t.Fatalf("the report begins with no line: %q", report)
	}
	for i, line := range strings.Split(text, "\n") {
		messages := regexp.MustCompile(fmt.Sprintf(`(?m)^t\.mp:%d:.*`, i+1)).FindAllString(report, -1)
		switch want := expectation.FindStringSubmatch(line); {
		case want == nil && messages != nil:
			t.Errorf("unexpected: %s", messages)
		case want != nil && !strings.Contains(strings.Join(messages, "\n"), want[1]):
			t.Errorf("line %d has %q, want %q", i+1, messages, want[1])
		}
	}
}

func TestCompileErrors(t *testing.T) {
	eachFaulty(t, "testdata/compile-errors.txt", func(t *testing.T, text string) {
		_, err := mpascal.Compile(ofText(text).Source)
		if !usage.Is(err) {
			t.Fatalf("got %v, want bad input", err)
		}
		mustReport(t, text, err.Error())
	})
}

func TestRunErrors(t *testing.T) {
	eachFaulty(t, "testdata/run-errors.txt", func(t *testing.T, text string) {
		trial, transports := ofText(text), []string{"sim", "goroutine", "tcp"}
		program, err := mpascal.Compile(trial.Source)
		must(t, err)
		if program.Sequential || testing.Short() {
			transports = transports[:1]
		} else if program.Topology == models.Shared {
			transports = transports[:2]
		}
		if trial.Input = "12x"; strings.Contains(text, "timed out") {
			trial.Settings.Timeout = 20 * time.Millisecond
		}
		for _, trial.Transport = range transports {
			_, err := trial.try(t)
			mustReport(t, text, fmt.Sprint(err))
		}
	})
}

func TestRaces(t *testing.T) {
	eachFaulty(t, "testdata/races.txt", func(t *testing.T, text string) {
		trial := ofText(text)
		trial.Settings.Races = true
		if r := trial.run(t); expectation.MatchString(text) {
			mustReport(t, text, r.warnings)
		} else if r.Races > 0 {
			t.Error(r.warnings)
		}
	})
}

func TestCaret(t *testing.T) {
	_, err := mpascal.Compile(ofText("PROGRAM p;\nBEGIN\n\tWRITE('π', oops)\nEND.").Source)
	const want = "t.mp:3:13: oops is not declared\n        WRITE('π', oops)\n                   ^"
	if fmt.Sprint(err) != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	const deep = 50_000
	for _, text := range []string{
		"BEGIN WRITE(" + strings.Repeat("(", deep), "BEGIN WRITE(1" + strings.Repeat("+1", deep) + ") END.",
		strings.Repeat("BEGIN ", deep), "TYPE t = " + strings.Repeat("CHANNEL OF ", deep),
		strings.Repeat("PROCEDURE p;", deep), "BEGIN x" + strings.Repeat("^", deep),
	} {
		_, err := mpascal.Compile(ofText("PROGRAM p; " + text).Source)
		if !strings.Contains(fmt.Sprint(err), "1000 deep") {
			t.Errorf("%.30s gives %.200v", text, err)
		}
	}
}

func TestSet(t *testing.T) {
	const text = "PROGRAM p; CONST N = 1; m = 2 * n; x = 0.5; c = 'a'; b = FALSE; BEGIN WRITE(m, x:4:1, c, b) END."
	trial := ofText(text)
	trial.Source.Set = map[string]string{"n": "1e3", "X": "-2", "c": "z", "b": "true"}
	if got := trial.run(t).out; got != "2000-2.0zTRUE" {
		t.Errorf("got %q", got)
	}
	for name, value := range map[string]string{"n": "1.5", "x": "'a'", "m": "1 +", "b": "maybe", "unknown": "1"} {
		_, err := mpascal.Compile(languages.Source{Name: "t.mp", Bytes: []byte(text),
			Set: map[string]string{name: value}})
		if !usage.Is(err) || !strings.HasPrefix(err.Error(), "--set "+name) {
			t.Errorf("%s=%s gives %v", name, value, err)
		}
	}
}
