package deadlock

import (
	"fmt"
	"strings"
)

// A State is what a rank is doing.
type State uint8

// The states.
const (
	Running State = iota
	Receiving
	AtBarrier
	Ended
)

// A Rank is one rank's part in a deadlock.
type Rank struct {
	Rank  int
	State State
	// Explanation is the text of the function given to Explain, or empty.
	Explanation string
}

// An Error reports a deadlock.
type Error struct {
	// Ranks has every rank, in order.
	Ranks []Rank
}

// The bounds on a report's length.
const (
	maxGroups    = 24
	maxLines     = 12
	maxLineBytes = 300
)

// Error lists the ranks, with neighbours that wait for the same thing on one line.
func (e *Error) Error() string {
	var report strings.Builder
	report.WriteString("deadlock: every rank is waiting or has ended, and no message is on its way")
	for first, groups := 0, 0; first < len(e.Ranks); groups++ {
		if groups == maxGroups {
			fmt.Fprintf(&report, "\n  and %d more ranks", len(e.Ranks)-first)
			break
		}
		rank, last := e.Ranks[first], first
		for last+1 < len(e.Ranks) && e.Ranks[last+1].State == rank.State &&
			e.Ranks[last+1].Explanation == rank.Explanation {
			last++
		}
		if last == first {
			fmt.Fprintf(&report, "\n  rank %d: %s", rank.Rank, rank.describe())
		} else {
			fmt.Fprintf(&report, "\n  ranks %d to %d: %s", rank.Rank, e.Ranks[last].Rank, rank.describe())
		}
		first = last + 1
	}
	return report.String()
}

func (r Rank) describe() string {
	switch {
	case r.State == Ended:
		return "ended"
	case r.Explanation != "":
		return strings.ReplaceAll(shorten(r.Explanation), "\n", "\n    ")
	case r.State == AtBarrier:
		return "waiting at a barrier"
	}
	return "waiting for a message"
}

// shorten bounds an explanation. Shortening it again changes nothing.
func shorten(explanation string) string {
	lines := strings.Split(strings.TrimSpace(explanation), "\n")
	if len(lines) > maxLines+1 {
		lines = append(lines[:maxLines], fmt.Sprintf("and %d more", len(lines)-maxLines))
	}
	for i, line := range lines {
		if len(line) > maxLineBytes {
			lines[i] = strings.ToValidUTF8(line[:maxLineBytes-len("...")], "") + "..."
		}
	}
	return strings.Join(lines, "\n")
}
