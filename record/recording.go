// Package record records unmodified MPI programs, reads the recordings, and measures an MPI library as a machine.
// It needs no cgo: its C is embedded, and is compiled on first use by the user's own MPI.
package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gongbench/gong/internal/usage"
)

// A Recording is a run of an MPI program, as gong record saved it. Its calls stay on disk.
type Recording struct {
	// Path is its folder, Command what ran, and Library the MPI library's own name for itself.
	Path, Command, Library string
	Ranks                  int
	// Seconds is the measured time from the end of MPI_Init to MPI_Finalize, on the slowest rank.
	Seconds float64
	// Complete reports whether every rank was recorded up to MPI_Finalize.
	Complete bool
	// Warnings say what limits a prediction from it.
	Warnings []string

	ranks []rank
	// hostStarts has the earliest start on each host.
	hostStarts map[string]int64
	// sites has those of all ranks. A site's label is its index plus 1.
	sites     []*site
	traffic   traffic
	siteNames func() []string
}

// Length returns the number of calls that a replay goes through. A run of failed polls counts as one.
func (r *Recording) Length() (calls int64) {
	for i := range r.ranks {
		calls += r.ranks[i].calls
	}
	return calls
}

// A rank is what one pass over its file has found.
type rank struct {
	header
	// sites and communicators are by their numbers in the file.
	sites         []*site
	communicators []communicator
	// calls counts the records that are sound.
	calls               int64
	elapsed, work, idle int64
	// spinning has the time between polls that is work only if their site turns out to be passing.
	spinning map[*site]int64
	// fault says why the rank ends before MPI_Finalize.
	fault error
}

// A site is a place in the program that calls one MPI function, with its totals over all ranks.
type site struct {
	location
	label            int32
	calls, bytes     int64
	time, unmodelled int64
	// Of its failed polls, so many were in runs that the program moved on from.
	polls, passed int64
}

var (
	errUnfinished = errors.New("ends before MPI_Finalize")
	errOverlap    = errors.New("ends where two threads were inside MPI at once")
)

func rankFile(folder string, rank int) string {
	return filepath.Join(folder, fmt.Sprintf(filePattern, rank))
}

// IsRecording reports whether Open is the reader for the path: recordings are folders, and other traces are files.
func IsRecording(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || filepath.Ext(path) == filepath.Ext(filePattern)
}

// Open reads a recording through once. Ranks that end early, as after a crash, are kept as far as they go.
func Open(ctx context.Context, path string) (*Recording, error) {
	first, err := readLayout(path)
	if err != nil {
		return nil, err
	}
	r := &Recording{
		Path: path, Command: first.command, Library: first.library, Ranks: first.ranks, Complete: true,
		ranks: make([]rank, first.ranks), traffic: newTraffic(first.ranks), hostStarts: map[string]int64{},
	}
	s := scanner{Recording: r, known: map[location]*site{}}
	for id := range r.ranks {
		d, err := r.decoder(id)
		if err != nil {
			return nil, err
		}
		if d.rank != id || d.ranks != r.Ranks {
			return nil, usage.Errorf("%s is of rank %d of %d, and so from another run: record again, into a new folder",
				d.path, d.rank, d.ranks)
		}
		if err := s.scan(ctx, d, &r.ranks[id]); err != nil {
			return nil, err
		}
		r.hostStarts[d.host] = min(d.start, cmp.Or(r.hostStarts[d.host], d.start))
		r.Seconds = max(r.Seconds, seconds(r.ranks[id].elapsed))
		r.Complete = r.Complete && r.ranks[id].fault == nil
	}
	for id := range r.ranks {
		r.ranks[id].settleSpinning()
	}
	r.siteNames = sync.OnceValue(r.nameSites)
	r.Warnings = slices.Concat(r.faults(), r.limits())
	return r, nil
}

// readLayout returns the lowest rank's header, once it has seen that every rank has a file.
func readLayout(folder string) (header, error) {
	entries, err := os.ReadDir(folder)
	if info, _ := os.Stat(folder); info != nil && !info.IsDir() {
		return header{}, usage.Errorf("%s is one rank's file: name its folder, %s", folder, filepath.Dir(folder))
	}
	if err != nil {
		return header{}, usage.Errorf("%w", err)
	}
	present, lowest := map[int]bool{}, maxRanks
	for _, entry := range entries {
		var id int
		if _, _ = fmt.Sscanf(entry.Name(), filePattern, &id); entry.Name() == fmt.Sprintf(filePattern, id) && id >= 0 {
			present[id], lowest = true, min(lowest, id)
		}
	}
	if len(present) == 0 {
		return header{}, usage.Errorf("%s holds no recording: name the --out folder of gong record, "+
			"and check that the program called MPI_Init", folder)
	}
	d, err := (&Recording{Path: folder, Ranks: 1}).decoder(lowest)
	if err != nil {
		return header{}, err
	}
	var missing []string
	for id := range d.ranks {
		if !present[id] {
			missing = append(missing, fmt.Sprintf(filePattern, id))
		}
	}
	if missing != nil {
		return header{}, usage.Errorf("%s is missing the files of %d of its %d ranks (%s): copy them from "+
			"the nodes that wrote them, or record again into a folder that all nodes share",
			folder, len(missing), d.ranks, listed(missing))
	}
	return d.header, nil
}

func (r *Recording) decoder(rank int) (*decoder, error) {
	const allBlocks, smallest, largest = 32 << 20, 1 << 10, 128 << 10
	d, err := newDecoder(rankFile(r.Path, rank), min(largest, max(smallest, allBlocks/r.Ranks)))
	if err != nil {
		return nil, usage.Errorf("%s %w: copy it again, or record again", d.path, err)
	}
	return d, nil
}

// faults has one warning for each way in which ranks ended early.
func (r *Recording) faults() (warnings []string) {
	for _, fault := range []struct {
		cause  error
		remedy string
	}{
		{errUnfinished, "the program stopped, the disk filled or the file was truncated; record a whole run"},
		{errCutShort, "it was truncated; copy it again, or record again"},
		{errDamaged, "copy it again, or record again"},
		{errOverlap, "let one thread at a time call MPI, and record again"},
	} {
		var ranks []string
		for id := range r.ranks {
			if errors.Is(r.ranks[id].fault, fault.cause) {
				ranks = append(ranks, strconv.Itoa(id))
			}
		}
		if ranks != nil {
			warnings = append(warnings, fmt.Sprintf("the recording is incomplete: the file of rank %s %v (%s)",
				listed(ranks), fault.cause, fault.remedy))
		}
	}
	return warnings
}

func listed(names []string) string {
	const shown = 5
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// limits warns of what a replay can only assume.
func (r *Recording) limits() (warnings []string) {
	const manyWildcards, muchIdleness = 0.1, 0.1
	var shares []string
	for _, f := range r.functions() {
		if f.NotModelled > 0 {
			shares = append(shares, fmt.Sprintf("%s (%.1f%%)", f.Name, 100*f.NotModelled/r.rankSeconds()))
		}
	}
	if shares != nil {
		warnings = append(warnings, "these calls are not modelled, and keep their measured time on every machine: "+
			strings.Join(shares, ", "))
	}
	if t := r.traffic; float64(t.wildcards) > manyWildcards*float64(t.messages) && r.Ranks > 2 {
		warnings = append(warnings, fmt.Sprintf("%d receives used a wildcard and keep their recorded match, "+
			"which could differ on another machine", t.wildcards))
	}
	if r.sharedCores() {
		warnings = append(warnings, "the ranks took turns on cores: predictions give each a core of its own, "+
			"and do not compare with the measured time")
	} else if idle := r.idleShare(); idle > muchIdleness {
		warnings = append(warnings, fmt.Sprintf("the ranks were off their cores between calls for %.0f%% of the run "+
			"(asleep, reading files or displaced): predictions leave that time out", 100*idle))
	}
	return warnings
}

// sharedCores reports whether a host had more ranks than cores.
func (r *Recording) sharedCores() bool {
	onHost := map[string]int{}
	for i := range r.ranks {
		h := &r.ranks[i].header
		if onHost[h.host]++; onHost[h.host] > h.cores {
			return true
		}
	}
	return false
}

func (r *Recording) rankSeconds() float64 {
	var sum int64
	for i := range r.ranks {
		sum += r.ranks[i].elapsed
	}
	return seconds(max(1, sum))
}

func (r *Recording) idleShare() (share float64) {
	for i := range r.ranks {
		share += seconds(r.ranks[i].idle)
	}
	return share / r.rankSeconds()
}

// nameSites gives names such as "MPI_Send in solve (solver.c:41)".
func (r *Recording) nameSites() []string {
	names, known := make([]string, len(r.sites)+1), modules{}
	for _, s := range r.sites {
		names[s.label] = s.function + " in " + known.describe(s.location)
	}
	return names
}

func (r *Recording) functions() []Calls {
	return r.totalsBy(func(s *site) string { return s.function })
}

// totalsBy adds up the sites that have the same name, and puts the longest first.
func (r *Recording) totalsBy(nameOf func(*site) string) (totals []Calls) {
	index := map[string]int{}
	for _, s := range r.sites {
		name := nameOf(s)
		if _, seen := index[name]; !seen {
			index[name], totals = len(totals), append(totals, Calls{Name: name})
		}
		totals[index[name]].add(s)
	}
	slices.SortStableFunc(totals, longestFirst)
	return totals
}

func longestFirst(a, b Calls) int { return cmp.Compare(b.Seconds, a.Seconds) }

func seconds(nanoseconds int64) float64 { return float64(nanoseconds) / 1e9 }
