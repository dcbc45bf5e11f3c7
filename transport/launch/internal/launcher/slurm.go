package launcher

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// slurmHosts returns the ranks' hosts under srun's default block distribution, and otherwise only rank 0's.
func slurmHosts(getenv func(string) string, size int) map[int]string {
	hosts := map[int]string{}
	nodes := expandHostList(getenv("SLURM_STEP_NODELIST"), size)
	if len(nodes) == 0 {
		return hosts
	}
	if order := getenv("SLURM_DISTRIBUTION"); order == "" || strings.HasPrefix(order, "block") {
		for _, run := range tasksPerNode.FindAllStringSubmatch(getenv("SLURM_STEP_TASKS_PER_NODE"), -1) {
			for repeats := max(1, number(run[2])); repeats > 0 && len(nodes) > 0; repeats, nodes = repeats-1, nodes[1:] {
				for range min(size, number(run[1])) {
					hosts[len(hosts)] = nodes[0]
				}
			}
		}
	}
	if len(hosts) == 0 {
		hosts[0] = nodes[0]
	}
	return hosts
}

var (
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
