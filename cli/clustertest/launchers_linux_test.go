package clustertest

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A launcher is one of the four ways to start ranks, by the name that results record.
type launcher string

const (
	hydra     launcher = "hydra"
	openMPI   launcher = "openmpi"
	slurmPMI2 launcher = "srun-pmi2"
	slurm     launcher = "srun"
)

var launchers = []launcher{hydra, openMPI, slurmPMI2, slurm}

// A site is where a job runs: so many ranks, in equal blocks on the nodes, or with no nodes on this host.
type site struct {
	launcher launcher
	ranks    int
	nodes    []string
}

func (s site) String() string { return fmt.Sprintf("%s on %d nodes", s.launcher, max(1, len(s.nodes))) }

func firstNodes(n int) (names []string) {
	for i := range n {
		names = append(names, node(i+1))
	}
	return names
}

// everySite runs a test under each launcher, on one host and across four.
func everySite(t *testing.T, ranks int, test func(*testing.T, site)) {
	for _, l := range launchers {
		for _, s := range []site{{l, ranks, nil}, {l, ranks, firstNodes(4)}} {
			t.Run(s.String(), func(t *testing.T) {
				s.need(t)
				t.Parallel()
				test(t, s)
			})
		}
	}
}

func (s site) isSlurm() bool { return s.launcher == slurm || s.launcher == slurmPMI2 }

func (s site) need(t testing.TB) {
	t.Helper()
	if s.nodes != nil {
		needCluster(t)
	}
	switch s.launcher {
	case hydra:
		need(t, "mpiexec.hydra (mpich)")
	case openMPI:
		need(t, "mpirun.openmpi (openmpi-bin)")
	default:
		needSlurm(t)
	}
}

func (s site) host(rank int) string {
	switch {
	case s.nodes != nil:
		return s.nodes[rank*len(s.nodes)/s.ranks]
	case s.isSlurm():
		return node(1)
	}
	return host()
}

// script returns the shell command with which a user would run a program there.
func (s site) script(program string) string {
	each := s.ranks / max(1, len(s.nodes))
	list := strings.Join(s.nodes, fmt.Sprintf(":%d,", each)) + fmt.Sprintf(":%d", each)
	secret := "export GONG_SECRET=" + rand.Text() + "; "
	switch {
	case s.launcher == hydra && s.nodes == nil:
		return fmt.Sprintf("mpiexec.hydra -n %d %s", s.ranks, program)
	case s.launcher == hydra:
		return fmt.Sprintf("mpiexec.hydra -launcher rsh -launcher-exec %s/on -hosts %s -n %d %s", scratch, list,
			s.ranks, program)
	case s.launcher == openMPI && s.nodes == nil:
		return fmt.Sprintf("mpirun.openmpi --oversubscribe -n %d %s", s.ranks, program)
	case s.launcher == openMPI:
		return fmt.Sprintf("%smpirun.openmpi --mca plm_rsh_agent on --mca plm_rsh_no_tree_spawn 1 --mca rtc ^hwloc "+
			"--bind-to none -x GONG_SECRET --host %s -n %d %s --address %s",
			secret, list, s.ranks, program, s.nodes[0])
	}
	command := fmt.Sprintf("srun -n %d --ntasks-per-node %d --nodelist %s", s.ranks, each,
		strings.Join(append(s.nodes[:len(s.nodes):len(s.nodes)], s.host(0)), ","))
	switch {
	case s.launcher == slurmPMI2:
		return command + " --mpi=pmi2 " + program
	case s.nodes != nil:
		return secret + command + " " + program
	}
	return command + " " + program
}

// A job is a running command, with every process that it starts.
type job struct {
	t              testing.TB
	cmd            *exec.Cmd
	mark           string
	stdout, stderr string
	ended          chan struct{}
	// patience is how long a test waits for anything before it calls it a hang.
	patience time.Duration
}

func start(t testing.TB, folder, script string) *job {
	t.Helper()
	logs := t.TempDir()
	j := &job{
		t: t, mark: "CLUSTERTEST_JOB=" + rand.Text(), ended: make(chan struct{}), patience: hang,
		stdout: filepath.Join(logs, "out"), stderr: filepath.Join(logs, "err"),
	}
	// The script comes through the environment, to keep a secret off the shell's command line.
	j.cmd = exec.Command("sh", "-c", fmt.Sprintf(`exec >%s 2>%s; eval "$SCRIPT"`, j.stdout, j.stderr))
	j.cmd.Dir, j.cmd.Env = folder, append(os.Environ(), j.mark, "SCRIPT="+script)
	// Linux shares the cores out by session. In the test's own, every job's launcher would queue for one share.
	j.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	must(t, j.cmd.Start())
	go func() {
		_ = j.cmd.Wait() // the state is read later
		close(j.ended)
	}()
	t.Cleanup(func() {
		for _, p := range j.processes() {
			_ = syscall.Kill(p.pid, syscall.SIGKILL) // it may have gone by now
		}
	})
	return j
}

func read(path string) string {
	text, _ := os.ReadFile(path) // a file that is not there yet is empty
	return string(text)
}

func (j *job) output() string { return read(j.stdout) + read(j.stderr) }

func (j *job) running() bool {
	select {
	case <-j.ended:
		return false
	default:
		return true
	}
}

func (j *job) await(what string, happened func() bool) {
	j.t.Helper()
	for deadline := time.Now().Add(j.patience); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			j.t.Fatalf("still waiting for %s; ranks %v; output:\n%s", what, j.ranks(), j.output())
		}
	}
}

// awaitLastRank watches the ranks that it finds, since looking through every process takes long.
func (j *job) awaitLastRank() {
	j.t.Helper()
	for left := j.ranks(); len(left) > 0; left = j.ranks() {
		for _, pid := range left {
			j.await("every rank to exit", func() bool {
				return !strings.Contains(read(fmt.Sprintf("/proc/%d/environ", pid)), j.mark)
			})
		}
	}
}

// wait returns the exit status, once no rank is left.
func (j *job) wait() int {
	j.t.Helper()
	j.await("the job to end", func() bool { return !j.running() })
	j.awaitLastRank()
	if strings.Contains(j.output(), "[running]") {
		j.t.Errorf("a stack trace:\n%s", j.output())
	}
	return j.cmd.ProcessState.ExitCode()
}

// succeed returns what the job printed on standard output.
func (j *job) succeed() string {
	j.t.Helper()
	if status := j.wait(); status != 0 {
		j.t.Fatalf("status %d:\n%s", status, j.output())
	}
	return read(j.stdout)
}

func (s site) start(t testing.TB, program string) *job {
	return start(t, t.TempDir(), s.script(program))
}

type process struct {
	pid               int
	args, environment []string
}

func (j *job) processes() (found []process) {
	paths, _ := filepath.Glob("/proc/[0-9]*/environ") // the pattern is well formed
	for _, path := range paths {
		if environment, _ := os.ReadFile(path); bytes.Contains(environment, []byte(j.mark)) {
			folder := filepath.Dir(path)
			pid, _ := strconv.Atoi(filepath.Base(folder))
			found = append(found, process{pid, strings.Split(read(folder+"/cmdline"), "\x00"),
				strings.Split(string(environment), "\x00")})
		}
	}
	return found
}

// ranks returns the pid of each rank that is alive.
func (j *job) ranks() map[int]int {
	pids := map[int]int{}
	for _, p := range j.processes() {
		if programs[filepath.Base(p.args[0])] == nil || strings.Contains(fmt.Sprint(p.environment), "GONG_WORKER=") {
			continue
		}
		for _, variable := range p.environment {
			name, value, _ := strings.Cut(variable, "=")
			if rank, err := strconv.Atoi(value); err == nil &&
				slices.Contains([]string{"PMI_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"}, name) {
				pids[rank] = p.pid
			}
		}
	}
	return pids
}
