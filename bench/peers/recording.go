package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gongbench/gong/record"
)

// recordingRows set predictions from recordings beside the clock. Every recording is made on shared memory, and
// every machine comes from gong probe --mpi alone.
func recordingRows() (rows []row) {
	const ofRecorded, ofUnrecorded, overTCP, overhead = 0.05, 0.1, 0.3, 1.03
	shm, tcp := probeOf("shm"), probeOf("tcp")
	for _, p := range mpiPrograms() {
		recorded := &eachRound[recording]{measure: p.record}
		unrecorded := &eachRound[float64]{measure: p.unrecorded("shm")}
		recordedTime := func() side {
			latest := recorded.reader()
			return func(ctx context.Context, w *workshop) (float64, error) {
				r, err := latest(ctx, w)
				return r.seconds, err
			}
		}
		replay, overNetwork := "MPI replay, "+p.name, "MPI shared memory to TCP, "+p.name
		if !p.chatty {
			rows = append(rows, row{name: replay, peerName: "the recorded run", tolerance: ofRecorded,
				gong: predicted(recorded, shm), peer: recordedTime()})
		}
		rows = append(rows, row{name: replay, peerName: "an unrecorded run", tolerance: ofUnrecorded,
			gong: predicted(recorded, shm), peer: unrecorded.reader()})
		if p.name == "melt" {
			rows = append(rows, row{name: "MPI recording, melt", peerName: "an unrecorded run", target: overhead,
				gong: recordedTime(), peer: unrecorded.reader()})
		}
		if p.chatty {
			rows = append(rows, row{name: overNetwork, peerName: "a run over TCP", tolerance: overTCP,
				gong: predicted(recorded, tcp), peer: p.unrecorded("tcp")})
		}
		if p.inC {
			rows = append(rows, row{name: overNetwork, peerName: "SimGrid's prediction",
				gong: predicted(recorded, tcp), peer: onSimGrid(p.name, tcp)})
		}
	}
	return rows
}

// An eachRound is a measurement that several rows share. It is made again for a row that has seen the latest.
type eachRound[T any] struct {
	measure func(context.Context, *workshop) (T, error)
	rounds  int
	latest  T
}

func (e *eachRound[T]) reader() func(context.Context, *workshop) (T, error) {
	seen := 0
	return func(ctx context.Context, w *workshop) (T, error) {
		if seen == e.rounds {
			fresh, err := e.measure(ctx, w)
			if err != nil {
				return fresh, err
			}
			e.latest, e.rounds = fresh, e.rounds+1
		}
		seen = e.rounds
		return e.latest, nil
	}
}

// gongCommand builds gong, once, so that these rows use it as its users do.
func (w *workshop) gongCommand(ctx context.Context) (string, error) {
	gong := filepath.Join(w.dir, "gong")
	if _, err := os.Stat(gong); err == nil {
		return gong, nil
	}
	module, err := os.Getwd()
	if err == nil {
		_, err = w.output(ctx, nil, "go", "-C", module, "build", "-o", gong, "github.com/gongbench/gong/cmd/gong")
	}
	return gong, err
}

// gongOnOpenMPI returns the words that start a gong command which compiles with Open MPI.
func (w *workshop) gongOnOpenMPI(ctx context.Context, arguments ...string) ([]string, error) {
	compiler, err := find("libopenmpi-dev", "mpicc.openmpi", "mpicc")
	if err != nil {
		return nil, err
	}
	gong, err := w.gongCommand(ctx)
	return slices.Concat([]string{gong}, arguments, []string{"--mpicc", compiler}), err
}

// A probedMPI is what gong probe --mpi printed, and the file that it saved.
type probedMPI struct {
	record.Probe
	file string
}

func probeOf(transport string) *eachRound[probedMPI] {
	return &eachRound[probedMPI]{measure: func(ctx context.Context, w *workshop) (probedMPI, error) {
		probed := probedMPI{file: transport + ".json"}
		launcher, err := mpirun(transport, 2)
		if err != nil {
			return probed, err
		}
		probe, err := w.gongOnOpenMPI(ctx, "probe", "--mpi", "--format", "json", "--out", probed.file)
		if err != nil {
			return probed, err
		}
		out, err := w.output(ctx, nil, slices.Concat(launcher, probe)...)
		if err != nil {
			return probed, err
		}
		return probed, json.Unmarshal([]byte(out), &probed.Probe)
	}}
}

func predicted(recorded *eachRound[recording], machine *eachRound[probedMPI]) side {
	latestRecording, latestProbe := recorded.reader(), machine.reader()
	return func(ctx context.Context, w *workshop) (float64, error) {
		probed, err := latestProbe(ctx, w)
		if err != nil {
			return 0, err
		}
		r, err := latestRecording(ctx, w)
		if err != nil {
			return 0, err
		}
		gong, err := w.gongCommand(ctx)
		if err != nil {
			return 0, err
		}
		out, err := w.output(ctx, nil, gong, "predict", "--trace", r.folder, "--machine", probed.file, "--format",
			"json")
		if err != nil {
			return 0, err
		}
		var answer struct {
			Predictions []struct {
				Seconds float64 `json:"seconds"`
			} `json:"predictions"`
		}
		if json.Unmarshal([]byte(out), &answer) != nil || len(answer.Predictions) != 1 {
			return 0, fmt.Errorf("predict did not give one prediction:\n%s", out)
		}
		return answer.Predictions[0].Seconds, nil
	}
}
