package formats_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/formats"
)

// Each of these is a link of 2 µs and 1 GB/s.
var links = map[string]string{
	"OSU": "# OSU MPI Latency Test v5.8\n# Size   Latency (us)\n0     2.00\n1000  3.00\n8000  10.00\n",
	"OSU 7": "# OSU MPI Latency Test v7.4\n# Datatype: MPI_CHAR.\n# Size  Avg Latency(us)  P99 Tail Lat(us)  " +
		"Validation\n" +
		"0 2.00 9.00 Pass\n1000 3.00 9.00 Pass\n8000 10.00 19.00 Pass\n",
	"IMB": "# Benchmarking PingPong\n# #processes = 2\n #bytes #repetitions t[usec] Mbytes/sec\n" +
		"0 1000 2.00 0.00\n1000 1000 3.00 333.33\n8000 1000 10.00 800.00\n16000 out-of-mem.; needed X= 1 GB\n",
	"NetPIPE 3": "1 3.812791 0.00000200\n1000 2543.131510 0.00000300\n8000 6103.515625 0.00001000\n",
	"NetPIPE 5": "1 0.004 0.003 0.005 2.00\n1000 2.667 2.600 2.700 3.00\n8000 6.400 6.300 6.500 10.00\n",
}

const bspbench = `Time of   256-relation = 30.00 microsec =   30000 flops
Range h=0 to p   : g= -5.0, l= 84.4
p= 4, r= 1000.000 Mflop/s, g= 100.5, l= 4000.0
a note between the runs
p= 8, r= 1000.000 Mflop/s, g= -nan, l= -nan
p= 16, r= 1000.000 Mflop/s, g= 120.0, l= -20.5
`

// savings are the ways in which people change a file without meaning to change what it says.
var savings = map[string]func(string) string{
	"clean":          func(s string) string { return s },
	"CRLF and BOM":   func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	"no last line":   func(s string) string { return strings.TrimSuffix(s, "\n") },
	"decimal commas": func(s string) string { return strings.ReplaceAll(s, ".", ",") },
	"rank labels":    func(s string) string { return "0: " + strings.ReplaceAll(s, "\n", "\n0: ") },
	"log lines": func(s string) string {
		return "Job 4711 starts on 2 nodes\n" + strings.ReplaceAll(s, "\n", "\n[node7:123] a warning\n\n") +
			"2 nodes were released\n"
	},
	"UTF-16": func(s string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return encoded
	},
}

func read(t *testing.T, text string) *formats.Measurements {
	t.Helper()
	found, err := formats.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestLinks(t *testing.T) {
	for name, text := range links {
		for how, save := range savings {
			t.Run(name+"/"+how, func(t *testing.T) {
				found := read(t, save(text))
				if got := found.Machines[0].Link.Over(1, 500).Total(); math.Abs(got/6e-6-1) > 0.001 ||
					len(found.Tables[0].Points) != 3 {
					t.Errorf("4,000 bytes take %g, from %v", got, found.Tables)
				}
			})
		}
	}
}

func TestARowCutShortIsLeftOut(t *testing.T) {
	for name, row := range map[string]string{"OSU": "64000 6", "IMB": "64000 1000 6",
		"NetPIPE 3": "64000 7398.2 0.0000", "NetPIPE 5": "64000 7.758 7.7 7.8 6"} {
		if found := read(t, links[name]+row); len(found.Tables[0].Points) != 3 || len(found.Warnings) == 0 {
			t.Errorf("%s: got %v with the warnings %q", name, found.Tables, found.Warnings)
		}
	}
}

func TestBSPBench(t *testing.T) {
	expected := []models.Machine{{P: 4, Rate: 1e9, BSP: &models.BSP{G: 100.5e-9, L: 4e-6},
		Ranges: models.Ranges{H: models.Range{High: 256}}}}
	for how, save := range savings {
		found := read(t, save(bspbench))
		if diff := cmp.Diff(expected, found.Machines, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
			t.Errorf("%s: %s", how, diff)
		}
		if r := found.Refused; len(r) != 2 || r[0].P != 8 || !strings.Contains(r[0].Reason, "not a number") ||
			!strings.Contains(r[1].Reason, "negative") {
			t.Errorf("%s: refused %v", how, r)
		}
	}
}

func TestCollectivesAreNoLink(t *testing.T) {
	for text, expected := range map[string]formats.Table{
		"# OSU MPI Allreduce Latency Test v7.4\n# Size Avg Latency(us)\n8 5.00\n": {Operation: formats.Allreduce},
		"# OSU MPI Bandwidth Test v7.4\n# Size Bandwidth (MB/s)\n8 5.00\n":        {},
		"# OSU MPI_Put Latency Test v7.4\n# Size Latency (us)\n8 5.00\n":          {},
		"# Benchmarking Bcast\n# #processes = 16\n#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n8 1000 " +
			"1.00 5.00 3.00\n": {
			Operation: formats.Broadcast, P: 16},
	} {
		found := read(t, text)
		expected.Title, expected.Points = found.Tables[0].Title, []models.Point{{X: 8, Y: 5e-6}}
		if diff := cmp.Diff([]formats.Table{expected}, found.Tables); diff != "" || found.Machines != nil {
			t.Errorf("%q gave %d machines: %s", text, len(found.Machines), diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, cause := range map[string]string{
		" \n":                                   "empty",
		strings.Repeat("1", formats.MaxBytes+1): "16 MiB",
		"1 2 3\n4 5 6\n":                        "format is unknown",
		"p,seconds\n1,2\n":                      "table of timings",
		"num_ranks 2\n":                         "GOAL",
		"# OSU MPI Latency Test\n0 1.00\n":      "cut short",
		bspbench[:strings.Index(bspbench, "000.0\n")]:                  "cut short",
		`{"gong_machine": 1, "machines": [{"rate`:                      "cut short",
		`{"gong_machine": 2, "machines": "new"}`:                       "version 2",
		`{"gong_machine": 1, "machines": [{"bsp": {"g": -1, "l":0}}]}`: "g is -1",
		"{\"header\": {}}\n{\"sample\": {}}\n":                         "result file",
	} {
		if _, err := formats.Read(strings.NewReader(text)); !usage.Is(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: got %v, want %q", text, err, cause)
		}
	}
}

// firstVersion must open in every later release.
const firstVersion = `{"gong_machine": 1, "environment": "a laptop", "machines": [{
	"p": 2, "runner": "bsp", "transport": "tcp", "rate": 1e9, "cores": 2,
	"steps": {"add": [{"from": 0, "fixed": 1e-9, "slope": 0}]},
	"bsp": {"g": 1e-8, "l": 1e-5},
	"link": {"transmit": 1e-6, "process": 0, "ranks_per_node": 2, "node": {"transmit": 1e-7, "process": 0}},
	"ranges": {"words": {"low": 1, "high": 4096}}, "spread": {"g": 0.1}}]}`

func TestMachineFile(t *testing.T) {
	expected := formats.MachineFile{Environment: "a laptop", Machines: []models.Machine{{
		P: 2, Runner: "bsp", Transport: "tcp", Rate: 1e9, Cores: 2,
		Steps:  map[string]models.Curve{"add": models.Constant(1e-9)},
		BSP:    &models.BSP{G: 1e-8, L: 1e-5},
		Link:   &models.Link{Transmit: 1e-6, RanksPerNode: 2, Node: &models.Link{Transmit: 1e-7}},
		Ranges: models.Ranges{Words: models.Range{Low: 1, High: 4096}}, Spread: models.Spread{G: 0.1},
	}}}
	var saved bytes.Buffer
	if err := expected.Write(&saved); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{firstVersion, saved.String()} {
		got, err := formats.Read(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(expected.Machines, got.Machines); diff != "" {
			t.Error(diff)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range links {
		f.Add(text)
	}
	f.Add(bspbench)
	f.Add(firstVersion)
	f.Fuzz(func(t *testing.T, text string) {
		found, err := formats.Read(strings.NewReader(text))
		if err != nil {
			if !usage.Is(err) {
				t.Fatalf("not marked as bad input: %v", err)
			}
			return
		}
		if len(found.Machines)+len(found.Refused)+len(found.Tables) == 0 {
			t.Fatal("nothing was found, and there is no error")
		}
		for _, m := range found.Machines {
			if err := m.Check(); err != nil {
				t.Fatal(err)
			}
		}
	})
}
