package cli_test

import (
	"encoding/json"
	"math"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gongbench/gong/internal/browsertest"
	"github.com/gongbench/gong/results/table"
)

func shellOutput(t *testing.T, line string) []byte {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "sh", "-c", line).Output()
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return out
}

// Each slider is moved by keys and then by typing. The page must then show what its own command line prints.
func TestSlidersGiveTheCommandsValues(t *testing.T) {
	b := browsertest.Start(t)
	for line, typed := range map[string]map[string]string{
		`predict --formula 'direct=2*n/p + (p-1)*g + l' --formula 'it'"'"'s &c=ceil(n/p)^1.5 + min(l, 9*g, 5e3)*log2(p) - -(n%7) + (g > 99 ? sqrt(l) : 1)' --n 1e4 --p 1..64:x4 --g=123 --l 7861 --r 47`: {"g": "50", "l": "1e5", "r": "1000"},
		`gong predict --machine cray-t3e --kernel lu,dot --p 4,64`:                                                   {"r": "94", "l": "0"},
		`predict --model link --topology hypercube --p 8,64 --delay 10 --kernel aggregate --variant butterfly --n 1`: {"delay": "25"},
		`predict --model link --p 4,8 --delay 2us --r 100 --formula 'n/p/(r*1e6) + p*delay' --n 9`:                   {"delay": "0.00005", "r": "3"},
		`predict --latency 2500 --overhead 1500 --gap 1000 --gap-per-byte 6 --n 8,800 --p 2 --model loggp ` +
			`--formula 'latency + 2*overhead + n*gap_per_byte'`: {"gap_per_byte": "0.5"},
	} {
		b.Open(t, string(shellOutput(t, line+" --format html")))
		pageAgreesWithItsCommand(t, b, "")
		drawn := browsertest.Evaluate[string](t, b, `document.querySelector(".chart svg").innerHTML`)
		b.Do(t, chromedp.SendKeys(chromedp.CSS("input[type=range]"), strings.Repeat(kb.ArrowRight, 3)))
		pageAgreesWithItsCommand(t, b, "")
		if drawn == browsertest.Evaluate[string](t, b, `document.querySelector(".chart svg").innerHTML`) {
			t.Errorf("%s: the chart does not follow the slider", line)
		}
		for name, value := range typed {
			b.Type(t, "#set-"+name, value)
			pageAgreesWithItsCommand(t, b, "--"+strings.ReplaceAll(name, "_", "-"))
		}
		b.Click(t, "#reset")
		if drawn != browsertest.Evaluate[string](t, b, `document.querySelector(".chart svg").innerHTML`) {
			t.Errorf("%s: Reset does not bring the chart back", line)
		}
	}
}

func pageAgreesWithItsCommand(t *testing.T, b *browsertest.Browser, flag string) {
	t.Helper()
	line := browsertest.Evaluate[string](t, b, `document.getElementById("command").textContent`)
	if !strings.Contains(line, flag) {
		t.Fatalf("the command %q lacks %s", line, flag)
	}
	var printed struct{ Predictions []map[string]json.RawMessage }
	if err := json.Unmarshal(shellOutput(t, line+" --format json"), &printed); err != nil {
		t.Fatal(err)
	}
	for heading, column := range map[string]struct {
		field string
		show  func(float64) table.Cell
	}{"cost": {"cost", table.Real}, "time": {"seconds", table.Seconds}} {
		shown := browsertest.Evaluate[[]table.Cell](t, b, `liveRows.map(row => row.cells[liveColumn("`+heading+`")])
			.map(td => ({Text: td?.textContent ?? "-", Value: Number(td?.dataset.v ?? 0)}))`)
		if len(shown) != len(printed.Predictions) {
			t.Fatalf("%s prints %d predictions, and the page has %d", line, len(printed.Predictions), len(shown))
		}
		for i, prediction := range printed.Predictions {
			var value *float64
			if err := json.Unmarshal(prediction[column.field], &value); err != nil {
				t.Fatal(err)
			}
			want := table.Optional(value, column.show)
			if shown[i].Text != want.Text || math.Abs(shown[i].Value-want.Value) > 1e-9*want.Value {
				t.Errorf("%s: the page's %s %d is %+v, and the command's is %+v", line, heading, i, shown[i], want)
			}
		}
	}
}
