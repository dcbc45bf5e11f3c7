package memory

import (
	"strings"
	"testing"
)

func TestARefusalNamesTheLimit(t *testing.T) {
	machine, ulimit := limit{16 * gib, "this machine has"}, limit{4 * gib, "ulimit -v leaves"}
	for _, c := range []struct {
		gibibytes float64
		processes int
		want      string
	}{
		{4, 1, ""},
		{12, 4, ""},
		{5, 1, "5.0 GiB of memory, but ulimit -v leaves 4.0 GiB"},
		{12, 2, "6.0 GiB of memory in each process, but ulimit -v leaves 4.0 GiB"},
		{17, 8, "17.0 GiB of memory, but this machine has 16.0 GiB"},
	} {
		err := check("a run", c.gibibytes*gib, c.processes, machine, ulimit)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%g GiB in %d processes: got %v, want %q", c.gibibytes, c.processes, err, c.want)
		}
	}
}
