package main

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gongbench/gong/transport/launch"
)

//go:embed programs testdata
var files embed.FS

// A workshop builds and runs the peers' programs in a temporary folder.
type workshop struct{ dir string }

// missing is the error of a peer that is not installed.
type missing struct{ what, debianPackage string }

func (m missing) Error() string {
	if m.debianPackage == "" {
		return m.what + " is missing: build it, and put it on PATH."
	}
	return fmt.Sprintf("%s is missing: install Debian's %s.", m.what, m.debianPackage)
}

// find returns the path of the first of the programs that is installed.
func find(debianPackage string, programs ...string) (string, error) {
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path, nil
		}
	}
	return "", missing{programs[0], debianPackage}
}

// extract copies an embedded file into the workshop, and returns its path there.
func (w *workshop) extract(name string) (string, error) {
	content, err := files.ReadFile(name)
	if err != nil {
		return "", err
	}
	path := filepath.Join(w.dir, filepath.Base(name))
	return path, os.WriteFile(path, content, 0o600)
}

// compile builds programs/NAME.c, once, and returns the executable's path.
func (w *workshop) compile(ctx context.Context, compiler, name string, flags ...string) (string, error) {
	executable := filepath.Join(w.dir, name)
	if _, err := os.Stat(executable); err == nil {
		return executable, nil
	}
	source, err := w.extract("programs/" + name + ".c")
	if err == nil {
		_, err = w.output(ctx, nil, append([]string{compiler, "-O2", "-o", executable, source}, flags...)...)
	}
	return executable, err
}

// output runs a command in the workshop, with additions to the environment.
func (w *workshop) output(ctx context.Context, environment []string, command ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = w.dir, append(os.Environ(), environment...), &complaints
	// A launcher that is killed outright leaves its ranks behind.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(command[0]), err, complaints.Bytes())
	}
	return string(out), nil
}

// seconds runs a command that prints one number.
func (w *workshop) seconds(ctx context.Context, environment []string, command ...string) (float64, error) {
	out, err := w.output(ctx, environment, command...)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(out), 64)
}

// inFreshRanks runs a job in new processes, as the peers are run, and returns each rank's result.
func inFreshRanks[P, R any](ctx context.Context, job launch.Job[P, R], transport string, p int, params P) ([]R, error) {
	workers, err := launch.Start(ctx, launch.Config{Transport: transport, Workers: p, Isolate: true})
	if err != nil {
		return nil, err
	}
	defer workers.Close() //nolint:errcheck // The results are in hand.
	outcome, err := job.Run(ctx, workers, launch.Options{P: p, Timeout: 10 * time.Minute}, params)
	return outcome.Results, err
}
