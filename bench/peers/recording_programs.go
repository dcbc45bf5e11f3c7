package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// An mpiProgram runs on 2 ranks of Open MPI, and fails if its answer is wrong.
type mpiProgram struct {
	name string
	// A chatty program spends much of its time on messages. One that is inC is programs/NAME.c.
	chatty, inC bool
	// prepare returns its command. check, if set, reads a verdict that its exit status lacks.
	prepare func(context.Context, *workshop) ([]string, error)
	check   func(*workshop) error
}

func mpiPrograms() []mpiProgram {
	programs := []mpiProgram{
		{name: "melt", prepare: melt(10, 250)},
		{name: "hpcc", prepare: prepareHPCC, check: checkHPCC},
		{name: "mpi4py", prepare: preparePython},
		{name: "Fortran", prepare: prepareFortran},
		{name: "small melt", chatty: true, prepare: melt(4, 2000)},
	}
	for _, name := range []string{"halo", "solver", "farm", "transpose"} {
		prepare := func(ctx context.Context, w *workshop) ([]string, error) {
			program, err := w.compileForOpenMPI(ctx, name, "-lm")
			return []string{program}, err
		}
		programs = append(programs, mpiProgram{name: name, chatty: true, inC: true, prepare: prepare})
	}
	return programs
}

func (w *workshop) compileForOpenMPI(ctx context.Context, name string, flags ...string) (string, error) {
	compiler, err := find("libopenmpi-dev", "mpicc.openmpi", "mpicc")
	if err != nil {
		return "", err
	}
	return w.compile(ctx, compiler, name, flags...)
}

func melt(cells, steps int) func(context.Context, *workshop) ([]string, error) {
	return func(_ context.Context, w *workshop) ([]string, error) {
		lammps, err := find("lammps", "lmp")
		if err != nil {
			return nil, err
		}
		input, err := w.extract("testdata/melt.lammps")
		return []string{lammps, "-in", input, "-log", "none",
			"-var", "cells", strconv.Itoa(cells), "-var", "steps", strconv.Itoa(steps)}, err
	}
}

func prepareHPCC(_ context.Context, w *workshop) ([]string, error) {
	const order = "1000"
	hpcc, err := find("hpcc", "hpcc")
	if err != nil {
		return nil, err
	}
	settings, err := files.ReadFile("testdata/hpccinf.txt")
	settings = bytes.Replace(settings, []byte("ORDER"), []byte(order), 1)
	return []string{hpcc}, errors.Join(err, os.WriteFile(filepath.Join(w.dir, "hpccinf.txt"), settings, 0o600),
		os.RemoveAll(filepath.Join(w.dir, "hpccoutf.txt")))
}

func checkHPCC(w *workshop) error {
	report, err := os.ReadFile(filepath.Join(w.dir, "hpccoutf.txt"))
	if err == nil && !bytes.Contains(report, []byte("\nSuccess=1\n")) {
		return errors.New("hpcc reports a wrong answer")
	}
	return err
}

func preparePython(ctx context.Context, w *workshop) ([]string, error) {
	const python = "/usr/bin/python3"
	if _, err := w.output(ctx, nil, python, "-c", "import mpi4py, numpy"); err != nil {
		return nil, missing{"mpi4py or NumPy", "python3-mpi4py and python3-numpy"}
	}
	script, err := w.extract("programs/power.py")
	return []string{python, script}, err
}

func prepareFortran(ctx context.Context, w *workshop) ([]string, error) {
	if _, err := find("gfortran", "gfortran"); err != nil {
		return nil, err
	}
	compiler, err := find("libopenmpi-dev", "mpif90.openmpi", "mpif90")
	if err != nil {
		return nil, err
	}
	source, err := w.extract("programs/nbody.f90")
	if err == nil {
		_, err = w.output(ctx, nil, compiler, "-O2", "-o", "nbody", source)
	}
	return []string{"./nbody"}, err
}

// time runs the program once, after the words of a wrapper. It returns the slowest rank's seconds, and the share of
// them for which the ranks together had lost their cores.
func (p mpiProgram) time(ctx context.Context, w *workshop, transport string, wrapper []string) (timed, error) {
	launcher, err := mpirun(transport, 2)
	if err != nil {
		return timed{}, err
	}
	command, err := p.prepare(ctx, w)
	if err != nil {
		return timed{}, err
	}
	stopwatch, err := w.compileForOpenMPI(ctx, "stopwatch", "-shared", "-fPIC", "-Wl,--no-as-needed")
	if err != nil {
		return timed{}, err
	}
	times := filepath.Join(w.dir, "stopwatch.txt")
	if err := os.RemoveAll(times); err != nil {
		return timed{}, err
	}
	command = slices.Concat(oneThread, launcher, []string{"env", "LD_PRELOAD=" + stopwatch}, wrapper, command)
	if _, err = w.output(ctx, nil, command...); err == nil && p.check != nil {
		err = p.check(w)
	}
	if err != nil {
		return timed{}, err
	}
	return readStopwatch(times)
}

type timed struct{ seconds, disturbance float64 }

func readStopwatch(path string) (t timed, err error) {
	text, err := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		var wall, cpu float64
		if _, err := fmt.Sscan(line, &wall, &cpu); err != nil {
			return t, fmt.Errorf("%s: %w", path, err)
		}
		t.seconds, t.disturbance = max(t.seconds, wall), t.disturbance+1-cpu/wall
	}
	return t, err
}

// calmest repeats a short run that other processes have disturbed, and returns the least disturbed try.
func calmest(run func(try int) (timed, error)) (best int, seconds float64, err error) {
	const tries, calm, long = 3, 0.03, 2
	least := math.Inf(1)
	for try := 0; try < tries && least > calm && seconds < long; try++ {
		t, err := run(try)
		if err != nil {
			return 0, 0, err
		}
		if t.disturbance < least {
			best, seconds, least = try, t.seconds, t.disturbance
		}
	}
	return best, seconds, nil
}

func (p mpiProgram) unrecorded(transport string) side {
	return func(ctx context.Context, w *workshop) (float64, error) {
		_, seconds, err := calmest(func(int) (timed, error) { return p.time(ctx, w, transport, nil) })
		return seconds, err
	}
}

type recording struct {
	folder  string
	seconds float64
}

func (p mpiProgram) record(ctx context.Context, w *workshop) (recording, error) {
	folder := func(try int) string { return fmt.Sprintf("%s-%d.trace", p.name, try) }
	best, seconds, err := calmest(func(try int) (timed, error) {
		recorder, err := w.gongOnOpenMPI(ctx, "record", "--force", "--out", folder(try))
		if err != nil {
			return timed{}, err
		}
		return p.time(ctx, w, "shm", append(recorder, "--"))
	})
	return recording{folder(best), seconds}, err
}
