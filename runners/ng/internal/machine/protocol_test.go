package machine

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestProtocolModel searches all states of the model, which must have no error, and of each of its broken forms.
func TestProtocolModel(t *testing.T) {
	for _, program := range []string{"spin", "gcc"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("needs %s, from Debian's package of that name", program)
		}
	}
	if testing.Short() {
		t.Skip("compiles C")
	}
	model, err := filepath.Abs("testdata/protocol.pml")
	if err != nil {
		t.Fatal(err)
	}
	for form, want := range map[string]string{
		"INTACT":            "errors: 0",
		"LEAD_OVER_SLOWEST": "pan:1: invalid end state",
		"NO_WAKING":         "pan:1: invalid end state",
		"CHILD_ANNOUNCES":   "pan:1: assertion violated  !(lost)",
		"UNORDERED_LINKS":   "pan:1: assertion violated  !(reordered)",
		"NO_TOMBSTONE":      "pan:1: assertion violated  !(leaked)",
	} {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			var out []byte
			for _, words := range [][]string{{"spin", "-a", "-D" + form, model},
				{"gcc", "-w", "-DSAFETY", "-o", "pan", "pan.c"}, {"./pan", "-n", "-w22"}} {
				command := exec.CommandContext(t.Context(), words[0], words[1:]...)
				command.Dir = folder
				var err error
				if out, err = command.CombinedOutput(); err != nil {
					t.Fatalf("%s: %v\n%s", words[0], err, out)
				}
			}
			report := string(out)
			cutShort := strings.Contains(report, "Search not completed") || strings.Contains(report, "depth too small")
			if !strings.Contains(report, want) || form == "INTACT" && cutShort {
				t.Errorf("want %q from SPIN, which says:\n%s", want, report)
			}
		})
	}
}
