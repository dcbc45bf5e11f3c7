package goal_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/models/goal"
)

var machine = &models.Machine{Abstract: true, LogGP: &models.LogGP{Latency: 100, Overhead: 10, Gap: 20, GapPerByte: 1}}

func finish(ctx context.Context, text string, machine *models.Machine) ([]float64, error) {
	schedule, err := goal.Read(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return schedule.Finish(ctx, machine)
}

func rewritten(t *testing.T, text string) string {
	t.Helper()
	schedule, err := goal.Read(strings.NewReader(text))
	var out strings.Builder
	if err == nil {
		err = schedule.Write(&out)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestKnownFinishTimes(t *testing.T) {
	for line := range strings.Lines(readFile(t, "finish.jsonl")) {
		var known struct {
			File       string    `json:"file"`
			Latency    float64   `json:"L"`
			Overhead   float64   `json:"o"`
			Gap        float64   `json:"g"`
			GapPerByte float64   `json:"G"`
			Finish     []float64 `json:"finish"`
		}
		if err := json.Unmarshal([]byte(line), &known); err != nil {
			t.Fatal(err)
		}
		abstract := &models.Machine{Abstract: true, LogGP: &models.LogGP{
			Latency: known.Latency, Overhead: known.Overhead, Gap: known.Gap, GapPerByte: known.GapPerByte,
		}}
		text := readFile(t, known.File)
		for _, text := range []string{text, rewritten(t, text)} {
			if got, err := finish(t.Context(), text, abstract); err != nil || !slices.Equal(got, known.Finish) {
				t.Errorf("%s: got %v, %v; want %v", known.File, got, err, known.Finish)
			}
		}
		inSeconds := abstract.Scaled(models.Factors{Compute: 1, Link: 1e-9})
		inSeconds.Abstract = false
		got, err := finish(t.Context(), text, inSeconds)
		if err != nil || !slices.EqualFunc(got, known.Finish, func(s, ns float64) bool { return math.Round(s*1e9) == ns }) {
			t.Errorf("%s in seconds: got %v, %v; want %v ns", known.File, got, err, known.Finish)
		}
	}
}

func TestRules(t *testing.T) {
	for name, c := range map[string]struct {
		ranks string
		want  []float64
	}{
		"line order is no dependency": {"rank 0 { calc 1000 send 1b to 1 } rank 1 { recv 1b from 0 }", []float64{1010, 120, 0}},
		"a label may come later": {
			"rank 0 { s requires c s: send 1b to 1 c: calc 1000 } rank 1 { recv 1b from 0 }", []float64{1010, 1120, 0},
		},
		"irequires waits only for the start": {
			"rank 0 { r: recv 1b from 1 s: send 1b to 1 s irequires r } rank 1 { r: recv 1b from 0 s: send 1b to 0 s requires r }",
			[]float64{240, 130, 0},
		},
		"a large send is done when matched": {
			"rank 0 { s: send 65536b to 1 c: calc 1 c requires s } rank 1 { c: calc 90000 r: recv 65536b from 0 r requires c }",
			[]float64{90001, 155545, 0},
		},
		"a wildcard takes the oldest message": {
			`rank 0 { c: calc 500 s: send 1b to 2 tag 5 s requires c } rank 1 { send 1b to 2 tag 6 }
			 rank 2 { a: recv 1b from -1 tag -1 c: calc 7 b: recv 1b from 0 tag -1 c requires a b requires c }`,
			[]float64{510, 10, 620},
		},
		"processors work side by side": {"rank 0 { calc 70 calc 50 cpu 1 } rank 1 { calc 70 calc 50 }", []float64{70, 120, 0}},
		"cards work side by side": {
			"rank 0 { send 1b to 1 send 1b to 2 nic 1 } rank 1 { recv 1b from 0 } rank 2 { recv 1b from 0 }", []float64{20, 120, 130},
		},
		"times have 64 bits": {"rank 2 { calc 5000000000000000 }", []float64{0, 0, 5e15}},
	} {
		if got, err := finish(t.Context(), "num_ranks 3 "+c.ranks, machine); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestLogGOPSimsFurtherRules(t *testing.T) {
	const exchange = "rank 0 { s: send 11b to 1 tag 9 c: calc 1 c requires s } rank 1 { recv 11b from 0 tag %s }"
	for name, c := range map[string]struct {
		ranks           string
		overheadPerByte float64
		eager           int64
		want            []float64
	}{
		"an unsigned wildcard": {fmt.Sprintf(exchange, "18446744073709551615"), 0, 0, []float64{11, 130}},
		"overhead per byte":    {fmt.Sprintf(exchange, "9"), 3, 0, []float64{41, 150}},
		"eager limit":          {fmt.Sprintf(exchange, "9"), 0, 10, []float64{111, 130}},
		"a freed operation starts at its own processor's clock": {
			"rank 0 { a: calc 4000 cpu 0 b: calc 3000 cpu 1 b requires a }", 0, 0, []float64{4000, 0},
		},
	} {
		m := machine.Clone()
		m.LogGP.OverheadPerByte, m.LogGP.Eager = c.overheadPerByte, c.eager
		if got, err := finish(t.Context(), "num_ranks 2 "+c.ranks, m); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestEveryModelSplitsTheTime(t *testing.T) {
	schedule, err := goal.Read(strings.NewReader(`num_ranks 2
		rank 0 { c: calc 1000 s: send 16b to 1 s requires c } rank 1 { r: recv 16b from -1 c: calc 7 c requires r }`))
	if err != nil {
		t.Fatal(err)
	}
	m := machine.Clone()
	m.BSP = &models.BSP{G: 2, L: 50}
	m.Link = &models.Link{Transmit: 5, Process: 5, Send: models.Constant(1), Receive: models.Constant(2)}
	for model, want := range map[string]models.Activity{
		"loggp": {Computation: 7, Communication: 100 + 10 + 15, Synchronisation: 1010},
		"link":  {Computation: 7, Communication: 10 + 2, Synchronisation: 1001},
		"bsp":   {Computation: 7, Communication: 2 * 2, Synchronisation: 1050},
	} {
		got, err := schedule.Replay(t.Context(), engine.Config{Machine: m, Model: model, Explain: true})
		if err != nil || got.Ranks[1] != want || got.CriticalPath[0].Label != "calc" || got.CriticalPath[0].Total() != 1007 {
			t.Errorf("%s: got %+v, %v; want %+v", model, got, err, want)
		}
	}
}

func TestEveryModelDoesAllTheWork(t *testing.T) {
	free := &models.Machine{Abstract: true, Link: &models.Link{}, LogGP: &models.LogGP{}, BSP: &models.BSP{}}
	for _, name := range []string{"butterfly.goal", "broadcast.goal", "pipeline.goal", "mixed.goal"} {
		schedule, err := goal.Read(strings.NewReader(readFile(t, name)))
		if err != nil {
			t.Fatal(err)
		}
		var work []float64
		for _, model := range []string{"loggp", "link", "bsp"} {
			got, err := schedule.Replay(t.Context(), engine.Config{Machine: free, Model: model})
			if work = append(work, got.Sequential); err != nil || got.Sequential != work[0] {
				t.Errorf("%s under %s: %v, with work %v", name, model, err, work)
			}
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := "num_ranks 2\nrank 0 {\na: calc 5\nb: send 8b to 1 tag 0\nb requires a\n}\nrank 1 {\nrecv 8b from 0\n}\n"
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"capitals":     strings.ToUpper(clean),
		"comments":     "/* a\n title */" + strings.ReplaceAll(clean, "\n", "// note /*\n/**/"),
		"spaces":       strings.NewReplacer(":", " :", "8b", "8 b", " {", "{", "\n", "\n\n\t").Replace(clean),
	} {
		if got, want := rewritten(t, text), rewritten(t, clean); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

var faulty = map[string]string{
	"num_ranks 1\nrank 0 {\na: calc 1\nb: calc 2\na: calc 3\n}":  `line 5: rank 0 has two operations`,
	"num_ranks 1\nrank 0 {\na: calc 1\nb: send 1b to 1 tag 0\n}": `line 4: expected a rank from 0 to 0`,
	"":                                                                     `expected "num_ranks"`,
	"num_ranks 9999999999":                                                 "from 1 to 1048576",
	"num_ranks 1\nrank 1 {}":                                               "line 2: expected a rank from 0 to 0",
	"num_ranks 1 rank 0 {} rank 0 {}":                                      "second block",
	"num_ranks 1 rank 0 {\ncalc 1":                                         "the file ends",
	"num_ranks 1 /* rank 0 {}":                                             "inside a /* comment",
	"num_ranks 1 rank 0 { calc -1 }":                                       `found "-1"`,
	"num_ranks 1 rank 0 {\nsned 1b to 0 }":                                 `line 2: "sned" is not send`,
	"num_ranks 1 rank 0 { a: calc 1 a: calc 2 }":                           "two operations",
	"num_ranks 1 rank 0 { send 1b to -1 }":                                 "a rank from 0",
	"num_ranks 1 rank 0 {\nrecv 1b from 0 }":                               `no message matches: rank 0's "recv 1b from 0 tag 0" on line 2`,
	"num_ranks 1 rank 0 { send 1b to 0 tag 3 }":                            `no receive matches: rank 0's "send 1b to 0 tag 3"`,
	"num_ranks 1 rank 0 { calc 9000000000000000000 }":                      "past its limit",
	"num_ranks 99999 rank 0 { calc 1 cpu 255 }":                            "over the limit",
	"num_ranks 2 rank 0 { a: calc 1 } rank 1 { b: calc 1\nb requires a\n}": `line 2: rank 1 has no operation labelled "a"`,
	"num_ranks 1 rank 0 { z: calc 9 a: calc 1 b: calc 2 a requires b b irequires a z requires a }": `cycle: rank 0's "calc 1" on line 1, rank 0's "calc 2" on line 1` + "\n",
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range faulty {
		if _, err := finish(t.Context(), text, machine); !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := goal.Read(bytes.NewReader(make([]byte, 2<<20))); !usage.Is(err) {
		t.Errorf("a line of 2 MiB gave %v", err)
	}
}

// With naive queues this takes p² steps.
func TestOneRankServesMany(t *testing.T) {
	const p = 50_000
	s := goal.New(p)
	for rank := int32(1); rank < p; rank++ {
		s.Add(goal.Operation{Kind: goal.Send, Peer: rank, Size: 1})
		s.Add(goal.Operation{Kind: goal.Receive, Peer: p - rank, Size: 1})
		received := s.Add(goal.Operation{Kind: goal.Receive, Rank: rank, Size: 1})
		s.Require(s.Add(goal.Operation{Kind: goal.Send, Rank: rank, Size: 1}), received, false)
	}
	got, err := s.Finish(t.Context(), machine)
	if want := 20*(p-2) + 240.0; err != nil || got[0] != want {
		t.Errorf("error %v; rank 0 finished at %v, want %v", err, got[:min(1, len(got))], want)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Finish(cancelled, machine); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context gave %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for text := range faulty {
		f.Add(text)
	}
	f.Add("num_ranks 2 rank 0 { a: send 70000b to 1 nic 1 b: calc 3 cpu 1 b irequires a } rank 1 { recv 1b from -1 tag -1 }")
	f.Add("num_ranks 2\nrank 0 {\na: calc 1\ncpu 1\nb: send 8b to 1 tag 3\nb irequires a\n}\nrank 1 {\nr: recv 8b from 0 tag 3\n}\n")
	f.Fuzz(func(t *testing.T, text string) {
		schedule, err := goal.Read(strings.NewReader(text))
		if err != nil || schedule.Ranks() > 1000 {
			if err != nil && !usage.Is(err) {
				t.Errorf("%v is not marked as bad input", err)
			}
			return
		}
		if once := rewritten(t, text); once != rewritten(t, once) || once != rewritten(t, strings.ReplaceAll(text, "\n", " \n")) {
			t.Errorf("writing is not stable:\n%s", once)
		}
		if times, err := schedule.Finish(t.Context(), machine); err == nil && slices.Min(times) < 0 {
			t.Errorf("negative times: %v", times)
		}
	})
}

// BenchmarkDissemination prices a barrier on 32,768 ranks, from text to answer: 1.5 million events.
func BenchmarkDissemination(b *testing.B) {
	const p = 1 << 15
	var text strings.Builder
	fmt.Fprintf(&text, "num_ranks %d\n", p)
	for rank := range p {
		fmt.Fprintf(&text, "rank %d {\n", rank)
		for round := range bits.Len(p - 1) {
			fmt.Fprintf(&text, "s%d: send 1b to %d tag 0\nr%[1]d: recv 1b from %[3]d tag 0\n", round, (rank+1<<round)%p, (rank+p-1<<round)%p)
			if round > 0 {
				fmt.Fprintf(&text, "s%d requires r%d\n", round, round-1)
			}
		}
		fmt.Fprintln(&text, "}")
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		if got, err := finish(b.Context(), text.String(), machine); err != nil || slices.Max(got) != 15*120 {
			b.Fatalf("error %v, or not 15 rounds of 120", err)
		}
	}
}
