package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/models/trace"
)

// pair is a recording of format version 1, with round times. Its calls start and end at these milliseconds:
//
//	rank 0: Send of 1,000 bytes 4-5, Recv 6-10
//	rank 1: Irecv 1-1, Wait 1-6, Send of 8 bytes 8-9, File_write 9-10
const pair = "testdata/pair.trace"

func openPair(t *testing.T) *Recording {
	t.Helper()
	r, err := Open(t.Context(), pair)
	must(t, err)
	return r
}

func slowLink() *models.Machine { return &models.Machine{Link: &models.Link{Network: 0.003}} }

func (e Efficiency) rounded() string {
	return fmt.Sprintf("%.3f %.3f %.3f %.3f", *e.LoadBalance, *e.Serialisation, *e.Transfer, *e.Parallel)
}

func TestSummary(t *testing.T) {
	s, err := openPair(t).Summarise(t.Context())
	must(t, err)
	equal(t, "seconds", *s.Seconds, 0.01)
	equal(t, "work", s.Work, []float64{0.005, 0.003})
	equal(t, "sizes", s.Sizes, []SizeClass{{5, 8, 1, 8}, {513, 1024, 1, 1000}})
	// On an ideal network rank 1 has its message at 4 ms, answers at 6, and has written its file at 7.
	equal(t, "efficiencies", s.Efficiency.rounded(), "0.800 0.714 0.700 0.400")
	mentions(t, s.Warnings[0], "MPI_File_write (5.0%)")
}

func TestSummaryOfTrace(t *testing.T) {
	message := func(kind models.Kind, start float64) trace.Event {
		return trace.Event{Op: trace.Send, Peer: 1, Load: models.Load{Kind: kind, Words: 3}, Start: start, End: start}
	}
	mark := func(label string, at float64) trace.Event {
		return trace.Event{Op: trace.Mark, Label: label, Start: at, End: at}
	}
	s, err := SummariseTrace(t.Context(), &trace.Trace{Ranks: [][]trace.Event{{
		{Op: trace.Compute, End: 1}, mark(models.RegionStart, 1), {Op: trace.Compute, Start: 1, End: 5},
		message(models.Payload, 5), message(models.Signal, 5), mark(models.RegionStop, 5), message(models.Payload, 6),
	}, {
		{Op: trace.Compute, End: 1}, mark(models.RegionStart, 1), {Op: trace.Receive, Start: 1, End: 9},
		{Op: trace.Compute, Start: 9, End: 11}, mark(models.RegionStop, 11),
	}}})
	must(t, err)
	equal(t, "seconds", *s.Seconds, 10)
	equal(t, "calls", s.Calls, map[string]int64{"send": 2, "receive": 1})
	equal(t, "matrix", s.Matrix, [][]int64{{0, 24}, {0, 0}})
	equal(t, "efficiencies", s.Efficiency.rounded(), "0.750 0.667 0.600 0.300")
}

func TestReplay(t *testing.T) {
	machine := slowLink()
	// Rank 0 works for 4 ms, and rank 1 for 2 between the messages.
	for slowdown, want := range map[float64]string{1: "0.012", 0.5: "0.009"} {
		machine.Slowdown = slowdown
		result, err := openPair(t).Replay(t.Context(), engine.Config{Machine: machine})
		must(t, err)
		equal(t, "seconds", fmt.Sprintf("%.3f", result.Time), want)
	}
}

// drawn returns a timeline's slices and arrows by track and rank, with times in whole milliseconds.
func drawn(t *testing.T, window Window) map[string]string {
	timeline, err := openPair(t).Timeline(t.Context(), window)
	must(t, err)
	must(t, timeline.Predict(t.Context(), slowLink(), "link"))
	var out bytes.Buffer
	must(t, timeline.Write(&out))
	var file struct {
		TraceEvents []struct {
			Name, Ph     string
			Pid, Tid, ID int
			Ts, Dur      float64
		}
	}
	must(t, json.Unmarshal(out.Bytes(), &file))
	threads := map[string]string{}
	for _, e := range file.TraceEvents {
		thread := fmt.Sprint([]string{"measured ", "predicted "}[e.Pid-1], e.Tid%maxRanks)
		if e.Ph == "X" && e.Dur > 1 {
			threads[thread] += fmt.Sprintf("%s %.0f-%.0f, ", e.Name, e.Ts/1e3, (e.Ts+e.Dur)/1e3)
		} else if e.Name == "message" {
			threads[thread] += fmt.Sprintf("%s%d at %.0f, ", e.Ph, e.ID, e.Ts/1e3)
		}
	}
	return threads
}

func TestTimeline(t *testing.T) {
	equal(t, "the whole", drawn(t, Window{}), map[string]string{
		"measured 0":  "work 0-4, MPI_Send 4-5, s4 at 4, work 5-6, MPI_Recv 6-10, f5 at 10, ",
		"measured 1":  "work 0-1, MPI_Wait 1-6, f4 at 6, work 6-8, MPI_Send 8-9, s5 at 8, MPI_File_write 9-10, ",
		"predicted 0": "work 0-4, s7 at 4, work 4-5, MPI_Recv 5-12, f8 at 12, ",
		"predicted 1": "work 0-1, MPI_Wait 1-7, f7 at 7, work 7-9, s8 at 9, MPI_File_write 9-10, ",
	})
	// The predicted track moves by 1 ms, to start with the measured one.
	equal(t, "a window", drawn(t, Window{7 * time.Millisecond, 8 * time.Millisecond}), map[string]string{
		"measured 0": "work 5-6, MPI_Recv 6-10, f3 at 10, ", "measured 1": "work 6-8, MPI_Send 8-9, s3 at 8, ",
		"predicted 0": "work 5-6, MPI_Recv 6-13, f5 at 13, ", "predicted 1": "work 8-10, s5 at 10, ",
	})
}

func copyOf(t *testing.T, recording string) string {
	folder := filepath.Join(t.TempDir(), "copy.trace")
	must(t, os.CopyFS(folder, os.DirFS(recording)))
	return folder
}

func TestMissingAndForeignFiles(t *testing.T) {
	refused := func(path string, parts ...string) {
		t.Helper()
		_, err := Open(t.Context(), path)
		equal(t, "blame on the input", usage.Is(err), true)
		mentions(t, fmt.Sprint(err), parts...)
	}
	folder := copyOf(t, pair)
	refused(rankFile(folder, 0), "one rank's file", folder)
	must(t, os.Remove(rankFile(folder, 1)))
	refused(folder, "missing", "rank-1.calls", "copy them")
	must(t, os.Link(rankFile(folder, 0), rankFile(folder, 1)))
	refused(folder, "from another run")
	must(t, os.WriteFile(rankFile(folder, 0), []byte(magic+"\x02"), 0o666))
	refused(folder, "version 2", "newer Gong")
}

func TestEveryTruncation(t *testing.T) {
	folder := copyOf(t, pair)
	whole, err := os.ReadFile(rankFile(folder, 1))
	must(t, err)
	var calls int64
	for length := range whole {
		must(t, os.WriteFile(rankFile(folder, 1), whole[:length], 0o666))
		r, err := Open(t.Context(), folder)
		if err != nil && calls == 0 {
			mentions(t, err.Error(), "rank-1.calls is cut short", "again")
			continue
		}
		must(t, err)
		equal(t, "complete", r.Complete, false)
		mentions(t, r.Warnings[0], "incomplete", "rank 1", "truncated")
		calls = r.ranks[1].calls
		if _, err := r.Replay(t.Context(), engine.Config{Machine: slowLink()}); calls < 4 {
			mentions(t, fmt.Sprint(err), "cannot be replayed", "incomplete")
		}
	}
	equal(t, "calls before the last byte", calls, 5)
}

// checkDamage changes single bytes of a recording. Each reader must then end, with a result or an error.
func checkDamage(t *testing.T, recording string) {
	const trials = 150
	folder, random := copyOf(t, recording), rand.New(rand.NewPCG(1, 2))
	sound, err := os.ReadFile(rankFile(folder, 1))
	must(t, err)
	noticed := 0
	for range trials {
		damaged := bytes.Clone(sound)
		// The texts of call sites make up most of a short recording, and may hold anything.
		at := random.IntN(len(damaged))
		for damaged[at] >= ' ' && damaged[at] <= 'z' {
			at = random.IntN(len(damaged))
		}
		damaged[at] ^= 1 << random.IntN(8)
		must(t, os.WriteFile(rankFile(folder, 1), damaged, 0o666))
		r, err := Open(t.Context(), folder)
		if err != nil || !r.Complete {
			noticed++
		}
		if err != nil {
			continue
		}
		timeline, err := r.Timeline(t.Context(), Window{})
		must(t, err)
		_ = timeline.Predict(t.Context(), slowLink(), "link") // A changed peer or tag cannot be replayed.
		must(t, timeline.Write(io.Discard))
	}
	if noticed == 0 {
		t.Error("no damage was noticed")
	}
}
