package formats_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/formats"
)

var sameTimings = map[string]formats.Columns{
	"p,n,seconds\n1,2000,1234.5\n4,2000,0.25\n":                                           {},
	"\ufeffMy runs;;\r\n\r\nRanks;Size;Time (s)\r\n1;2.000;1.234,5\r\n;;\r\n4;2.000;0,25": {},
	"N\t# of procs\twall_time_ms\n2000\t1\t1234500\n2000\t2\t\n2000\t4\t250\n":            {},
	"  np     n   time\n   1  2e3   1234.5s\n   4  2e3   250ms\n":                         {},
	"| p | n | time [s] |\n|---|---|---|\n| 1 | 2000 | 1234.5 |\n| 4 | 2000 | 0.25 |\n":   {},
	"run,p,n,time,unit\na,1,\"2,000\",\"1,234.5\",s\nb,4,2000,250,ms\nTotal,5,4000,9,s\n": {},
	"nodes,ranks,n,seconds\n1,1,2000,1234.5\nnodes,ranks,n,seconds\n1,4,2000,0.25\n":      {},
	"kerne,grösse,dauer,time\n1,2000,1234500,9\n4,2000,250,9\n": {P: "Kerne", N: "grösse",
		Time: "dauer", Unit: "ms"},
}

func TestTimingsAsPeopleSaveThem(t *testing.T) {
	expected := []formats.Timing{{P: 1, N: 2000, Time: 1234.5}, {P: 4, N: 2000, Time: 0.25}}
	for text, columns := range sameTimings {
		got, err := formats.ReadTimings(strings.NewReader(text), columns)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if diff := cmp.Diff(expected, got.Rows, cmpopts.EquateApprox(1e-12, 0)); diff != "" ||
			got.Columns.Unit == "" {
			t.Errorf("%q, in %q: %s", text, got.Columns.Unit, diff)
		}
	}
}

func TestTimingsWithSettingsAndNoUnit(t *testing.T) {
	got, err := formats.ReadTimings(strings.NewReader("N,N_base,P,grid,unit,value,blocksize\n64,32,8,4x2,time,5767,16\n64,32,9,3x3,time,,\n"), formats.Columns{})
	expected := &formats.Timings{
		Columns:  formats.Columns{P: "P", N: "N", Time: "value"},
		Rows:     []formats.Timing{{P: 8, N: 64, Grid: "4x2", Block: 16, Time: 5767}},
		Warnings: []string{"rows with no time are left out: 1"},
	}
	if diff := cmp.Diff(expected, got); err != nil || diff != "" {
		t.Errorf("%v: %s", err, diff)
	}
}

func TestTimingsRefusals(t *testing.T) {
	for text, cause := range map[string]string{
		"p;time\n1;1,234\n":       "decimals or thousands",
		"p,time\n1,1,5\n":         "more cells than headings",
		"p,time,elapsed\n1,2,3\n": "--time-column",
		"kerne,time\n1,2\n":       "--p-column",
		"1,2\n3,4\n":              "no row has headings",
		"p,time\n":                "no row with a time",
		"p,time\n0,2\n":           "line 2",
		"p,time\n1,2\n,3\n":       "line 3",
		"p,time\n1,-2\n":          "not a positive number",
		"p,time\n1,2ms\n2,3\n":    "only some",
		"p,time\n" + strings.Repeat("1,1\n", 1e5+1): "limit",
		"kernel,p,time\nlu,1,2\ndot,1,3\n":          `both "kernel=lu" and "kernel=dot"`,
		links["OSU"]:                                "OSU output",
		`{"header": {"p": 2}}`:                      "JSON",
		"num_ranks 1\nrank 0 {}\n":                  "GOAL",
	} {
		if _, err := formats.ReadTimings(strings.NewReader(text), formats.Columns{}); !usage.Is(err) ||
			!strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: got %v, want %q", text, err, cause)
		}
	}
}

func FuzzReadTimings(f *testing.F) {
	for text := range sameTimings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		timings, err := formats.ReadTimings(strings.NewReader(text), formats.Columns{})
		if err != nil {
			if !usage.Is(err) {
				t.Fatalf("not marked as bad input: %v", err)
			}
			return
		}
		for _, row := range timings.Rows {
			if row.P < 1 || row.N < 0 || !(row.Time > 0 && row.Time <= 1e12) {
				t.Fatalf("an unusable row: %+v", row)
			}
		}
	})
}
