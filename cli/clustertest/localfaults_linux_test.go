package clustertest

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// The faults of a bench that starts its own workers, beside killed and frozen.
const (
	commandKilled fault = "command killed"
	interrupted   fault = "interrupted"
	terminated    fault = "terminated"
	suspended     fault = "suspended, continued and interrupted"
	diskFull      fault = "disk full"
)

// localFaults are drawn with these weights. Those that take the silence limit are rarer.
var localFaults = []fault{
	killed, killed, killed, killed, killed, frozen, frozen, frozen, commandKilled, commandKilled, commandKilled,
	interrupted, interrupted, interrupted, terminated, suspended, diskFull, diskFull, diskFull, diskFull,
}

// reactions has the status with which bench must end after each fault, and what it must say.
var reactions = map[fault]struct {
	status int
	says   *regexp.Regexp
}{
	killed:        {1, regexp.MustCompile(`(?s)--resume.*\(pid \d+\) was killed`)},
	frozen:        {1, regexp.MustCompile(`(?s)--resume.*has been silent`)},
	commandKilled: {-1, regexp.MustCompile(``)},
	interrupted:   {130, regexp.MustCompile(`--resume`)},
	terminated:    {130, regexp.MustCompile(`--resume`)},
	suspended:     {130, regexp.MustCompile(`--resume`)},
	diskFull:      {1, regexp.MustCompile(`no space left on device`)},
}

// A localLane is one bench, on a small disk of its own, that is resumed after each fault until it is complete.
type localLane struct {
	t              *testing.T
	random         *rand.Rand
	folder, flags  string
	cells, samples int
	// early is the share of faults that come as the workers start, rather than after a new record.
	early float64
	// busy bounds the lanes that compute at once. The others are waiting out a silence.
	busy chan struct{}
}

func TestLocalFaultsLoseNoSample(t *testing.T) {
	needCluster(t)
	var sizes []string
	for n := range 20 {
		sizes = append(sizes, strconv.Itoa(8+n))
	}
	// A simulated cell needs no probes, so that a fault costs little more than the start of two processes.
	const kernel, lanes = "--kernel aggregate --variant butterfly --runner bsp,mpascal ", 12
	onSim := localLane{
		flags: kernel + "--transport sim --p 2,3 --n " + strings.Join(sizes, ","), cells: 80, samples: 1, early: 0.5,
	}
	onTCP := localLane{flags: kernel + "--transport tcp --p 2 --n 16", cells: 2, samples: 2, early: 0.8}
	var counts faultCounts
	var running sync.WaitGroup
	busy := make(chan struct{}, 4)
	for lane := range lanes {
		l, transport, due := onTCP, "tcp", *localCount/32
		if lane > 0 {
			l, transport, due = onSim, "sim", share(*localCount-due, lane-1, lanes-1)
		}
		l.random, l.folder, l.busy = rand.New(rand.NewPCG(*seed, uint64(lane))), t.TempDir(), busy
		running.Go(func() {
			t.Run(transport, func(t *testing.T) {
				l.t = t
				l.run(due, func(f fault) { counts.add(transport, f) })
			})
		})
	}
	running.Wait()
	t.Log(&counts)
}

func (l *localLane) file() string { return filepath.Join(l.folder, "run.jsonl") }

func (l *localLane) run(due int, count func(fault)) {
	must(l.t, syscall.Mount("tmpfs", l.folder, "tmpfs", 0, "size=4m"))
	defer func() { must(l.t, syscall.Unmount(l.folder, syscall.MNT_DETACH)) }()
	for due > 0 && !l.t.Failed() {
		f := localFaults[l.random.IntN(len(localFaults))]
		if l.inject(f) {
			count(f)
			due--
		} else {
			l.checkComplete()
		}
	}
	if b := l.start(); b.wait() != 0 {
		l.t.Fatalf("the last resumption ended with %v:\n%s", b.cmd.ProcessState, &b.output)
	}
	l.checkComplete()
}

func (l *localLane) checkComplete() {
	checkSamples(l.t, l.file(), l.cells, l.samples)
	files, _ := filepath.Glob(filepath.Join(l.folder, "*")) // the pattern is well formed
	for _, file := range files {
		must(l.t, os.Remove(file))
	}
}

// inject starts the bench, causes the fault, and checks what follows. It reports false if the bench had no work left.
func (l *localLane) inject(f fault) (inTime bool) {
	l.busy <- struct{}{}
	idle := sync.OnceFunc(func() { <-l.busy })
	defer idle()
	// Every choice is made first, so that timing does not change the sequence.
	growth, choice := int64(0), l.random.Int()
	if l.random.Float64() >= l.early {
		growth = 1
	}
	b := l.start()
	select {
	case <-b.measuring:
	case <-b.ended:
	case <-time.After(hang):
		b.failAsHung()
	}
	size := l.size()
	b.await(func() bool { return l.size() >= size+growth })
	saved := read(l.file())
	limit := killLimit
	switch f {
	case killed:
		b.signalWorker(choice, syscall.SIGKILL)
	case frozen:
		b.signalWorker(choice, syscall.SIGSTOP)
		idle()
		limit += silence
	case commandKilled:
		b.signal(b.cmd.Process.Pid, syscall.SIGKILL)
	case interrupted:
		b.signal(-b.cmd.Process.Pid, syscall.SIGINT)
	case terminated:
		b.signal(-b.cmd.Process.Pid, syscall.SIGTERM)
	case suspended:
		b.signal(b.cmd.Process.Pid, syscall.SIGSTOP)
		idle()
		time.Sleep(silence + silence/10)
		size = l.size()
		b.signal(b.cmd.Process.Pid, syscall.SIGCONT)
		b.await(func() bool { return l.size() > size })
		b.signal(-b.cmd.Process.Pid, syscall.SIGINT)
	case diskFull:
		defer l.fillDisk()()
		// The fault shows only when the file needs another page.
		limit = hang
	}
	injectedAt := time.Now()
	status, took := b.wait(), time.Since(injectedAt)
	if !strings.HasPrefix(read(l.file()), saved[:strings.LastIndex(saved, "\n")+1]) {
		l.t.Errorf("%s: records were lost", f)
	}
	// A bench that has measured everything goes on to save its reports, and a signal may then end it as it exits.
	if status == 0 || f != diskFull && strings.Contains(b.output.String(), "Saved:") {
		return false
	}
	if want := reactions[f]; status != want.status || took > limit || !want.says.Match(b.output.Bytes()) {
		l.t.Errorf("%s: the bench ended %v later, with %v:\n%s", f, took, b.cmd.ProcessState, &b.output)
	}
	return true
}

func (l *localLane) size() int64 {
	info, err := os.Stat(l.file())
	if err != nil {
		return 0
	}
	return info.Size()
}

func (l *localLane) fillDisk() (free func()) {
	ballast, err := os.Create(filepath.Join(l.folder, "ballast"))
	must(l.t, err)
	var size int64
	for step := int64(1 << 20); step >= int64(os.Getpagesize()); step /= 2 {
		for syscall.Fallocate(int(ballast.Fd()), 0, size, step) == nil {
			size += step
		}
	}
	return func() { must(l.t, errors.Join(ballast.Close(), os.Remove(ballast.Name()))) }
}

// hang is how long a test waits for anything.
const hang = 2 * time.Minute

// A localBench is a running command and its workers, in one process group.
type localBench struct {
	t      *testing.T
	cmd    *exec.Cmd
	output bytes.Buffer
	// measuring is closed when the bench says that it has begun.
	measuring chan struct{}
	// ended is closed when the output ends, which every worker holds open.
	ended chan struct{}
}

func (b *localBench) Write(text []byte) (int, error) {
	if begun := []byte("Measuring"); bytes.Contains(text, begun) && !bytes.Contains(b.output.Bytes(), begun) {
		close(b.measuring)
	}
	return b.output.Write(text)
}

func (l *localLane) start() *localBench {
	const command = "bench %s --samples %d --silence %v --out run.jsonl"
	args := strings.Fields(fmt.Sprintf(command, l.flags, l.samples, silence))
	if l.size() > 0 {
		args = append(args, "--resume")
	}
	b := &localBench{t: l.t, cmd: exec.Command("gong", args...)}
	b.measuring, b.ended = make(chan struct{}), make(chan struct{})
	b.cmd.Dir, b.cmd.Stdout, b.cmd.Stderr, b.cmd.SysProcAttr = l.folder, b, b, &syscall.SysProcAttr{Setpgid: true}
	if strings.Contains(l.flags, "sim") {
		b.cmd.Env = append(os.Environ(), "GOMAXPROCS=1") // fewer threads to start
	}
	must(l.t, b.cmd.Start())
	go func() {
		_ = b.cmd.Wait() // the state is read later
		close(b.ended)
	}()
	return b
}

func (b *localBench) hasEnded() bool {
	select {
	case <-b.ended:
		return true
	default:
		return false
	}
}

// await returns when something has happened, or the bench has ended.
func (b *localBench) await(happened func() bool) {
	for deadline := time.Now().Add(hang); !happened() && !b.hasEnded(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.failAsHung()
		}
	}
}

// wait returns the exit status, once no process is left.
func (b *localBench) wait() int {
	select {
	case <-b.ended:
	case <-time.After(hang):
		b.failAsHung()
	}
	if strings.Contains(b.output.String(), "[running]") {
		b.t.Errorf("a stack trace:\n%s", &b.output)
	}
	return b.cmd.ProcessState.ExitCode()
}

func (b *localBench) failAsHung() {
	b.signal(-b.cmd.Process.Pid, syscall.SIGKILL)
	<-b.ended
	b.t.Fatalf("a hang:\n%s", &b.output)
}

func (b *localBench) signal(pid int, signal syscall.Signal) {
	if !b.hasEnded() {
		_ = syscall.Kill(pid, signal) // it may have just finished
	}
}

// signalWorker waits until there is a worker, and signals one.
func (b *localBench) signalWorker(choice int, signal syscall.Signal) {
	b.await(func() bool {
		var workers []string
		paths, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is well formed
		for _, path := range paths {
			// The fields are the pid, the name, the state and the parent.
			fields := strings.Fields(read(path))
			if len(fields) > 3 && fields[3] == strconv.Itoa(b.cmd.Process.Pid) && fields[2] != "Z" &&
				strings.Contains(read(filepath.Dir(path)+"/environ"), "GONG_WORKER=") {
				workers = append(workers, fields[0])
			}
		}
		if workers == nil {
			return false
		}
		pid, _ := strconv.Atoi(workers[choice%len(workers)]) // the kernel wrote it
		return syscall.Kill(pid, signal) == nil
	})
}
