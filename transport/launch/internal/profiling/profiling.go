// Package profiling records the ranks' CPU profiles, merges them, and says where the time went.
package profiling

import (
	"bytes"
	"context"
	"fmt"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/pprof/profile"
)

const (
	rankLabel = "rank"
	// rankTime starts the comment that holds the ranks' elapsed time, added up. A CPU profile misses a parked rank.
	rankTime = "gong: the ranks' total time is "
	module   = "github.com/gongbench/gong/"
)

// A Part is the profile of one process.
type Part struct {
	Profile []byte
	Ranks   int
	Elapsed time.Duration
}

// Start profiles this process, which holds so many ranks.
func Start(ranks int) (stop func() Part, err error) {
	var recording bytes.Buffer
	if err := pprof.StartCPUProfile(&recording); err != nil {
		return nil, err
	}
	start := time.Now()
	return func() Part {
		elapsed := time.Since(start)
		pprof.StopCPUProfile()
		return Part{recording.Bytes(), ranks, elapsed}
	}, nil
}

// Label gives the rank the samples of the calling goroutine, and of the goroutines that it starts.
func Label(rank int) {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels(rankLabel, strconv.Itoa(rank))))
}

// Merge returns one profile. The parts are one for all ranks, or one for each in rank order.
func Merge(parts []Part) ([]byte, error) {
	var profiles []*profile.Profile
	var longest, total time.Duration
	for rank, part := range parts {
		parsed, err := profile.ParseData(part.Profile)
		if err != nil {
			return nil, fmt.Errorf("the profile of rank %d: %w", rank, err)
		}
		if part.Ranks == 1 {
			// The process is the rank, so the collector and the transport's helpers work for it too.
			parsed.SetLabel(rankLabel, []string{strconv.Itoa(rank)})
		}
		profiles = append(profiles, parsed)
		longest, total = max(longest, part.Elapsed), total+time.Duration(part.Ranks)*part.Elapsed
	}
	merged, err := profile.Merge(profiles)
	if err != nil {
		return nil, fmt.Errorf("merging the ranks' profiles: %w", err)
	}
	merged.DurationNanos = longest.Nanoseconds() // Merge adds them up
	merged.Comments = append(merged.Comments, rankTime+total.String())
	var encoded bytes.Buffer
	err = merged.Write(&encoded)
	return encoded.Bytes(), err
}

// Split returns the ranks' time, added up, in three parts.
func Split(merged []byte) (computation, communication, waiting time.Duration, err error) {
	parsed, err := profile.ParseData(merged)
	if err != nil {
		return 0, 0, 0, err
	}
	i := slices.IndexFunc(parsed.Comments, func(comment string) bool { return strings.HasPrefix(comment, rankTime) })
	if i < 0 {
		return 0, 0, 0, fmt.Errorf("the profile was not merged by Gong")
	}
	total, err := time.ParseDuration(strings.TrimPrefix(parsed.Comments[i], rankTime))
	spent := map[activity]time.Duration{}
	for _, sample := range parsed.Sample {
		spent[classify(functions(sample))] += time.Duration(sample.Value[len(sample.Value)-1])
	}
	return spent[computing], spent[communicating], max(0, total-spent[computing]-spent[communicating]), err
}

// functions returns a sample's stack, innermost first.
func functions(sample *profile.Sample) (names []string) {
	for _, location := range sample.Location {
		for _, line := range location.Line {
			names = append(names, line.Function.Name)
		}
	}
	return names
}

type activity int

const (
	idle activity = iota
	computing
	communicating
)

// classify goes by the innermost function that is not the standard library's.
func classify(stack []string) activity {
	for i, function := range stack {
		switch {
		case strings.HasPrefix(function, module+"transport") && !isTest(function):
			if slices.ContainsFunc(stack[i:], isWait) && !slices.ContainsFunc(stack[:i+1], movesBytes) {
				return idle
			}
			return communicating
		case strings.HasPrefix(function, module+"runners/") && !strings.HasPrefix(function, module+"runners/ng") &&
			!isTest(function):
			return communicating
		case !isLibrary(function):
			return computing
		}
	}
	// What the runtime does on its own is collecting garbage or looking for work.
	if slices.Contains(stack, "runtime.gcBgMarkWorker") {
		return computing
	}
	return idle
}

func isTest(function string) bool { return strings.Contains(function, "_test.") }

func isWait(function string) bool {
	return strings.HasSuffix(function, ").Receive") || strings.HasSuffix(function, ").Barrier")
}

func movesBytes(function string) bool {
	return function == "runtime.memmove" || strings.HasSuffix(function, "/tcp.send")
}

// isLibrary reports a function of the standard library or of golang.org/x/sys.
func isLibrary(function string) bool {
	if first, _, nested := strings.Cut(function, "/"); nested {
		return first == "golang.org" || !strings.Contains(first, ".")
	}
	return !strings.HasPrefix(function, "main.")
}
