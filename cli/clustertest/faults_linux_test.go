package clustertest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

type fault string

const (
	killed fault = "killed"
	frozen fault = "frozen"
	cutOff fault = "cut off"
	absent fault = "absent"
)

var faults = []fault{killed, frozen, cutOff, absent}

const (
	// silence stands in for the default of 30 seconds.
	silence = 2 * time.Second
	// killLimit is the stated time for a killed rank. The other faults get it on top of the silence, for the
	// launcher to clear up on a loaded machine.
	killLimit = 5 * time.Second
)

// An injection is one fault in one rank.
type injection struct {
	fault
	victim int
	// ready says when to cause it. late, if set, says that the job had done its work by then: whoever exits last has
	// nobody to watch it.
	ready, late func(*job) bool
	// after, if set, is a file to make once the fault is in place.
	after string
}

// run runs a command, causes the fault, and checks that the job ends in time, names the rank and its host, and
// leaves no process. It reports false if the fault came too late.
func (in injection) run(t *testing.T, s site, folder, command string) (inTime bool) {
	t.Helper()
	// On a real cluster the launcher's daemons do not queue for a core behind 32 ranks.
	command = fmt.Sprintf("nice %s --silence %v", command, silence)
	if in.fault == absent {
		stall := fmt.Sprintf("#!/bin/sh\n[ ${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-$SLURM_PROCID}} = %d ] && exec sleep "+
			"100\nexec \"$@\"\n", in.victim)
		must(t, os.WriteFile(filepath.Join(folder, "stall"), []byte(stall), 0o644))
		command, in.ready = "sh stall "+command, func(j *job) bool { return len(j.ranks()) > 0 }
	}
	j := in.startUntilReady(t, s, folder, command)
	limit, repair := in.inject(j, s)
	injectedAt := time.Now()
	if in.late != nil && in.late(j) {
		repair()
		j.wait()
		return false
	}
	if in.after != "" {
		must(t, os.WriteFile(filepath.Join(folder, in.after), nil, 0o644))
	}
	j.awaitLastRank()
	took := time.Since(injectedAt)
	repair() // the launcher needs its network to finish
	name := fmt.Sprintf("rank %d on %s", in.victim, s.host(in.victim))
	if in.fault == cutOff {
		// The ranks beside it are cut off too.
		name = `rank \d on ` + s.host(in.victim) + " (has been silent|may be the one that is cut off)"
	}
	if status := j.wait(); status == 0 || took > limit || !regexp.MustCompile(name).MatchString(j.output()) {
		t.Errorf("%v: %s was %s, and the job ended %v later with status %d:\n%s", s, name, in.fault, took, status,
			j.output())
	}
	return true
}

// startUntilReady tries again if the ranks do not all start within the short silence, as on a busy machine.
func (in injection) startUntilReady(t *testing.T, s site, folder, command string) *job {
	for tries := 3; ; tries-- {
		j, ready := start(t, folder, s.script(command)), false
		j.await("the moment for the fault", func() bool {
			ready = in.ready(j)
			return ready || !j.running()
		})
		if ready || tries == 1 || in.fault == absent || !slowStart.MatchString(j.output()) {
			return j
		}
		j.wait()
	}
}

var slowStart = regexp.MustCompile(`never joined|MPI did not start|could not all connect`)

// inject causes the fault, and returns the time that the job has left and how to undo what can be undone.
func (in injection) inject(j *job, s site) (limit time.Duration, repair func()) {
	pid, alive := j.ranks()[in.victim]
	signal := func(sig syscall.Signal) { _ = syscall.Kill(pid, sig) } // the rank may have just finished
	switch {
	case in.fault == cutOff:
		return silence + killLimit, unplug(j.t, s.host(in.victim))
	case in.fault == killed && alive:
		signal(syscall.SIGKILL)
		return killLimit, func() {}
	case in.fault == frozen && alive:
		signal(syscall.SIGSTOP)
		j.await("the rank to stop", func() bool {
			return !awake.MatchString(read(fmt.Sprintf("/proc/%d/status", pid)))
		})
		return silence + killLimit, func() {
			if j.ranks()[in.victim] == pid {
				signal(syscall.SIGCONT)
			}
		}
	}
	return silence + killLimit, func() {}
}

var awake = regexp.MustCompile(`State:\s+[RSD]`)

// inLanes runs a test twice under each launcher, all at once. Each lane has two nodes to itself, and may cut them off.
func inLanes(t *testing.T, test func(t *testing.T, lane int, s site)) {
	needSlurm(t)
	var lanes sync.WaitGroup
	for lane := range nodes / 2 {
		s := site{launchers[lane/2], 4, []string{node(2*lane + 1), node(2*lane + 2)}}
		// Not t.Parallel, which would allow only a lane for each core although they mostly wait.
		lanes.Go(func() {
			t.Run(string(s.launcher), func(t *testing.T) {
				s.need(t)
				test(t, lane, s)
			})
		})
	}
	lanes.Wait()
}

// passing says that every rank of ring has had its first message.
func (s site) passing(j *job) bool { return strings.Count(read(j.stdout), "got") == s.ranks }

// A frozen rank alone on its node has no neighbour whose exit could make the launcher look at that node.
func TestFrozenRankAloneOnItsNodeIsKilled(t *testing.T) {
	inLanes(t, func(t *testing.T, lane int, s site) {
		s.ranks = 2
		injection{fault: frozen, victim: lane % 2, ready: s.passing}.run(t, s, t.TempDir(), "ring --forever")
	})
}

func TestRankThatFreezesAfterTheLastJobIsKilled(t *testing.T) {
	inLanes(t, func(t *testing.T, lane int, s site) {
		joined := func(j *job) bool { return strings.Contains(read(j.stdout), "joined") }
		injection{fault: frozen, victim: 1 + 2*(lane%2), ready: joined, after: "go"}.run(t, s, t.TempDir(), "idle")
	})
}

func TestFaultsInAProgramEndItsJob(t *testing.T) {
	var counts faultCounts
	defer t.Log(&counts)
	inLanes(t, func(t *testing.T, lane int, s site) {
		random := rand.New(rand.NewPCG(*seed, uint64(lane)))
		for due := share(*programCount, lane, nodes/2); due > 0 && !t.Failed(); due-- {
			// The launcher may not tell the host of a rank that never starts, so that one needs a neighbour.
			f := faults[random.IntN(len(faults))]
			if s.ranks = 2 << random.IntN(2); f == absent {
				s.ranks = 4
			}
			injection{fault: f, victim: random.IntN(s.ranks), ready: s.passing}.run(t, s, t.TempDir(), "ring --forever")
			counts.add(string(s.launcher), f)
		}
	})
}

func TestCampaignOfFaultsLosesNoSample(t *testing.T) {
	const samples = 3
	var counts faultCounts
	defer t.Log(&counts)
	bench := fmt.Sprintf("gong bench --kernel aggregate --variant butterfly --runner bsp,mpascal --p 4 --n 16 "+
		"--samples %d --out run.jsonl", samples)
	inLanes(t, func(t *testing.T, lane int, s site) {
		random := rand.New(rand.NewPCG(*seed, uint64(lane)))
		folder := t.TempDir()
		file := filepath.Join(folder, "run.jsonl")
		command := func() string {
			if read(file) != "" {
				return bench + " --resume"
			}
			return bench
		}
		// This table is the last thing that bench saves.
		reported := func(*job) bool { return read(filepath.Join(folder, "run.csv")) != "" }
		finished := func() {
			checkResults(t, file, s, 2, samples)
			must(t, shell("rm %s/run.*", folder))
		}
		for due := share(*launchedCount, lane, nodes/2); due > 0 && !t.Failed(); {
			f, victim := faults[random.IntN(len(faults))], random.IntN(s.ranks)
			// Most faults come just after the file has grown by a record or two, and the rest as the ranks connect.
			saved := read(file)
			records := strings.Count(saved, "\n") + random.IntN(3)
			inTime := injection{fault: f, victim: victim, late: reported, ready: func(j *job) bool {
				saved = read(file)
				return strings.Contains(read(j.stderr), "Measuring") && strings.Count(saved, "\n") >= records
			}}.run(t, s, folder, command())
			if !strings.HasPrefix(read(file), saved[:strings.LastIndex(saved, "\n")+1]) {
				t.Errorf("records were lost when rank %d was %s", victim, f)
			}
			if inTime {
				counts.add(string(s.launcher), f)
				due--
			} else {
				finished()
			}
		}
		start(t, folder, s.script(command())).succeed()
		finished()
	})
}

func TestTimeLimitKeepsEveryFinishedSample(t *testing.T) {
	s := site{slurm, 4, firstNodes(2)}
	s.need(t)
	folder := t.TempDir()
	file := filepath.Join(folder, "run.jsonl")
	const bench = "gong bench --kernel aggregate --variant butterfly --runner bsp,mpascal --p 4 --n 16 --samples 15 " +
		"--out run.jsonl"
	j, saved := start(t, folder, s.script(bench)), ""
	j.await("a sample", func() bool {
		saved = read(file)
		return strings.Contains(saved, `{"sample"`)
	})
	for _, pid := range j.ranks() {
		must(t, syscall.Kill(pid, syscall.SIGTERM)) // as Slurm does
	}
	if status := j.wait(); status != 130 {
		t.Errorf("status %d:\n%s", status, j.output())
	}
	start(t, folder, s.script(bench+" --resume")).succeed()
	if !strings.HasPrefix(read(file), saved) {
		t.Error("records were lost")
	}
	checkResults(t, file, s, 2, 15)
}

func TestComputingIsNotSilence(t *testing.T) {
	s := site{hydra, 2, firstNodes(2)}
	s.need(t)
	// With one thread for Go code, heartbeats must preempt the computation.
	script := "export GOMAXPROCS=1; " + s.script(fmt.Sprintf("ring --compute %v --silence %v", 2*silence, silence))
	checkRing(t, start(t, t.TempDir(), script).succeed(), s.hosts()...)
}
