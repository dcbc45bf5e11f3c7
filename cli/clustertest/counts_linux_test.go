package clustertest

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// make soak raises the numbers of faults.
var (
	seed          = flag.Uint64("seed", 7, "the seed that chooses the faults")
	launchedCount = flag.Int("launched-faults", 200, "the number of faults in benches under launchers")
	programCount  = flag.Int("program-faults", 32, "the number of faults in a user's program under launchers")
	localCount    = flag.Int("local-faults", 320, "the number of faults in benches that start their own workers")
)

// share returns one lane's part of a total.
func share(total, lane, lanes int) int { return (total + lane) / lanes }

// faultCounts tallies the faults that came in time to matter, by where they happened.
type faultCounts struct {
	mutex  sync.Mutex
	counts map[string]int
}

func (c *faultCounts) add(where string, f fault) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	c.counts[fmt.Sprintf("%s: %s", where, f)]++
}

func (c *faultCounts) String() string {
	var lines strings.Builder
	total := 0
	for _, name := range slices.Sorted(maps.Keys(c.counts)) {
		fmt.Fprintf(&lines, "\n%5d %s", c.counts[name], name)
		total += c.counts[name]
	}
	return fmt.Sprintf("%d faults with seed %d:%s", total, *seed, &lines)
}
