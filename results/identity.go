package results

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// String describes the machine in one line. Runs pool only if it is the same for them.
// A launcher's jobs land on different nodes of one cluster, so there the numbers in a host's name do not count.
func (e Environment) String() string {
	host, placement := e.Host, ""
	if e.Launcher != "" {
		nodes := len(slices.Compact(slices.Sorted(slices.Values(e.Hosts))))
		host, placement = digits.ReplaceAllString(host, "*"), fmt.Sprintf(", %d-node job under %s", max(1, nodes), e.Launcher)
	}
	cores := fmt.Sprintf("%d cores", e.Cores)
	if e.Cores == 1 {
		cores = "1 core"
	}
	return fmt.Sprintf("%s (%s, %s, %s/%s%s)", cmp.Or(host, "unnamed"), cmp.Or(e.CPU, "unknown CPU"), cores, e.OS,
		e.Arch, placement)
}

var digits = regexp.MustCompile(`[0-9]+`)

// machine identifies the real machine and the simulated one.
func (h Header) machine() string {
	simulated, _ := json.Marshal(h.Simulated) // it has been saved, so it can be encoded
	return h.Environment.String() + string(simulated)
}

// differenceFrom says why a run with the other header cannot finish this one, or is empty.
func (h Header) differenceFrom(other Header) string {
	remedy := "; it was started with: " + CommandLine(h.Command)
	switch {
	case h.Environment.String() != other.Environment.String():
		return fmt.Sprintf("it is from another machine, %v, and this is %v", h.Environment, other.Environment)
	case h.Environment.Gong != other.Environment.Gong:
		return fmt.Sprintf("it is from Gong %s, and this is %s", h.Environment.Gong, other.Environment.Gong)
	case h.machine() != other.machine():
		return "it simulates another machine" + remedy
	case !slices.Equal(h.Plan, other.Plan):
		return "it has another plan of cells" + remedy
	case h.Saved == nil && other.Saved != nil:
		return "it has no forecasts, and none can be made once it has been measured" + remedy
	case h.Samples != other.Samples || h.Launches != other.Launches:
		return fmt.Sprintf("its plan has %d samples from %d launches%s", h.Samples, h.Launches, remedy)
	}
	return ""
}

// CommandLine writes a command so that a shell would read the same words back.
func CommandLine(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		// Quote fails only at a zero byte, which no argument can hold.
		words[i], _ = syntax.Quote(strings.ReplaceAll(word, "\x00", ""), syntax.LangBash)
	}
	return strings.Join(words, " ")
}

// chosen returns the flags by which the plan differs from the default suite. Older files have them only in the command.
func (h Header) chosen() []string {
	if h.Chosen != nil {
		return h.Chosen
	}
	var flags []string
	for i, word := range h.Command {
		name, _, joined := strings.Cut(strings.TrimPrefix(word, "--"), "=")
		switch {
		case !strings.HasPrefix(word, "--") || !slices.Contains(settingNames, name) && name != "weak":
		case joined || i+1 == len(h.Command) || strings.HasPrefix(h.Command[i+1], "--"):
			flags = append(flags, word)
		default:
			flags = append(flags, word+" "+h.Command[i+1])
		}
	}
	return flags
}
