package formats

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/gongbench/gong/internal/usage"
)

// Columns names the headings of a table of timings, and the unit of its times: ns, us, ms, s, min or h.
type Columns struct{ P, N, Time, Unit string }

// A layout gives the index of each column, or −1.
type layout struct {
	p, n, time, grid, block, unit int
	width                         int
	names                         Columns
	// programs has the columns that say what was timed.
	programs []column
	// matched counts the columns found, so that the row most like the headings explains the problem.
	matched int
	problem error
}

type column struct {
	index   int
	heading string
}

// The usual headings, without case, punctuation or unit. Those of an earlier group win over those of a later one.
var (
	pHeadings = []string{
		"p np ranks nranks procs nprocs processes nprocesses processors mpiranks mpiprocs mpitasks tasks ntasks",
		"cores ncores cpus ncpus threads nthreads workers", "nodes nnodes",
	}
	nHeadings    = []string{"n", "size problemsize matrixsize order dim dimension elements length"}
	timeHeadings = []string{
		"time t runtime walltime wall wallclock elapsed elapsedtime duration totaltime executiontime exectime median",
		"mean meantime avg avgtime average value",
	}
	programHeadings = strings.Fields("kernel variant runner transport algorithm library program implementation")
)

func findLayout(headings []string, named Columns) layout {
	l := layout{width: len(headings), names: named}
	keys, units := make([]string, len(headings)), make([]string, len(headings))
	for i, heading := range headings {
		headings[i] = strings.TrimSpace(heading)
		keys[i], units[i] = headingKey(heading)
	}
	find := func(name *string, flag string, required bool, usual []string) int {
		matches := matching(headings, keys, *name, usual)
		switch {
		case len(matches) > 1:
			l.matched++
			l.problem = usage.Errorf("both %q and %q could be meant: choose with %s", headings[matches[0]], headings[matches[1]], flag)
		case len(matches) == 1:
			l.matched++
			*name = headings[matches[0]]
			return matches[0]
		case *name != "":
			l.problem = usage.Errorf("%s %q is not among the headings %q", flag, *name, headings)
		case required:
			l.problem = usage.Errorf("name one of the headings %q with %s", headings, flag)
		}
		return -1
	}
	l.p = find(&l.names.P, "--p-column", true, pHeadings)
	l.n = find(&l.names.N, "--n-column", false, nHeadings)
	l.time = find(&l.names.Time, "--time-column", true, timeHeadings)
	l.grid, l.unit = slices.Index(keys, "grid"), slices.Index(keys, "unit")
	l.block = slices.IndexFunc(keys, func(key string) bool { return key == "block" || key == "blocksize" || key == "nb" })
	for i, key := range keys {
		if slices.Contains(programHeadings, key) {
			l.programs = append(l.programs, column{i, headings[i]})
		}
	}
	if l.time >= 0 {
		l.names.Unit = cmp.Or(named.Unit, units[l.time])
	}
	return l
}

func matching(headings, keys []string, name string, usual []string) []int {
	where := func(is func(i int) bool) (matches []int) {
		for i := range headings {
			if is(i) {
				matches = append(matches, i)
			}
		}
		return matches
	}
	if name != "" {
		if exact := where(func(i int) bool { return headings[i] == name }); exact != nil {
			return exact
		}
		return where(func(i int) bool { return strings.EqualFold(headings[i], name) })
	}
	for _, group := range usual {
		names := strings.Fields(group)
		if matches := where(func(i int) bool { return slices.Contains(names, keys[i]) }); matches != nil {
			return matches
		}
	}
	return nil
}

// headingKey reduces "Wall time (ms)" to "walltime" and "ms". A heading that is only a unit is a time.
func headingKey(heading string) (key, unit string) {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains([]string{"number", "num", "of", "in"}, word) })
	if len(words) == 0 {
		return "", ""
	}
	last := words[len(words)-1]
	// Alone, "h" and "s" are more likely BSP's counts, and "min" a minimum.
	if _, known := timeUnit(last); known && (len(words) > 1 || !slices.Contains([]string{"h", "s", "min"}, last)) {
		return cmp.Or(strings.Join(words[:len(words)-1], ""), "time"), last
	}
	return strings.Join(words, ""), ""
}

// timeUnit returns the seconds in a unit, or 1 if it is unknown.
func timeUnit(name string) (seconds float64, known bool) {
	switch strings.ToLower(name) {
	case "ns", "nsec", "nanoseconds":
		return 1e-9, true
	case "us", "µs", "μs", "usec", "microseconds":
		return 1e-6, true
	case "ms", "msec", "millis", "milliseconds":
		return 1e-3, true
	case "s", "sec", "secs", "seconds":
		return 1, true
	case "min", "minutes":
		return 60, true
	case "h", "hours":
		return 3600, true
	}
	return 1, false
}
