package machineflags_test

import (
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
)

var files = map[string]string{
	"runs": `p= 1, r= 500.0 Mflop/s, g= 1.0, l= 1.0
p= 2, r= 1000.0 Mflop/s, g= 30.0, l= 1000.0
p= 2, r= 900.0 Mflop/s, g= 10.0, l= 900.0
p= 2, r= 1100.0 Mflop/s, g= 20.0, l= 5000.0
p= 8, r= 1000.0 Mflop/s, g= 10.0, l= 3000.0
p= 12, r= 1000.0 Mflop/s, g= 10.0, l= -1.0
`,
	"between": "# OSU MPI Latency Test\n0 2.00\n8000 10.00\n",
	"within":  "# OSU MPI Latency Test\n0 0.20\n8000 1.00\n",
	"reduce":  "# OSU MPI Allreduce Latency Test\n8 2.00\n",
	"probe": `{"gong_machine": 1, "machines": [
{"p": 2, "cores": 2, "runner": "bsp", "transport": "tcp", "rate": 1e9, "bsp": {"g": 1e-9, "l": 20e-6}},
{"p": 2, "cores": 2, "runner": "bsp", "transport": "goroutine", "rate": 1e9, "bsp": {"g": 1e-9, "l": 1e-6}},
{"p": 4, "cores": 2, "runner": "bsp", "transport": "goroutine", "rate": 1e9, "bsp": {"g": 1e-9, "l": 9e-6}},
{"p": 2, "cores": 2, "runner": "mpascal", "transport": "goroutine", "rate": 1e9, "link": {"transmit": 3e-6}}]}`,
}

func parse(t *testing.T, line string) *machineflags.Flags {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags := machineflags.Register(set)
	flags.RegisterNetwork(set)
	if err := set.Parse(strings.Fields(line)); err != nil {
		t.Fatal(err)
	}
	return flags
}

func resolve(t *testing.T, line string, p int) (machineflags.Resolved, error) {
	flags := parse(t, line)
	return flags.Resolve(machineflags.Request{P: p, Network: flags.Network})
}

func TestResolve(t *testing.T) {
	for _, c := range []struct {
		line            string
		p               int
		stated, warning string
	}{
		{"--g 123 --l 7861", 4, "bsp: p = 4, g = 123 flops, l = 7861 flops", ""},
		{"--g 2us --l 100 --s 10", 4, "r = 10 Mflop/s, g = 20 flops (2 µs), l = 100 flops (10 µs)", ""},
		{"--machine cray-t3e --g 10", 0, "p = 128, r = 47 Mflop/s, g = 10 flops (212.8 ns), l = 7861 flops", ""},
		{"--machine Cray-T3E --r 94", 64, "g = 123 flops (1.309 µs), l = 7861 flops", "extrapolated"},
		{"--machine cray-t3e --delay 47", 128, "D = 1 µs", ""},
		{"--machine runs", 2, "r = 1000 Mflop/s, g = 20 flops (20 ns), l = 1000 flops", ""},
		{"--machine runs", 4, "g = 15 flops (15 ns), l = 2000 flops", "interpolated"},
		{"--machine runs", 32, "g = 10 flops (10 ns), l = 5000 flops", "extrapolated"},
		{"--machine runs", 0, "p = 8", "the largest is used"},
		{"", 4, "link: p = 4, fullconnect, D = 10, 3-word packets", ""},
		{"--machine multi-pascal --topology Ring --send-overhead 1", 4,
			"ring, D = 10, 3-word packets, send 1, receive 3, creation 5, termination 5", ""},
		{"--machine multi-pascal --delay 1ms --r 1", 4, "D = 1 ms, 3-word packets, send 3 µs", ""},
		{"--delay 10 --process 2", 4, "T = 5, P = 2", ""},
		{"--machine between", 4, "one word in 2.008 µs, long messages at 1 GB/s", "only communication"},
		{"--machine between --model bsp --r 1000", 16, "g = 8 flops (8 ns), l = 8032 flops", "has no g and l"},
		{"--machine between --model loggp --r 1000", 16, "L = 2 µs, o = 0, g = 0, G = 1 ns", "no LogGP"},
		{"--machine probe", 4, "cores = 2, r = 1000 Mflop/s, g = 1 flops (1 ns), l = 9000 flops",
			"share the machine's 2 cores"},
		{"--machine probe --cores 4", 4, "l = 1000 flops", "extrapolated"},
		{"--machine probe --machine-transport mpi", 2, "l = 1000 flops", "on the goroutine transport, not on mpi"},
		{"--machine probe --machine-transport tcp", 2, "l = 20000 flops", ""},
	} {
		r, err := resolve(t, c.line, c.p)
		statement, warnings := strings.Join(r.Statement, "\n"), strings.Join(r.Warnings, "\n")
		if err != nil || !strings.Contains(statement, c.stated) || !strings.Contains(warnings, c.warning) ||
			c.warning == "" && warnings != "" {
			t.Errorf("%s at p = %d: %v\n%s\n%s", c.line, c.p, err, statement, warnings)
		}
	}
}

func TestResolveRefuses(t *testing.T) {
	for line, cause := range map[string]string{
		"--model pram":                              "unknown model",
		"--g 1":                                     "lacks the bsp model's l",
		"--g 1 --l 1 --topology ring":               "does not apply to bsp",
		"--model link --gap 3":                      "does not apply to link",
		"--topology hypercube":                      "8 and 16",
		"--delay 1us --send-overhead 3":             "give it a unit",
		"--delay 1 --transmit 1 --process 1":        "applies to nothing",
		"--machine between --delay 3":               "give it a unit",
		"--machine multi-pascal --delay 3us":        "abstract units",
		"--machine cray":                            "neither a file nor a preset",
		"--machine runs":                            "l = -1.0 is negative",
		"--machine reduce":                          "not a link",
		"--machine between --node-machine within":   "needs --ranks-per-node",
		"--machine between --card-bandwidth 3":      "needs --ranks-per-node",
		"--node-machine within --ranks-per-node 2":  "between nodes too",
		"--machine between --machine-transport tcp": "does not apply",
	} {
		if _, err := resolve(t, line, 12); !usage.Is(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", line, err, cause)
		}
	}
}

func TestTwoLevels(t *testing.T) {
	r, err := resolve(t, "--machine between --node-machine within --ranks-per-node 4", 16)
	if err != nil {
		t.Fatal(err)
	}
	for to, expected := range map[int]float64{3: 1e-6, 4: 10e-6} {
		if got := r.Machine.Link.Message(16, 0, to, 1000).Total(); math.Abs(got/expected-1) > 1e-9 {
			t.Errorf("to rank %d: %g, want %g", to, got, expected)
		}
	}
}

func TestResolvingLeavesTheFileAlone(t *testing.T) {
	flags := parse(t, "--machine probe")
	if _, err := flags.ForRun("sim", "mpascal", 2,
		machineflags.Network{Delay: machineflags.Time{Value: 1, Real: true, Given: true}}); err != nil {
		t.Fatal(err)
	}
	setup, err := flags.ForRun("sim", "mpascal", 2, machineflags.Network{})
	if err != nil || setup.Model != "link" || setup.Machine.Link.Transmit != 3e-6 {
		t.Errorf("got %+v, %v", setup.Machine, err)
	}
}

func TestRealTransports(t *testing.T) {
	flags := parse(t, "--topology ring --delay 50us --congestion")
	setup, err := flags.ForRun("tcp", "bsp", 4, flags.Network)
	if err != nil || setup.Topology != models.Ring || setup.Delay != 50*time.Microsecond || !setup.Congestion ||
		len(setup.Warnings) != 1 {
		t.Errorf("got %+v, %v", setup, err)
	}
	for line, cause := range map[string]string{"--delay 10": "needs a unit", "--g 3": "--transport sim",
		"--congestion": "--delay", "--topology mesh3": "1 and 8"} {
		flags := parse(t, line)
		if _, err := flags.ForRun("tcp", "bsp", 4, flags.Network); !usage.Is(err) ||
			!strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", line, err, cause)
		}
	}
}

func TestParseTimeRefuses(t *testing.T) {
	for _, text := range []string{"", "-1", "NaN", "Inf", "1e99", "3 furlongs", "us"} {
		if _, err := machineflags.ParseTime(text); !usage.Is(err) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
