package pfortran_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/pfortran"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func TestMain(m *testing.M) {
	launch.Serve()
	os.Exit(m.Run())
}

// A trial is a program with its input.
type trial struct {
	Source  languages.Source
	Input   string
	Options pfortran.Options
}

// job returns what a rank prints.
var job = launch.Register("trial", func(ep transport.Endpoint, t trial) string {
	program, err := pfortran.Compile(t.Source, pfortran.Auto)
	if err != nil {
		ep.Abort(err)
	}
	var output strings.Builder
	console := languages.Console{In: strings.NewReader(t.Input), Out: &output}
	console.Done = func() { ep.Mark(transport.RegionStop) }
	program.Prepare(ep, console, t.Options)()
	return output.String()
})

func written(text string) trial {
	return trial{Source: languages.Source{Name: "x.pf", Bytes: []byte(text)}}
}

func (tr trial) launch(t *testing.T, on string, options launch.Options) (launch.Outcome[string], error) {
	t.Helper()
	program, err := pfortran.Compile(tr.Source, pfortran.Auto)
	if err != nil {
		return launch.Outcome[string]{}, err
	}
	workers, err := launch.Start(t.Context(), launch.Config{Transport: on, Workers: options.P})
	must(t, err)
	options.Timeout = time.Minute
	outcome, err := job.Run(t.Context(), workers, options, tr)
	return outcome, cmp.Or(program.Located(err), workers.Close())
}

// run returns the ranks' output, one rank's after another's.
func (tr trial) run(t *testing.T, on string, p int) (string, error) {
	t.Helper()
	outcome, err := tr.launch(t, on, launch.Options{P: p})
	return strings.Join(outcome.Results, ""), err
}

func (tr trial) expect(t *testing.T, on string, p int, want string) {
	t.Helper()
	if got, err := tr.run(t, on, p); got != want || err != nil {
		t.Errorf("on %d ranks of %s the error is %v, and the output:\n%s\nwant:\n%s", p, on, err, got, want)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A sample is NAME.pf, whose first line gives p, with its input NAME.in, and its output NAME.out or error NAME.err.
type sample struct {
	trial
	p               int
	output, failure string
}

func readSample(t testing.TB, name string) sample {
	read := func(extension string) string {
		text, _ := os.ReadFile(filepath.Join("testdata", "programs", name+extension)) // a missing part is empty
		return string(text)
	}
	s := sample{trial: written(read(".pf")), output: read(".out"), failure: read(".err")}
	first, _, _ := strings.Cut(read(".pf"), "\n")
	p, err := strconv.Atoi(strings.TrimLeft(first, "C! p="))
	must(t, err)
	s.Input, s.p = read(".in"), p
	return s
}

func sampleNames(t testing.TB) (names []string) {
	paths, err := filepath.Glob("testdata/programs/*.pf")
	if must(t, err); len(paths) == 0 {
		t.Fatal("there are no samples")
	}
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(filepath.Base(path), ".pf"))
	}
	return names
}

func TestSamples(t *testing.T) {
	for _, name := range sampleNames(t) {
		for _, on := range []string{"goroutine", "tcp", "sim"} {
			t.Run(name+"/"+on, func(t *testing.T) {
				s := readSample(t, name)
				if s.failure == "" {
					s.expect(t, on, s.p, s.output)
					return
				}
				parts := regexp.MustCompile(`^line (\d+): (.*?) \(`).FindStringSubmatch(s.failure)
				_, err := s.run(t, on, s.p)
				expectError(t, err, parts[1]+`:(\d+:)? `+parts[2])
			})
		}
	}
}

// expectError takes a pattern for what follows the file's name.
func expectError(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile(`(?s)^x\.pf:`+pattern).MatchString(err.Error()) {
		t.Errorf("the error is: %v\nwant a match of: x.pf:%s", err, pattern)
	}
}

func TestLayoutsDoNotMatter(t *testing.T) {
	eachLine := func(change func(string) string) func(string) string {
		return func(text string) (changed string) {
			for line := range strings.Lines(text) {
				changed += change(strings.TrimSuffix(line, "\n")) + "\n"
			}
			return changed
		}
	}
	for name, change := range map[string]func(string) string{
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"byte order mark":  func(text string) string { return "\ufeff" + text },
		"lower case":       strings.ToLower,
		"no final newline": strings.TrimSpace,
		"blank lines":      strings.NewReplacer("\n", "\n \n").Replace,
		"sequence numbers": eachLine(func(line string) string {
			return (line + strings.Repeat(" ",
				72))[:72] + "SIE00010"
		}),
		"tabs": eachLine(func(line string) string {
			line = regexp.MustCompile(`^     &`).ReplaceAllString(line, "\t1")
			return regexp.MustCompile(`^ *(\d*) +`).ReplaceAllString(line, "$1\t")
		}),
	} {
		t.Run(name, func(t *testing.T) {
			s := readSample(t, "sieve")
			s.Source.Bytes = []byte(change(string(s.Source.Bytes)))
			if s.expect(t, "sim", s.p, s.output); !pfortran.Recognises(s.Source.Bytes) {
				t.Error("it is not recognised as PFortran")
			}
		})
	}
	if pfortran.Recognises([]byte("program p;\nbegin\n  begin\n  end\nend.\n")) {
		t.Error("Pascal is recognised as PFortran")
	}
}

func TestRanksShareFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	// The ranks append in turn. Then all read their own lines at once.
	written(`
do k = 0, nProc0
  if (k == myProc) then
    open (8, file='shared.txt', position='append')
    write (8, *) 10*k
  end if
  call Synchronize
end do
open (9, file='shared.txt', status='old', action='read')
read (9, *) (mine, k = 0, myProc)
print '(i3)', mine
end`).expect(t, "goroutine", 3, "  0\n 10\n 20\n")
}
