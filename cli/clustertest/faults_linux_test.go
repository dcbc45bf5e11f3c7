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

// strike runs a command, causes a fault in one rank once the job is ready, and checks that the job ends in time,
// names the rank and its host, and leaves no process. It reports false if the job finished before the fault.
func strike(t *testing.T, s site, folder, command string, f fault, victim int, ready func(*job) bool) (struck bool) {
	t.Helper()
	command = fmt.Sprintf("%s --silence %v", command, silence)
	if f == absent {
		stall := fmt.Sprintf("#!/bin/sh\n[ ${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-$SLURM_PROCID}} = %d ] && exec sleep 100\nexec \"$@\"\n", victim)
		must(t, os.WriteFile(filepath.Join(folder, "stall"), []byte(stall), 0o644))
		command = "sh stall " + command
	}
	j := start(t, folder, s.script(command))
	j.await("the moment to strike", func() bool { return !j.running() || f == absent && len(j.ranks()) > 0 || f != absent && ready(j) })
	pid, alive := j.ranks()[victim]
	limit, mend := silence+killLimit, func() {}
	switch {
	case f == cutOff:
		mend = unplug(t, s.host(victim))
	case f == killed && alive:
		limit = killLimit
		_ = syscall.Kill(pid, syscall.SIGKILL) // the job may have just finished
	case f == frozen && alive:
		_ = syscall.Kill(pid, syscall.SIGSTOP)
	}
	struckAt := time.Now()
	j.await("every rank to exit", func() bool { return len(j.ranks()) == 0 })
	took := time.Since(struckAt)
	mend() // the launcher needs its network to finish
	if j.wait() == 0 {
		return false
	}
	name := fmt.Sprintf("rank %d on %s", victim, s.host(victim))
	if f == cutOff {
		name = `rank \d on ` + s.host(victim) + " has been silent" // so have its neighbours
	}
	if took > limit || !regexp.MustCompile(name).MatchString(j.output()) {
		t.Errorf("%v: %s was %s, and the job ended %v later with:\n%s", s, name, f, took, j.output())
	}
	return true
}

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

// A frozen rank alone on its node has no neighbour whose exit could make the launcher look at that node.
func TestFrozenRankAloneOnItsNodeIsKilled(t *testing.T) {
	inLanes(t, func(t *testing.T, lane int, s site) {
		s.ranks = 2
		passing := func(j *job) bool { return strings.Count(read(j.stdout), "got") == s.ranks }
		if !strike(t, s, t.TempDir(), "ring --forever", frozen, lane%2, passing) {
			t.Error("the job succeeded")
		}
	})
}

func TestCampaignOfFaultsLosesNoSample(t *testing.T) {
	const (
		seed, faultsInAll = 7, 200
		samples           = 9
	)
	bench := fmt.Sprintf("gong bench --kernel aggregate --variant butterfly --runner bsp,mpascal --p 4 --n 16 --samples %d --out run.jsonl", samples)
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
		finished := func() {
			checkResults(t, file, s, 2, samples)
			must(t, os.Remove(file))
		}
		for due := faultsInAll / (nodes / 2); due > 0 && !t.Failed(); {
			f, victim := faults[random.IntN(len(faults))], random.IntN(s.ranks)
			// Most faults come just after the file has grown by a record or two, and the rest as the ranks connect.
			records, saved := strings.Count(read(file), "\n")+random.IntN(3), ""
			struck := strike(t, s, folder, command(), f, victim, func(j *job) bool {
				saved = read(file)
				return strings.Contains(read(j.stderr), "Measuring") && strings.Count(saved, "\n") >= records
			})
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
