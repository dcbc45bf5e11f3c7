package mpascal

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/languages/profile"
)

// A Summary is the figures of a whole run. Its times are in the units of CLOCK.
type Summary struct {
	Sequential, Parallel float64
	// Processors counts those that ever held a process.
	Processors int
	Races      int
	Profile    *profile.Profile
}

// Summarise adds the accounts of all the ranks up.
func (p *Program) Summarise(accounts []Account) Summary {
	s := Summary{Parallel: accounts[0].Parallel}
	s.Profile = &profile.Profile{Name: p.file.Name, Text: p.file.Text, Time: s.Parallel, Unit: "units"}
	cores := 0.0
	for rank, account := range accounts {
		cores += account.Cores
		s.Sequential, s.Races = s.Sequential+account.Sequential, s.Races+account.Races
		if s.Profile.Add(rank, account.Profile); account.Used {
			s.Processors++
		}
	}
	if cores > 0 {
		// By the clock, a processor seems busy while it waits for a core.
		s.Sequential = min(s.Sequential, cores)
	}
	return s
}

// A deadlock's report has a line for each waiting process, and one for each part that was cut.
var (
	waiting = regexp.MustCompile(`(?m)^ +(?:ranks? [\d to]+: )?(.*:\d+): (process \d+ .*)$`)
	cut     = regexp.MustCompile(`(?m)^ +and \d+ more`)
)

// Explain makes the error of a failed run begin with the program's file and line, if it names them. It may have
// crossed from a worker as text.
func (p *Program) Explain(err error) error {
	located, ok := errors.AsType[*source.RunError](err)
	if !ok {
		located, ok = errors.AsType[*source.RunError](p.file.Located(err))
	}
	if !ok {
		return err
	}
	report := located.Preamble + located.Text
	processes := waiting.FindAllStringSubmatch(report, -1)
	if !strings.Contains(located.Preamble, "deadlock: ") || len(processes) == 0 {
		return located
	}
	// A parent only waits because its children do.
	parent := func(match []string) int { return strings.Count(match[2], "for its children") }
	slices.SortStableFunc(processes, func(a, b []string) int { return parent(a) - parent(b) })
	lines := []string{processes[0][1] + ": deadlock: no process can run, none sleeps, and no message is on its way"}
	for _, match := range processes {
		lines = append(lines, match[1]+":   "+match[2])
	}
	if cut.MatchString(report) {
		lines = append(lines, "More processes may be waiting: only the first are shown.")
	}
	return &source.RunError{Text: strings.Join(lines, "\n")}
}
