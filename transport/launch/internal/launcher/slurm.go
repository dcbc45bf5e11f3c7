package launcher

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// isTask reports whether srun started this very process, and not a shell or a script that then started it.
func isTask(getenv func(string) string) bool { return number(getenv("SLURM_TASK_PID")) == os.Getpid() }

// insideTerminalStep reports whether this process is a command typed into the shell of srun --pty, which has the
// variables of rank 0 though no other rank will come. A step that is started from such a shell inherits
// SLURM_PTY_PORT too, but its tasks have no terminal.
func insideTerminalStep(getenv func(string) string) bool {
	return getenv("SLURM_PTY_PORT") != "" && !isTask(getenv) && !isBatchTask(number(getenv("SLURM_TASK_PID")))
}

// isBatchTask reports whether the process is a task of Slurm's that has no terminal.
func isBatchTask(pid int) bool {
	_, parent, terminal := processStatus(pid)
	name, _, _ := processStatus(parent)
	return terminal == 0 && strings.HasPrefix(name, "slurmstepd")
}

// processStatus reads Linux's /proc/PID/stat. It gives zeros for a process that cannot be seen.
func processStatus(pid int) (name string, parent, terminal int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	match := statusLine.FindStringSubmatch(string(status))
	if match == nil {
		return "", 0, 0
	}
	return match[1], number(match[2]), number(match[3])
}

// ownsStep reports whether cancelling the step is sure to end only this run. Slurm numbers the batch script's step and
// salloc's from firstSpecialStep, and scancel takes a step without a number for the whole job.
func ownsStep(getenv func(string) string) bool {
	const firstSpecialStep = 0xfffffff0
	step, err := strconv.ParseUint(getenv("SLURM_STEP_ID"), 10, 32)
	numbered := err == nil && step < firstSpecialStep && number(getenv("SLURM_JOB_ID")) > 0
	return numbered && (getenv("SLURM_PTY_PORT") == "" || isTask(getenv))
}

// slurmHosts returns the ranks' hosts under srun's default block distribution, and otherwise only rank 0's.
func slurmHosts(getenv func(string) string, size int) map[int]string {
	hosts := map[int]string{}
	nodes := expandHostList(getenv("SLURM_STEP_NODELIST"), size)
	if len(nodes) == 0 {
		return hosts
	}
	if order := getenv("SLURM_DISTRIBUTION"); order == "" || strings.HasPrefix(order, "block") {
		for _, run := range tasksPerNode.FindAllStringSubmatch(getenv("SLURM_STEP_TASKS_PER_NODE"), -1) {
			for range min(len(nodes), max(1, number(run[2]))) {
				for range min(size, number(run[1])) {
					hosts[len(hosts)] = nodes[0]
				}
				nodes = nodes[1:]
			}
		}
	}
	if len(hosts) == 0 {
		hosts[0] = nodes[0]
	}
	return hosts
}

var (
	// statusLine matches the name, the parent and the terminal in /proc/PID/stat.
	statusLine = regexp.MustCompile(`^\d+ \((.*)\) \S (\d+) \S+ \S+ (\S+)`)
	// tasksPerNode matches each run of "4(x2),3".
	tasksPerNode = regexp.MustCompile(`(\d+)(?:\(x(\d+)\))?`)
	// hostPattern matches each item of "login,rack[1-2]node[01-03,07]".
	hostPattern = regexp.MustCompile(`(?:[^,\[]|\[[^\]]*\])+`)
)

// expandHostList returns the first names of a Slurm host list, at most limit of them.
func expandHostList(list string, limit int) (names []string) {
	var expand func(done, rest string)
	expand = func(done, rest string) {
		prefix, rest, bracket := strings.Cut(rest, "[")
		if !bracket {
			names = append(names, done+prefix)
			return
		}
		ranges, rest, _ := strings.Cut(rest, "]")
		for span := range strings.SplitSeq(ranges, ",") {
			first, last, _ := strings.Cut(span, "-")
			for i := number(first); i <= max(number(first), number(last)) && len(names) < limit; i++ {
				expand(fmt.Sprintf("%s%s%0*d", done, prefix, len(first), i), rest)
			}
		}
	}
	for _, pattern := range hostPattern.FindAllString(list, -1) {
		expand("", pattern)
	}
	return names[:min(limit, len(names))]
}

// number reads a launcher's decimal number, or gives 0.
func number(text string) int {
	value, _ := strconv.Atoi(text)
	return value
}
