package trace_test

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/trace"
)

// version1 must open in every release.
//
//go:embed testdata/version1.trace
var version1 string

var machine = &models.Machine{
	Abstract: true,
	BSP:      &models.BSP{G: 2, L: 30},
	Link:     &models.Link{Transmit: 5, Process: 5, Barrier: 7},
	LogGP:    &models.LogGP{Latency: 20, Overhead: 3, Gap: 4, GapPerByte: 1},
}

func read(t *testing.T, text string) *trace.Trace {
	t.Helper()
	recorded, err := trace.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return recorded
}

func TestPrices(t *testing.T) {
	for model, want := range map[string]float64{
		"link":  100 + 15 + 4 + 7,
		"bsp":   100 + (4*2 + 30) + 4 + 30,
		"loggp": 100 + (3 + 20 + 3 + 31) + 4 + (3 + 20 + 3),
	} {
		got, err := read(t, version1).Price(t.Context(), machine, model)
		if err != nil || got.Time != want || got.Sequential != 104 {
			t.Errorf("%s: got %+v, %v; want a time of %v", model, got, err, want)
		}
	}
}

func TestFilesRoundTrip(t *testing.T) {
	want := read(t, version1)
	var written bytes.Buffer
	if err := want.Write(&written); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{written.String(), "\ufeff\r\n" + strings.ReplaceAll(version1, "\n", "\r\n\r\n")} {
		if diff := cmp.Diff(want, read(t, text)); diff != "" {
			t.Error(diff)
		}
	}
}

func faulty() map[string]string {
	change := func(old, replacement string) string { return strings.Replace(version1, old, replacement, 1) }
	return map[string]string{
		"the file is empty":         "",
		"line 1: this is not":       "num_ranks 2\n",
		"longer than":               strings.Repeat("x", 1<<17),
		"format version 2":          `{"p":"many","format":"gong trace","version":2}`,
		"cut short after 16 of":     version1[:strings.LastIndex(version1, `{"rank"`)],
		"line 18: the trace is dam": version1[:len(version1)-9],
		"goes on after":             version1 + version1,
		"at most 4194304 events":    change(`"events":17`, `"events":99999999`),
		"65536 ranks":               change(`"p":2`, `"p":99999999`),
		"rank 2 is not":             change(`"rank":1`, `"rank":2`),
		"peer 7 is not":             change(`"peer":1`, `"peer":7`),
		`"jump" is not`:             change(`"send"`, `"jump"`),
		"no message can carry":      change(`"words":4`, `"words":-4`),
		"work or time is -100":      change(`"operations":100`, `"operations":-100`),
		"past its limit":            change(`"operations":100`, `"operations":1e99`),
		"rank 1 waits for a":        change(`"send"`, `"mark"`),
		"another unit of time":      change(`"op":"compute"`, `"op":"pause","duration":1`),
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for want, text := range faulty() {
		recorded, err := trace.Read(strings.NewReader(text))
		if err == nil {
			_, err = recorded.Price(t.Context(), machine, "link")
		}
		if !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSchedule(t *testing.T) {
	schedule, err := read(t, version1).Schedule(machine)
	if err != nil {
		t.Fatal(err)
	}
	// Rank 1 has the data at 157. It takes in rank 0's half of the barrier, computes, and sends its own half.
	want := []float64{157 + 3 + 4 + 3 + 20 + 3, 157 + 3 + 4 + 3}
	if got, err := schedule.Finish(t.Context(), machine); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

type chromeEvent struct {
	Name, Ph     string
	Pid, Tid, ID int
	Ts, Dur      float64
	Args         struct{ Name string }
}

func TestTimeline(t *testing.T) {
	measured := read(t, version1)
	predicted, _, err := measured.Predict(t.Context(), machine, "link")
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	tracks := []trace.Track{{Name: measured.Label, Trace: measured}, {Name: "predicted", Trace: predicted}}
	if err := trace.WriteTimeline(&file, tracks...); err != nil {
		t.Fatal(err)
	}
	var timeline struct{ TraceEvents []chromeEvent }
	if err := json.Unmarshal(file.Bytes(), &timeline); err != nil {
		t.Fatal(err)
	}
	var (
		names    []string
		last     = map[int]chromeEvent{}
		arrows   = map[int]string{}
		barriers []float64
	)
	for _, e := range timeline.TraceEvents {
		slice := last[e.Tid]
		switch e.Ph {
		case "M":
			names = append(names, e.Args.Name)
		case "X":
			if e.Ts < slice.Ts+slice.Dur-1e-9 || e.Name == "check" {
				t.Errorf("%+v overlaps %+v, or is outside the region", e, slice)
			}
			if last[e.Tid] = e; e.Name == "barrier" {
				barriers = append(barriers, float64(int(e.Ts+e.Dur+0.5)))
			}
		default:
			if arrows[e.ID] += e.Ph; e.Ts < slice.Ts || e.Ts >= slice.Ts+slice.Dur {
				t.Errorf("%+v is outside %+v", e, slice)
			}
		}
	}
	diff := cmp.Diff([]string{"a <b> exchange", "rank 0", "rank 1", "predicted (1 µs is one abstract unit)", "rank 0", "rank 1"}, names) +
		cmp.Diff([]float64{200, 200, 126, 126}, barriers) +
		cmp.Diff(map[int]string{trace.MaxEvents + 1: "sf", 2*trace.MaxEvents + 1: "sf"}, arrows)
	if diff != "" {
		t.Error(diff)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(version1)
	for _, text := range faulty() {
		f.Add(text[:min(len(text), 4000)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		recorded, err := trace.Read(strings.NewReader(text))
		if err != nil || len(recorded.Ranks) > 100 {
			if err != nil && !usage.Is(err) {
				t.Errorf("%v is not marked as bad input", err)
			}
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		for _, model := range []string{"link", "bsp", "loggp"} {
			if got, err := recorded.Price(ctx, machine, model); err != nil && !usage.Is(err) || got.Time < 0 {
				t.Errorf("%s: got %v, %v", model, got.Time, err)
			}
		}
		if _, err := recorded.Schedule(machine); err != nil {
			t.Error(err)
		}
		if err := trace.WriteTimeline(io.Discard, trace.Track{Trace: recorded}); err != nil {
			t.Error(err)
		}
	})
}
