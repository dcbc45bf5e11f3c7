package results_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/synthetic"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, reason string) {
	t.Helper()
	if !usage.Is(err) || !strings.Contains(err.Error(), reason) {
		t.Errorf("got %v, want a refusal that says %q", err, reason)
	}
}

func saved(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.jsonl")
	check(t, os.WriteFile(path, data, 0o644))
	return path
}

func sample(seconds float64) results.Record {
	return results.Record{Sample: &results.Sample{Seconds: seconds, Repetitions: 1}}
}

var header = synthetic.Header(synthetic.Cell("bsp", 2))

func create(t *testing.T, records ...results.Record) (*results.File, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "new", "run.jsonl")
	file := must(results.Create(path, header))
	check(t, file.Append(records...))
	return file, path
}

func TestARunReadsBackAndIsNeverOverwritten(t *testing.T) {
	want := synthetic.Suite(1)
	want.Path = filepath.Join(t.TempDir(), "run.jsonl")
	file := must(results.Create(want.Path, want.Header))
	check(t, errors.Join(file.Append(want.Records...), file.Close()))
	_, err := results.Create(want.Path, header)
	refused(t, err, "exists")
	for _, got := range []*results.Run{file.Run(), must(results.Read(want.Path))} {
		if !bytes.Equal(must(json.Marshal(want)), must(json.Marshal(got))) {
			t.Error("the run has changed")
		}
	}
}

// Files of format 1 must open in every later release.
func TestFormat1(t *testing.T) {
	clean := must(os.ReadFile("testdata/format1.jsonl"))
	var indented bytes.Buffer
	for line := range bytes.Lines(clean) {
		check(t, json.Indent(&indented, line, "", " "))
	}
	for name, data := range map[string][]byte{
		"clean": clean, "BOM": append([]byte("\ufeff"), clean...), "indented": indented.Bytes(),
		"CRLF and empty lines": bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n\r\n")), "no last line break": bytes.TrimSpace(clean),
		"UTF-16":            must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)),
		"an unknown record": append(bytes.Clone(clean), `{"weather":{"rain":true}}`...),
	} {
		path := saved(t, data)
		run := must(results.Read(path))
		r := results.Summarise(run)[0].Cells[1]
		if run.Warnings != nil || math.Abs(*r.Median-20e-6) > 1e-15 || math.Abs(*r.SpeedUp-2) > 1e-9 || *r.Predicted.BSP != 22e-6 || outfile.Check(path) == nil {
			t.Errorf("%s: got %+v with warnings %q", name, r, run.Warnings)
		}
	}
}

// A kill can cut the file at any byte.
func TestEveryCutIsReadAndResumed(t *testing.T) {
	records := []results.Record{sample(1), sample(2)}
	file, path := create(t, records...)
	check(t, file.Close())
	whole := must(os.ReadFile(path))
	for size := bytes.IndexByte(whole, '\n'); size <= len(whole); size++ {
		check(t, os.WriteFile(path, whole[:size], 0o644))
		kept := bytes.Count(whole[:min(size+1, len(whole))], []byte("\n")) - 1
		midLine := size < len(whole) && whole[size] != '\n' && whole[size-1] != '\n'
		if run := must(results.Read(path)); len(run.Records) != kept || (run.Warnings != nil) != midLine {
			t.Fatalf("cut at %d: %d records and warnings %q, want %d", size, len(run.Records), run.Warnings, kept)
		}
		file := must(results.Reopen(path, header))
		check(t, errors.Join(file.Append(records[len(file.Run().Records):]...), file.Close()))
		if diff := cmp.Diff(string(whole), string(must(os.ReadFile(path)))); diff != "" {
			t.Fatalf("resumed from a cut at %d:\n%s", size, diff)
		}
	}
	if run := must(results.Read(saved(t, append(whole, make([]byte, 100)...)))); len(run.Records) != 2 || run.Warnings == nil {
		t.Errorf("a tail of zeros gave %+v", run)
	}
}

func TestResumeRefusesAnotherRun(t *testing.T) {
	file, path := create(t, sample(1))
	_, err := results.Reopen(path, header)
	refused(t, err, "another run is writing")
	check(t, file.Close())
	before := must(os.ReadFile(path))
	for reason, alter := range map[string]func(*results.Header){
		"another machine": func(h *results.Header) { h.Environment.Host = "node2" },
		"another plan":    func(h *results.Header) { h.Plan = []results.Cell{synthetic.Cell("bsp", 4)} },
		"12 samples":      func(h *results.Header) { h.Samples++ },
		"Gong v1.0.0":     func(h *results.Header) { h.Environment.Gong = "v2.0.0" },
	} {
		other := header
		alter(&other)
		_, err := results.Reopen(path, other)
		refused(t, err, reason)
	}
	if !bytes.Equal(before, must(os.ReadFile(path))) {
		t.Error("a refusal changed the file")
	}
}

func TestAFullDiskIsAnErrorAndSpoilsNothing(t *testing.T) {
	file, path := create(t, sample(1))
	var usual syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(must(os.Stat(path)).Size()) + 10, Max: usual.Max}))
	err := file.Append(sample(2))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if err == nil || !strings.Contains(err.Error(), "--resume") {
		t.Errorf("appending past the limit gave %v", err)
	}
	if file.Append(sample(math.NaN())) == nil || file.Append(sample(-1)) == nil {
		t.Error("an impossible time was saved")
	}
	check(t, errors.Join(file.Append(sample(3)), file.Close()))
	if diff := cmp.Diff([]results.Record{sample(1), sample(3)}, must(results.Read(path)).Records); diff != "" {
		t.Error(diff)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	first := string(must(json.Marshal(results.Record{Header: &header}))) + "\n"
	for data, reason := range map[string]string{
		" \n": "is empty", first[:40]: "cut short in its first line", "p,time\n1,2\n": "not a result file", `{"cells":[]}`: "not a result file",
		`{"header":{"format":2,"plan":7}}`: "format version 2", `{"header":{"format":1,"plan":[{}]}}`: "lacks its kernel",
		first + first: "line 2: a second run", first + "{\"sam\n{}\n": "line 2", first + "{}\n" + `{"sample":{"cell":1}}`: "line 3: there is no cell 1",
		first + `{"sample":{"seconds":-1}}`: "not a possible time",
	} {
		_, err := results.Read(saved(t, []byte(data)))
		refused(t, err, reason)
	}
	path := saved(t, []byte(first))
	check(t, os.Truncate(path, results.MaxBytes+1))
	_, err := results.Read(path)
	refused(t, err, "256 MiB")
	_, err = results.Read(t.TempDir())
	refused(t, err, "is a directory")
}
