package formats_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/formats"
)

// sample returns a file of testdata, whose figures are made up.
func sample(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func within(got, want, tolerance float64) bool { return math.Abs(got/want-1) <= tolerance }

func TestAwkwardLatencyTables(t *testing.T) {
	for _, c := range []struct {
		file           string
		words, seconds float64
		perWord        float64
		warning        string
	}{
		{"noisy-tail.out", 262144, 9900e-6, 16e-9, "misses the row of 2097152 bytes"},
		{"slow-last-row.out", 524288, 2400e-6, 1.333e-9, "misses the row of 4194304 bytes"},
		{"two-placements.out", 1, 0.30e-6, 0.889e-9, "tables disagree"},
		{"foreign-title.out", 1, 2e-6, 0.8e-9, ""},
		{"netpipe-screen.out", 1, 15.01e-6, 8.889e-9, ""},
	} {
		for how, save := range savings {
			found := read(t, save(sample(t, c.file)))
			link, warnings := found.Machines[0].Link, strings.Join(found.Warnings, "\n")
			if got := link.Over(1, c.words).Total(); !within(got, c.seconds, 1e-6) ||
				!within(link.Card, c.perWord, 0.01) {
				t.Errorf("%s, %s: %g words take %g, and each further one %g", c.file, how, c.words, got, link.Card)
			}
			if !strings.Contains(warnings, c.warning) || how == "clean" && c.warning == "" && warnings != "" {
				t.Errorf("%s, %s: the warnings are %q", c.file, how, warnings)
			}
		}
	}
}

func TestRepeatedRuns(t *testing.T) {
	const slow = "1 0.381279 0.00002000\n1000 254.313151 0.00003000\n8000 610.351562 0.00010000\n"
	found := read(t, slow+links["NetPIPE 3"]+links["NetPIPE 3"])
	if got := found.Machines[0].Link.Over(1, 125).Total(); !within(got, 3e-6, 1e-6) || len(found.Warnings) != 1 {
		t.Errorf("of three runs, the two that agree should be used: got %g and %q", got, found.Warnings)
	}
	found = read(t, links["OSU"]+strings.Replace(links["OSU"], "3.00", "9.00", 1))
	if !strings.Contains(strings.Join(found.Warnings, "\n"), "link misses the row of 1000 bytes in 3 µs by +100%") {
		t.Errorf("got the warnings %q", found.Warnings)
	}
}

func TestCollectiveTables(t *testing.T) {
	const imbTimes = "t_min[usec] t_max[usec] t_avg[usec]\n"
	for _, c := range []struct {
		text      string
		operation formats.Operation
		p         int
		first     models.Point
	}{
		{sample(t, "imb-zero-row.out"), formats.Allreduce, 8, models.Point{X: 8, Y: 3.1e-6}},
		{sample(t, "imb-multi.out"), formats.Allreduce, 4, models.Point{X: 8, Y: 3e-6}},
		{"# Benchmarking Multi-Reduce\n# ( 2 groups of 3 processes each running simultaneous )\n" +
			"Group #bytes #repetitions " + imbTimes +
			"0 4 9 1.0 2.0 1.5\n", formats.Reduce, 3, models.Point{X: 4, Y: 2e-6}},
		{"# Benchmarking Barrier\n# #processes = 4\n#repetitions " + imbTimes + "1000 1.00 2.00 1.50\n",
			formats.Barrier, 4, models.Point{Y: 2e-6}},
		{"# OSU MPI Barrier Latency Test v7.3\n# Avg Latency(us)\n  2.00\n", formats.Barrier, 0, models.Point{Y: 2e-6}},
		{"# OSU MPI All-to-All Personalized Exchange Latency Test v7.3\n# Size Avg Latency(us)\n4 2.00\n",
			formats.Alltoall, 0, models.Point{X: 4, Y: 2e-6}},
	} {
		got := read(t, c.text).Tables[0]
		if got.Operation != c.operation || got.P != c.p || got.Points[0].X != c.first.X ||
			!within(got.Points[0].Y, c.first.Y, 1e-9) {
			t.Errorf("%.40q: got %+v", c.text, got)
		}
	}
}

func TestBSPBenchWithMoreRanksThanMAXH(t *testing.T) {
	if r := read(t, sample(t, "bspbench-p256.out")).Refused; len(r) != 1 ||
		!strings.Contains(r[0].Reason, "raise MAXH") {
		t.Errorf("refused %v", r)
	}
}

const hpcc = `This is the DARPA/DOE HPC Challenge Benchmark version 1.5.0
TIME     M     N    MB  NB  P   Q     TIME   CHECK   GB/s   RESID
WALL   500   500   80  80   2   2     0.00 PASSED    1.000  0.00
T/V                N    NB     P     Q               Time                 Gflops
WR11C2R4        1000    80     2     2               0.03              2.000e+01
||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)=        0.0072510 ...... PASSED
WR11C2R4        2000    80     2     2               0.30              1.780e+01
||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)=       99.0072510 ...... FAILED
Begin of Summary section.
Success=1
CommWorldProcs=4
StarDGEMM_Gflops=6.5
StarSTREAM_Triad=12
AvgPingPongLatency_usec=0.5
AvgPingPongBandwidth_GBytes=4
End of Summary section.
`

func TestHPCChallenge(t *testing.T) {
	for how, save := range savings {
		found := read(t, save(hpcc))
		m := found.Machines[0]
		if m.P != 4 || m.Rate != 6.5e9 || !within(m.Link.Over(1, 1).Total(), 0.5e-6, 1e-9) ||
			!within(m.Link.Over(1, 250_000).Total(), 500e-6, 1e-9) || !strings.Contains(found.Warnings[0], "--r 1000") {
			t.Errorf("%s: got %+v, %+v and %q", how, m, m.Link, found.Warnings)
		}
		timings, err := formats.ReadTimings(strings.NewReader(save(hpcc)), formats.Columns{})
		if err != nil {
			t.Fatalf("%s: %v", how, err)
		}
		expected := []formats.Timing{{P: 4, N: 1000, Grid: "2x2", Block: 80, Time: 0.033408}}
		if diff := cmp.Diff(expected, timings.Rows, cmpopts.EquateApprox(1e-4, 0)); diff != "" ||
			len(timings.Warnings) != 1 {
			t.Errorf("%s: %q, %s", how, timings.Warnings, diff)
		}
	}
}

func TestGrids(t *testing.T) {
	expected := []formats.Timing{
		{P: 4, N: 6000, Grid: "1x4", Block: 64, Time: 7.2}, {P: 8, N: 6000, Grid: "2x4", Block: 64, Time: 3.6},
		{P: 16, N: 6000, Grid: "4x4", Block: 64, Time: 1.8}, {P: 32, N: 6000, Grid: "4x8", Block: 64, Time: 0.9},
	}
	for _, text := range []string{
		sample(t, "hpl-grids.out"),
		"N,NB,P,Q,Time\n6000,64,1,4,7.2\n6000,64,2,4,3.6\n6000,64,4,4,1.8\n6000,64,4,8,0.9\n",
	} {
		got, err := formats.ReadTimings(strings.NewReader(text), formats.Columns{Unit: "s"})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(expected, got.Rows[:4], cmpopts.EquateApprox(1e-3, 0)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestHeadings(t *testing.T) {
	expected := []formats.Timing{{P: 2, N: 10, Time: 90}}
	for _, text := range []string{
		"MPI Processes,Problem Size (N),Total time (s)\n2,10,90\n",
		"NumProcs;InputSize;WallTimeMs\n2;10;90000\n",
		"No. of  MPI ranks|matrix_size|Wall-clock time [min]\n2|10|1.5\n",
		"MPI Processes   Problem size   Total time (s)\n 2   10   90\n",
		"# procs n time (s)\n2 10 90\n",
		"#  procs n seconds\n1 2 10 90\n",
		"NTasks,N,Elapsed\n2,10,00:01:30\n",
		"processor count,n,real\n2,10,1m30.000s\n",
	} {
		got, err := formats.ReadTimings(strings.NewReader(text), formats.Columns{})
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if diff := cmp.Diff(expected, got.Rows); diff != "" || got.Columns.Unit == "" {
			t.Errorf("%q, in %q: %s", text, got.Columns.Unit, diff)
		}
	}
}

const extraP = `# two regions
PARAMETER p
PARAMETER size
POINTS ( 2 10 ) ( 4 10 )
METRIC time
REGION main
DATA 8.1 8.3
DATA 4.125
REGION main->solve
DATA 6
DATA 3 0
METRIC visits
DATA 1
DATA 1
`

func TestSeries(t *testing.T) {
	type first struct {
		Name string
		Rows int
		formats.Timing
	}
	for text, expected := range map[string][]first{
		extraP: {
			{"region=main", 3, formats.Timing{P: 2, N: 10, Time: 8.1}},
			{"region=main->solve", 2, formats.Timing{P: 2, N: 10, Time: 6}},
		},
		"PARAMETER x\nPOINTS 4 8\nDATA 2\nDATA 1\n": {{"", 2, formats.Timing{P: 4, Time: 2}}},
		"PARAMETER n\nPOINTS 4 8\nDATA 2\nDATA 1\n": {{"", 2, formats.Timing{P: 1, N: 4, Time: 2}}},
		sample(t, "hybrid.csv"): {
			{"threads=1", 5, formats.Timing{P: 1, N: 1e6, Time: 16.1}},
			{"threads=2", 5, formats.Timing{P: 1, N: 1e6, Time: 8.1}},
			{"threads=4", 5, formats.Timing{P: 1, N: 1e6, Time: 4.1}},
		},
		"nodes,ranks,time\n1,4,2\n2,8,1\n": {{"", 2, formats.Timing{P: 4, Time: 2}}},
		"nodes,ranks,time\n1,4,2\n2,4,1\n": {
			{"nodes=1", 1, formats.Timing{P: 4, Time: 2}}, {"nodes=2", 1, formats.Timing{P: 4, Time: 1}},
		},
	} {
		series, err := formats.ReadSeries(strings.NewReader(text), formats.Columns{})
		var got []first
		for _, s := range series {
			got = append(got, first{s.Name, len(s.Rows), s.Rows[0]})
		}
		if diff := cmp.Diff(expected, got); diff != "" {
			t.Errorf("%.40q: %v, %s", text, err, diff)
		}
	}
}

func TestUnknownSettingIsNoticed(t *testing.T) {
	got, err := formats.ReadTimings(strings.NewReader("p,flavour,time\n1,a,1\n1,b,4\n"), formats.Columns{})
	if err != nil || len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "from 1 to 4") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRefusalsAreShortAndNameTheCause(t *testing.T) {
	long := strings.Repeat("x\x1b", 4000)
	for text, cause := range map[string]string{
		sample(t, "hybrid.csv"):                                "threads",
		strings.Replace(extraP, "DATA 4.125\n", "", 1):         "1 lines of DATA for 2 points",
		strings.Replace(extraP, "( 4 10 )", "( 4 )", 1):        "3 coordinates",
		strings.Replace(extraP, "DATA 6", long, 1):             "none of Extra-P's",
		"p,time\n1," + long:                                    "not a positive number",
		"p,time\n1" + long + ",1":                              "not a positive whole number",
		"p,time\n1,1," + long:                                  "more cells",
		"time," + long + strings.Repeat(",y", 999) + "\n1,1\n": "--p-column",
	} {
		_, err := formats.ReadTimings(strings.NewReader(text), formats.Columns{})
		if !usage.Is(err) || !strings.Contains(err.Error(), cause) || len(err.Error()) > 400 ||
			strings.Contains(err.Error(), "\x1b") {
			t.Errorf("%.40q: got %.500q, want %q", text, err, cause)
		}
	}
}
