package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/record"
)

// simGridPlatform has a link of 1 µs that never fills, which latency factors then fit to each size of message.
const simGridPlatform = `<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <zone id="pair" routing="Full">
    <host id="first" speed="1Gf"/>
    <host id="second" speed="1Gf"/>
    <link id="link" bandwidth="1000GBps" latency="1us" sharing_policy="FATPIPE"/>
    <route src="first" dst="second"><link_ctn id="link"/></route>
  </zone>
</platform>
`

var simulatedTime = regexp.MustCompile(`Simulated time: (\S+) seconds`)

// onSimGrid predicts programs/NAME.c with SMPI, which times the program's work as it runs it.
func onSimGrid(name string, machine *eachRound[probedMPI]) side {
	latestProbe := machine.reader()
	return func(ctx context.Context, w *workshop) (float64, error) {
		compiler, err := find("libsimgrid-dev", "smpicc")
		if err != nil {
			return 0, err
		}
		probed, err := latestProbe(ctx, w)
		if err != nil {
			return 0, err
		}
		// A folder of its own keeps this build apart from the real one.
		own := &workshop{dir: filepath.Join(w.dir, "simgrid")}
		if err := errors.Join(os.MkdirAll(own.dir, 0o700),
			os.WriteFile(filepath.Join(own.dir, "pair.xml"), []byte(simGridPlatform), 0o600),
			os.WriteFile(filepath.Join(own.dir, "hosts"), []byte("first\nsecond\n"), 0o600)); err != nil {
			return 0, err
		}
		program, err := own.compile(ctx, compiler, name, "-lm")
		if err != nil {
			return 0, err
		}
		launcher := strings.Fields("smpirun -np 2 -platform pair.xml -hostfile hosts --log=root.app:file:log")
		command := slices.Concat(launcher, calibration(probed.Within), []string{program})
		if _, err := own.output(ctx, nil, command...); err != nil {
			return 0, err
		}
		log, err := os.ReadFile(filepath.Join(own.dir, "log"))
		found := simulatedTime.FindSubmatch(log)
		if found == nil {
			return 0, errors.Join(err, fmt.Errorf("SimGrid gave no time:\n%s", log))
		}
		return strconv.ParseFloat(string(found[1]), 64)
	}
}

// calibration gives SMPI all that it can take from the probe: the overheads and the rest of the one-way time by size,
// the eager limit, and Open MPI's choice of collectives.
func calibration(path *record.Path) (flags []string) {
	var sends, receives, latencies []string
	for i, high := range path.Sizes[1:] {
		low := path.Sizes[i]
		line := func(from, to float64) string {
			slope := (to - from) / float64(high.Bytes-low.Bytes)
			return fmt.Sprintf("%d:%g:%g", low.Bytes, from-slope*float64(low.Bytes), slope)
		}
		sends, receives = append(sends, line(low.Send, high.Send)), append(receives, line(low.Receive, high.Receive))
		// SMPI charges the receiver's overhead only for an eager message.
		rest := high.OneWay - high.Send
		if high.Bytes <= path.Eager {
			rest -= high.Receive
		}
		latencies = append(latencies, fmt.Sprintf("%d:%g", low.Bytes, max(rest*1e6, 1e-3)))
	}
	eager := strconv.FormatInt(path.Eager+1, 10)
	for _, setting := range [][2]string{
		{"os", strings.Join(sends, ";")}, {"ois", strings.Join(sends, ";")}, {"or", strings.Join(receives, ";")},
		{"lat-factor", strings.Join(latencies, ";")}, {"bw-factor", "0:1"},
		{"async-small-thresh", eager}, {"send-is-detached-thresh", eager},
		{"coll-selector", "ompi"}, {"host-speed", "1Gf"}, {"display-timing", "yes"},
	} {
		flags = append(flags, "--cfg=smpi/"+setting[0]+":"+setting[1])
	}
	return flags
}
