package formats

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

// Columns names the headings of a table of timings, and the unit of its times: ns, us, ms, s, min or h.
type Columns struct{ P, N, Time, Unit string }

// A layout gives the index of each column, or −1.
type layout struct {
	p, n, time, grid, block, unit int
	// gridRows and gridColumns are HPL's P and Q, whose product is p.
	gridRows, gridColumns int
	width                 int
	names                 Columns
	settings              []setting
	// matched counts the columns found, so that the row most like the headings explains the problem.
	matched int
	problem error
}

func newLayout(width int, named Columns) layout {
	return layout{p: -1, n: -1, time: -1, grid: -1, block: -1, unit: -1, gridRows: -1, gridColumns: -1,
		width: width, names: named}
}

// A setting is a column whose values make rows different experiments, and not repeats of one.
type setting struct {
	index   int
	heading string
	// always is false for one that may follow from p and n, such as the number of nodes.
	always bool
}

// A headingSet is compiled on first use, since every worker's start would otherwise pay for it.
type headingSet func() *regexp.Regexp

func oneOf(pattern string) headingSet {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(` + pattern + `)$`) })
}

func (s headingSet) has(key string) bool { return s().MatchString(key) }

// counting matches the headings of a number of things, such as "ranks", "No. of MPI ranks" and "rank count".
func counting(things string) string {
	return `(total)?(n|no|nr|num|number)?(of)?(mpi|cpu|omp|openmp)?(` + things + `)(e?s(used|total)?|count)`
}

// The usual headings, without case, punctuation or unit. Those of an earlier group win over those of a later one.
var (
	pHeadings = []headingSet{
		oneOf(`p|np|nproc|npe|(mpi|world|comm)size|` + counting(`rank|proc|process|processor|task|pe`)),
		oneOf(counting(`core|cpu|thread|worker`)), oneOf(counting(`node`)),
	}
	nHeadings = []headingSet{
		oneOf(`n`), oneOf(`size|problemsize|matrixsize|order|dim|dimension|elements|length`),
		oneOf(`(problem|matrix|input|array|vector|data|global)?(size|order|dim|dimension|length)n?|` +
			counting(`element`)),
	}
	timeHeadings = []headingSet{
		oneOf(`time|t|runtime|walltime|wall|wallclock|elapsed|elapsedtime|duration|totaltime|` +
			`executiontime|exectime|median`),
		oneOf(`mean|meantime|avg|avgtime|average|value`),
		oneOf(`(total|wall|clock|elapsed|execution|exec|run|running|real|measured|parallel|` +
			`median|mean|average|avg)+time`),
		oneOf(`(total|real)|time(taken|elapsed|total|avg|mean|median)|.*(solve|solution|loop|max|computation)time`),
	}
	splitHeadings = oneOf(`kernel|variant|runner|transport|algorithm|library|program|implementation|region|callpath|` +
		`omp|ompnumthreads|(omp)?threads?per(rank|process|proc|task)|cpuspertask|` + counting(`thread`))
	settingHeadings = oneOf(`machine|system|cluster|compiler|version|precision|mode|topology|delay|congestion|batch|` +
		`ppn|(ranks|tasks|procs|processes)pernode|` + counting(`node|core|gpu|iteration|iter|step|timestep`))
	blockHeadings      = oneOf(`block|blocksize|nb`)
	gridHeadings       = oneOf(`(process|processor)?grid|pxq`)
	gridRowHeadings    = oneOf(`p|nprow|prows?`)
	gridColumnHeadings = oneOf(`q|npcol|pcols?`)
)

func findLayout(headings []string, named Columns) layout {
	l := newLayout(len(headings), named)
	keys := make([]string, len(headings))
	for i, heading := range headings {
		headings[i] = strings.TrimSpace(heading)
		keys[i] = key(heading)
	}
	l.findRanks(headings, keys)
	l.n = l.find(headings, &l.names.N, "--n-column", nHeadings)
	if l.time = l.find(headings, &l.names.Time, "--time-column", timeHeadings); l.time >= 0 {
		_, unit := headingKey(headings[l.time])
		l.names.Unit = cmp.Or(named.Unit, unit)
	}
	switch {
	case l.problem != nil:
	case l.time < 0:
		l.problem = models.InputErrorf("name one of the headings %s with --time-column", excerpt.List(headings))
	case l.p < 0:
		l.problem = models.InputErrorf("name one of the headings %s with --p-column", excerpt.List(headings))
	}
	l.grid, l.unit = slices.IndexFunc(keys, gridHeadings.has), slices.Index(keys, "unit")
	l.block = slices.IndexFunc(keys, blockHeadings.has)
	for i, key := range keys {
		if always := splitHeadings.has(key); i != l.p && i != l.n && (always || settingHeadings.has(key)) {
			l.settings = append(l.settings, setting{i, headings[i], always})
		}
	}
	return l
}

// findRanks takes a P that stands beside a Q as the rows of a grid, and not as the number of ranks.
func (l *layout) findRanks(headings, keys []string) {
	rows, columns := slices.IndexFunc(keys, gridRowHeadings.has), slices.IndexFunc(keys, gridColumnHeadings.has)
	if rows < 0 || columns < 0 || l.names.P != "" && key(l.names.P) == keys[rows] {
		l.p = l.find(headings, &l.names.P, "--p-column", pHeadings)
		return
	}
	l.p, l.gridRows, l.gridColumns = rows, rows, columns
	l.names.P = headings[rows] + "×" + headings[columns]
	l.matched++
}

// find returns the column that has the name, or else a usual heading, and sets the name to that heading.
func (l *layout) find(headings []string, name *string, flag string, usual []headingSet) int {
	switch matches := matching(headings, *name, usual); {
	case len(matches) > 1:
		l.matched++
		l.problem = models.InputErrorf("both %s and %s could be meant: choose with %s",
			excerpt.Quote(headings[matches[0]]), excerpt.Quote(headings[matches[1]]), flag)
	case len(matches) == 1:
		l.matched++
		*name = headings[matches[0]]
		return matches[0]
	case *name != "":
		l.problem = models.InputErrorf("%s %s is not among the headings %s", flag, excerpt.Quote(*name),
			excerpt.List(headings))
	}
	return -1
}

func matching(headings []string, name string, usual []headingSet) []int {
	var tests []func(heading string) bool
	if name != "" {
		tests = append(tests,
			func(heading string) bool { return heading == name },
			func(heading string) bool { return strings.EqualFold(heading, name) },
			func(heading string) bool { return key(name) != "" && key(heading) == key(name) })
	} else {
		for _, group := range usual {
			tests = append(tests, func(heading string) bool { return group.has(key(heading)) })
		}
	}
	for _, test := range tests {
		var matches []int
		for i, heading := range headings {
			if test(heading) {
				matches = append(matches, i)
			}
		}
		if matches != nil {
			return matches
		}
	}
	return nil
}

func key(heading string) string {
	key, _ := headingKey(heading)
	return key
}

// joinedUnit matches a time and its unit in one word, as in "WallTimeMs".
var joinedUnit = regexp.MustCompile(`^(.*(?:time|elapsed|duration))(?:in)?([nuµμm]s|[nuµμm]?secs?|\pL*seconds)$`)

// headingKey reduces "Wall time (ms)" to "walltime" and "ms". A heading that is only a unit is a time.
func headingKey(heading string) (key, unit string) {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	words = slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains([]string{"number", "num", "of", "in"}, word)
	})
	// "Processes (p)" and "size n" name their symbol too.
	if n := len(words); n > 1 && (words[n-1] == "p" || words[n-1] == "n") && len(words[n-2]) > 2 &&
		words[n-2] != "per" {
		words = words[:n-1]
	}
	if len(words) == 0 {
		return "", ""
	}
	last := words[len(words)-1]
	// Alone, "h" and "s" are more likely BSP's counts, and "min" a minimum.
	if _, known := timeUnit(last); known && (len(words) > 1 || !slices.Contains([]string{"h", "s", "min"}, last)) {
		return cmp.Or(strings.Join(words[:len(words)-1], ""), "time"), last
	}
	key = strings.Join(words, "")
	if match := joinedUnit.FindStringSubmatch(key); match != nil {
		if _, known := timeUnit(match[2]); known {
			return match[1], match[2]
		}
	}
	return key, ""
}

// timeUnit returns the seconds in a unit, or 1 if it is unknown.
func timeUnit(name string) (seconds float64, known bool) {
	switch strings.ToLower(name) {
	case "ns", "nsec", "nsecs", "nanoseconds":
		return 1e-9, true
	case "us", "µs", "μs", "usec", "usecs", "microseconds":
		return 1e-6, true
	case "ms", "msec", "msecs", "millis", "milliseconds":
		return 1e-3, true
	case "s", "sec", "secs", "second", "seconds":
		return 1, true
	case "min", "mins", "minutes":
		return 60, true
	case "h", "hrs", "hours":
		return 3600, true
	}
	return 1, false
}
