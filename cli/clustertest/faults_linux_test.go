package clustertest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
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

// A blow is one fault in one rank.
type blow struct {
	fault
	victim int
	// ready says when to strike. late, if set, says that the job had done its work by then: whoever exits last has
	// nobody to watch it.
	ready, late func(*job) bool
	// after, if set, is a file to make once the fault is in place.
	after string
	// lapses is how many more of a test's jobs may end late or unexplained. Eight jobs share the machine, so one stall of
	// it can pass the short silence, or let a launcher drop a rank's last words. A real defect lapses every time.
	lapses *atomic.Int32
}

func allowLapses(most int32) *atomic.Int32 {
	var lapses atomic.Int32
	lapses.Store(most)
	return &lapses
}

// strike runs a command, causes the fault, and checks that the job ends in time, names the rank and its host, and
// leaves no process. It reports false if the fault came too late.
func (b blow) strike(t *testing.T, s site, folder, command string) (struck bool) {
	t.Helper()
	// On a real cluster the launcher's daemons do not queue for a core behind 32 ranks.
	command = fmt.Sprintf("nice %s --silence %v", command, silence)
	if b.fault == absent {
		stall := fmt.Sprintf("#!/bin/sh\n[ ${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-$SLURM_PROCID}} = %d ] && exec sleep 100\nexec \"$@\"\n", b.victim)
		must(t, os.WriteFile(filepath.Join(folder, "stall"), []byte(stall), 0o644))
		command, b.ready = "sh stall "+command, func(j *job) bool { return len(j.ranks()) > 0 }
	}
	j := b.startUntilReady(t, s, folder, command)
	limit, mend := b.deal(j, s)
	struckAt := time.Now()
	if b.late != nil && b.late(j) {
		mend()
		j.wait()
		return false
	}
	if b.after != "" {
		must(t, os.WriteFile(filepath.Join(folder, b.after), nil, 0o644))
	}
	j.awaitLastRank()
	took := time.Since(struckAt)
	mend() // the launcher needs its network to finish
	name := fmt.Sprintf("rank %d on %s", b.victim, s.host(b.victim))
	if b.fault == cutOff {
		name = `rank \d on ` + s.host(b.victim) + " has been silent" // so have its neighbours
	}
	if status := j.wait(); status == 0 || took > limit || !regexp.MustCompile(name).MatchString(j.output()) {
		report := t.Errorf
		if status != 0 && b.lapses != nil && b.lapses.Add(-1) >= 0 {
			report = t.Logf
		}
		report("%v: %s was %s, and the job ended %v later with status %d:\n%s", s, name, b.fault, took, status, j.output())
	}
	return true
}

// startUntilReady tries again if the ranks do not all start within the short silence, as on a busy machine.
func (b blow) startUntilReady(t *testing.T, s site, folder, command string) *job {
	for tries := 3; ; tries-- {
		j, ready := start(t, folder, s.script(command)), false
		j.await("the moment to strike", func() bool {
			ready = b.ready(j)
			return ready || !j.running()
		})
		if ready || tries == 1 || b.fault == absent || !slowStart.MatchString(j.output()) {
			return j
		}
		j.wait()
	}
}

var slowStart = regexp.MustCompile(`never joined|MPI did not start|could not all connect`)

// deal causes the fault, and returns the time that the job has left and how to undo what can be undone.
func (b blow) deal(j *job, s site) (limit time.Duration, mend func()) {
	pid, alive := j.ranks()[b.victim]
	signal := func(sig syscall.Signal) { _ = syscall.Kill(pid, sig) } // the rank may have just finished
	switch {
	case b.fault == cutOff:
		return silence + killLimit, unplug(j.t, s.host(b.victim))
	case b.fault == killed && alive:
		signal(syscall.SIGKILL)
		return killLimit, func() {}
	case b.fault == frozen && alive:
		signal(syscall.SIGSTOP)
		j.await("the rank to stop", func() bool { return !awake.MatchString(read(fmt.Sprintf("/proc/%d/status", pid))) })
		return silence + killLimit, func() {
			if j.ranks()[b.victim] == pid {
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
	lapses := allowLapses(1)
	inLanes(t, func(t *testing.T, lane int, s site) {
		s.ranks = 2
		blow{fault: frozen, victim: lane % 2, ready: s.passing, lapses: lapses}.strike(t, s, t.TempDir(), "ring --forever")
	})
}

func TestRankThatFreezesAfterTheLastJobIsKilled(t *testing.T) {
	lapses := allowLapses(1)
	inLanes(t, func(t *testing.T, lane int, s site) {
		joined := func(j *job) bool { return strings.Contains(read(j.stdout), "joined") }
		blow{fault: frozen, victim: 1 + 2*(lane%2), ready: joined, after: "go", lapses: lapses}.strike(t, s, t.TempDir(), "idle")
	})
}

func TestCampaignOfFaultsLosesNoSample(t *testing.T) {
	const (
		seed, faultsInAll = 7, 200
		samples           = 9
	)
	bench := fmt.Sprintf("gong bench --kernel aggregate --variant butterfly --runner bsp,mpascal --p 4 --n 16 --samples %d --out run.jsonl", samples)
	lapses := allowLapses(6)
	inLanes(t, func(t *testing.T, lane int, s site) {
		random := rand.New(rand.NewPCG(seed, uint64(lane)))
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
		for due := faultsInAll / (nodes / 2); due > 0 && !t.Failed(); {
			f, victim := faults[random.IntN(len(faults))], random.IntN(s.ranks)
			// Most faults come just after the file has grown by a record or two, and the rest as the ranks connect.
			saved := read(file)
			records := strings.Count(saved, "\n") + random.IntN(3)
			struck := blow{fault: f, victim: victim, late: reported, lapses: lapses, ready: func(j *job) bool {
				saved = read(file)
				return strings.Contains(read(j.stderr), "Measuring") && strings.Count(saved, "\n") >= records
			}}.strike(t, s, folder, command())
			if !strings.HasPrefix(read(file), saved[:strings.LastIndex(saved, "\n")+1]) {
				t.Errorf("records were lost when rank %d was %s", victim, f)
			}
			if struck {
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
	const bench = "gong bench --kernel aggregate --variant butterfly --runner bsp,mpascal --p 4 --n 16 --samples 15 --out run.jsonl"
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
