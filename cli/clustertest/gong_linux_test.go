package clustertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gongbench/gong/bench"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/suite"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

var runners = []string{"bsp", "mpascal", "pfortran", "ng"}

// localAnswers spares a soak from computing the same answers thousands of times.
var localAnswers sync.Map

// localAnswer returns a cell's answer on goroutines, which every transport must match to the bit.
func localAnswer(t testing.TB, params kernels.Params) (answer kernels.Answer) {
	t.Helper()
	key := fmt.Sprintf("%#v", params)
	if known, ok := localAnswers.Load(key); ok {
		return known.(kernels.Answer)
	}
	kernel, err := kernels.Find(suite.All(), params.Kernel)
	must(t, err)
	params, err = kernel.Settle(params)
	must(t, err)
	_, err = launch.Run(context.Background(), "goroutine", launch.Options{P: params.P}, func(ep transport.Endpoint) {
		if execution := kernel.Execute(ep, params, 1); ep.Rank() == 0 {
			answer = execution.Answer
		}
	})
	must(t, err)
	localAnswers.Store(key, answer)
	return answer
}

// checkResults checks that a result file is complete and right, and says where the ranks ran.
func checkResults(t *testing.T, path string, s site, cells, samples int) {
	t.Helper()
	run := checkSamples(t, path, cells, samples)
	if e := run.Header.Environment; e.Launcher != string(s.launcher) || !slices.Equal(e.Hosts, s.hosts()) {
		t.Errorf("%v is recorded as %s on %v", s, e.Launcher, e.Hosts)
	}
	for _, record := range run.Records {
		if record.Check == nil {
			continue
		}
		cell := run.Header.Plan[record.Check.Cell]
		if cell.Runner != kernels.Sequential && !slices.Equal(record.Check.Hosts, s.hosts()[:cell.P]) {
			t.Errorf("%v ran on %v", cell, record.Check.Hosts)
		}
	}
}

// checkSamples checks that each cell has the right answer once, and neither a sample too few nor one too many.
func checkSamples(t *testing.T, path string, cells, samples int) *results.Run {
	t.Helper()
	run, err := results.Read(path)
	must(t, err)
	taken, checks := make([]int, len(run.Header.Plan)), make([]int, len(run.Header.Plan))
	for _, record := range run.Records {
		switch {
		case record.Failure != nil:
			t.Errorf("a cell failed: %s", record.Failure.Error)
		case record.Sample != nil:
			taken[record.Sample.Cell]++
		case record.Check != nil:
			checks[record.Check.Cell]++
			cell := run.Header.Plan[record.Check.Cell]
			if want := localAnswer(t, cell.Params); !maps.Equal(record.Check.Answer, want) {
				t.Errorf("%v: the answer is %v, want %v", cell, record.Check.Answer, want)
			}
		}
	}
	for i, cell := range run.Header.Plan {
		if taken[i] != samples || checks[i] != 1 {
			t.Errorf("%v has %d samples of %d, and %d checks", cell, taken[i], samples, checks[i])
		}
		if cell.Runner != kernels.Sequential {
			cells--
		}
	}
	if cells != 0 {
		t.Errorf("the plan is %v", run.Header.Plan)
	}
	return run
}

// checkEveryRunner runs a kernel on each runner, with the given gong binary.
func checkEveryRunner(t *testing.T, s site, gong, flags string) {
	for i, runner := range runners {
		params := kernels.Params{Kernel: []string{"lu", "sort", "broadcast", "sieve"}[i], Runner: runner, P: s.ranks,
			N: 100, Seed: 1}
		output := s.start(t, fmt.Sprintf("%s run %s --runner %s --n %d --format json %s", gong, params.Kernel, runner,
			params.N, flags)).succeed()
		var report struct {
			Verified bool
			Answer   kernels.Answer
		}
		if err := json.Unmarshal([]byte(output), &report); err != nil || !report.Verified ||
			!maps.Equal(report.Answer, localAnswer(t, params)) {
			t.Errorf("%s printed %s (%v)", runner, output, err)
		}
	}
}

func TestEveryRunnerUnderEveryLauncher(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	everySite(t, 4, func(t *testing.T, s site) { checkEveryRunner(t, s, "gong", "") })
}

func TestEveryRunnerOnBothMPILibraries(t *testing.T) {
	for l, library := range map[launcher]string{hydra: "mpich", openMPI: "openmpi"} {
		t.Run(library, func(t *testing.T) {
			needCluster(t)
			s := site{l, 4, nil}
			s.need(t)
			need(t, fmt.Sprintf("mpicc.%s (lib%[1]s-dev)", library))
			t.Parallel()
			folder := t.TempDir()
			gong, rounds, ring := filepath.Join(folder, "gong"), filepath.Join(folder, "rounds"),
				filepath.Join(folder, "ring")
			build := exec.Command("go", "test", "-c", "-tags", "mpi", "-o", gong)
			build.Env = append(os.Environ(), "CGO_ENABLED=1", "CC=mpicc."+library)
			if output, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			must(t, errors.Join(os.Symlink(gong, rounds), os.Symlink(gong, ring)))
			checkEveryRunner(t, s, gong, "--transport mpi")
			checkRounds(t, s.start(t, rounds+" --transport mpi").succeed())
			for _, f := range []fault{killed, frozen} {
				injection{fault: f, victim: 2, ready: s.passing}.run(t, s, folder, ring+" --forever --transport mpi")
			}

			// The library's own TCP crosses the nodes: shared memory would take them for one.
			s.nodes = firstNodes(4)
			start(t, folder, "export UCX_TLS=tcp,self OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self; "+
				s.script(gong+" bench --kernel dot --variant tree --runner bsp --transport mpi,tcp --p 4 --n 100 "+
					"--samples 1 --out run.jsonl")).succeed()
			checkResults(t, filepath.Join(folder, "run.jsonl"), s, 2, 1)
		})
	}
}

func TestProbeTellsNodesApart(t *testing.T) {
	s := site{hydra, 4, firstNodes(2)}
	s.need(t)
	// Only the way between the nodes is slow.
	limitLinks(t, "400mbit", s.nodes...)
	var report struct{ Probes []bench.Probe }
	must(t, json.Unmarshal([]byte(s.start(t, "gong probe --runner mpascal --format json").succeed()), &report))
	const limit = 400e6 / 8
	probe := report.Probes[0]
	if link := probe.Machine.Link; link.Node == nil || link.RanksPerNode != 2 || probe.WithinNode == nil {
		t.Fatalf("the link has one level: %+v", link)
	}
	if between, within := *probe.Summary.Bandwidth, *probe.WithinNode.Bandwidth; between > 1.1*limit ||
		within <= between {
		t.Errorf("%g bytes/s between nodes whose limit is %g, and %g within one", between, limit, within)
	}
}

func TestManualsBatchScript(t *testing.T) {
	needSlurm(t)
	script := regexp.MustCompile("(?s)```bash file=job.sh\n(.*?)```").FindStringSubmatch(read("../../docs/clusters.md"))
	if script == nil {
		t.Fatal("the manual has no job.sh")
	}
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "job.sh"), []byte(script[1]), 0o644))
	// The nodes are named only so that the test knows them.
	j := start(t, folder, "sbatch --wait --nodelist node1,node2 job.sh; status=$?; cat gong.log >&2; "+
		"[ $status = 0 ] && gong report cluster.jsonl")
	if report := j.succeed(); !strings.Contains(report, "broadcast") {
		t.Errorf("the report is:\n%s", report)
	}
	checkResults(t, filepath.Join(folder, "cluster.jsonl"), site{slurm, 4, firstNodes(2)}, 4, 6)
}
