package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/goal"
)

// Both sides price a dissemination barrier from its GOAL text, with LogGOPSim's default parameters.
const (
	barrierRounds = 15
	barrierRanks  = 1 << barrierRounds
	barrierTime   = barrierRounds * (2*1500 + 2500)
)

func logGOPSimRows() []row {
	return []row{{name: "GOAL barrier, 32,768 ranks", peerName: "LogGOPSim", target: 0.1, gong: goalOnGong,
		peer: goalOnPeer}}
}

// barrierSchedule writes the schedule as Schedgen would, unless it is there already.
func (w *workshop) barrierSchedule() (string, error) {
	path := filepath.Join(w.dir, "barrier.goal")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return "", err
	}
	out := bufio.NewWriter(file)
	fmt.Fprintf(out, "num_ranks %d\n", barrierRanks)
	for rank := range barrierRanks {
		fmt.Fprintf(out, "\nrank %d {\n", rank)
		for round := range barrierRounds {
			fmt.Fprintf(out, "l%d: send 1b to %d tag 0\n", 2*round+1, (rank+1<<round)%barrierRanks)
			if round > 0 {
				fmt.Fprintf(out, "l%d requires l%d\n", 2*round+1, 2*round)
			}
			fmt.Fprintf(out, "l%d: recv 1b from %d tag 0\n", 2*round+2, (rank+barrierRanks-1<<round)%barrierRanks)
		}
		fmt.Fprintln(out, "}")
	}
	return path, errors.Join(out.Flush(), file.Close())
}

func goalOnGong(ctx context.Context, w *workshop) (float64, error) {
	path, err := w.barrierSchedule()
	if err != nil {
		return 0, err
	}
	// Like the peer, Gong must get its memory from the system.
	debug.FreeOSMemory()
	start := time.Now()
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	schedule, err := goal.Read(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return 0, err
	}
	parameters := &models.LogGP{Latency: 2500, Overhead: 1500, Gap: 1000, GapPerByte: 6}
	finish, err := schedule.Finish(ctx, &models.Machine{Abstract: true, LogGP: parameters})
	if err == nil && slices.Max(finish) != barrierTime {
		err = fmt.Errorf("the barrier took %v, not %d", slices.Max(finish), barrierTime)
	}
	return time.Since(start).Seconds(), err
}

func goalOnPeer(ctx context.Context, w *workshop) (float64, error) {
	converter, noConverter := find("", "txt2bin")
	simulator, noSimulator := find("", "LogGOPSim")
	path, err := w.barrierSchedule()
	if err = errors.Join(noSimulator, noConverter, err); err != nil {
		return 0, err
	}
	start := time.Now()
	if _, err := w.output(ctx, nil, converter, "-i", path, "-o", path+".bin"); err != nil {
		return 0, err
	}
	out, err := w.output(ctx, nil, simulator, "-f", path+".bin")
	if err == nil && !strings.Contains(out, fmt.Sprintf(": %d (", barrierTime)) {
		err = fmt.Errorf("the barrier did not take %d:\n%s", barrierTime, out)
	}
	return time.Since(start).Seconds(), err
}
