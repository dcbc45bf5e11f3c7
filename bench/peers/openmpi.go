package main

import (
	"context"
	"strconv"

	"github.com/gongbench/gong/internal/cores"
)

// mpirun returns the command that starts p ranks of Open MPI, on shared memory or, for "tcp", on loopback.
// Ranks are bound to a core each and poll, or yield if there are too few cores.
func mpirun(transport string, p int) ([]string, error) {
	launcher, err := find("openmpi-bin", "mpirun.openmpi", "orterun")
	command := []string{launcher, "--allow-run-as-root", "--use-hwthread-cpus", "-n", strconv.Itoa(p), "--mca", "pml", "ob1",
		// Without pt2pt, which Debian switches off, each put into a created window is a system call.
		"--mca", "osc", "sm,pt2pt"}
	if transport == "tcp" {
		command = append(command, "--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "127.0.0.1/8")
	} else {
		command = append(command, "--mca", "btl", "self,vader")
	}
	if p > cores.Available() {
		return append(command, "--oversubscribe", "--bind-to", "none", "--mca", "mpi_yield_when_idle", "1"), err
	}
	return append(command, "--bind-to", "core"), err
}

// onOpenMPI runs an operation of programs/mpi.c.
func onOpenMPI(operation, transport string, p int, t timing) side {
	return func(ctx context.Context, w *workshop) (float64, error) {
		command, err := mpirun(transport, p)
		if err != nil {
			return 0, err
		}
		compiler, err := find("libopenmpi-dev", "mpicc.openmpi", "mpicc")
		if err != nil {
			return 0, err
		}
		if _, err := w.output(ctx, nil, compiler, "--showme:version"); err != nil {
			return 0, missing{"Open MPI's compiler", "libopenmpi-dev"}
		}
		program, err := w.compile(ctx, compiler, "mpi")
		if err != nil {
			return 0, err
		}
		return w.seconds(ctx, nil, append(command, program, operation,
			strconv.Itoa(t.Words), strconv.Itoa(t.Repetitions), strconv.Itoa(batches))...)
	}
}
