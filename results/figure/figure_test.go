package figure

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/synthetic"
)

func written(t *testing.T, f Figure, format string) *bytes.Buffer {
	t.Helper()
	var out bytes.Buffer
	if err := f.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return &out
}

func svgTexts(t *testing.T, f Figure) []string {
	t.Helper()
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(written(t, f, "svg").Bytes(), &svg); err != nil {
		t.Fatalf("%s: %v", f.Name, err)
	}
	return svg.Texts
}

func TestTheSuitesFigures(t *testing.T) {
	counts := map[Kind]int{}
	figures := All(results.Summarise(synthetic.Suite(1))[0])
	for _, f := range figures {
		counts[f.Kind]++
		if texts := svgTexts(t, f); !slices.Contains(texts, f.chart.x.label) || len(texts) < 8 {
			t.Errorf("%s has only the texts %q", f.Name, texts)
		}
	}
	for kind, want := range map[Kind]int{Runners: 2, Predicted: 8, Scaling: 14, Efficiency: 14, Size: 0, Fit: 4} {
		if counts[kind] != want {
			t.Errorf("%d figures of kind %s, want %d", counts[kind], kind, want)
		}
	}
	if image, err := png.DecodeConfig(written(t, figures[0], "png")); err != nil || image.Width != 1050 {
		t.Errorf("the PNG is %d pixels wide, want 3.5 inches at 300: %v", image.Width, err)
	}
}

// sweepRun has a time of n·p microseconds at each (p, n).
func sweepRun(kernel string, points ...[2]int) results.Summary {
	run := &results.Run{Header: synthetic.Header()}
	for _, at := range points {
		cell := synthetic.Cell("bsp", at[0])
		cell.Kernel, cell.N = kernel, at[1]
		synthetic.Add(run, cell, results.Predicted{}, float64(at[0]*at[1])*1e-6)
	}
	return results.Summarise(run)[0]
}

func TestSweepsAreOneLineInOrder(t *testing.T) {
	for name, c := range map[string]struct {
		points [][2]int
		xs     []float64
	}{
		"size-dot-goroutine":    {[][2]int{{2, 100}, {2, 1}, {2, 10}}, []float64{1, 10, 100}},
		"scaling-dot-goroutine": {[][2]int{{4, 400}, {1, 100}, {2, 200}}, []float64{1, 2, 4}}, // weak scaling
	} {
		figures := All(sweepRun("dot", c.points...))
		if len(figures) != 1 || figures[0].Name != name || len(figures[0].chart.series) != 1 {
			t.Fatalf("want only %s with one line, got %+v", name, figures)
		}
		if xs, _ := figures[0].chart.extent(); !slices.Equal(xs, c.xs) {
			t.Errorf("%s has points at %v, want %v", name, xs, c.xs)
		}
	}
}

func TestAKernelsNameIsTextAndNoPath(t *testing.T) {
	const name = "../<b>&$x^2$"
	f := All(sweepRun(name, [2]int{1, 5}, [2]int{2, 5}))[0]
	if f.Name != "scaling-b-x-2-goroutine" || !strings.HasPrefix(svgTexts(t, f)[0], name) {
		t.Errorf("%s has the texts %q", f.Name, svgTexts(t, f))
	}
}

func TestSVGKeepsItsLayoutInAnyFont(t *testing.T) {
	svg := written(t, All(sweepRun("<text ", [2]int{1, 5}, [2]int{2, 5}))[0], "svg").String()
	if texts := strings.Count(svg, "</text>"); texts == 0 || strings.Count(svg, "textLength=") != texts || strings.Count(svg, ",sans-serif;") != texts {
		t.Errorf("not every text has a width and a choice of fonts:\n%s", svg)
	}
}

func TestEfficiencyIsForKernelsThatCompute(t *testing.T) {
	for _, c := range []struct {
		rate       *float64
		efficiency float64
		logScales  []bool
	}{{new(1e9), 0.5, []bool{false}}, {new(1e9), 0.001, []bool{true}}, {nil, 0.5, nil}} {
		s := sweepRun("dot", [2]int{1, 5}, [2]int{2, 5})
		for i := range s.Cells {
			s.Cells[i].Sequential, s.Cells[i].Efficiency, s.Cells[i].Rate = new(1e-6), &c.efficiency, c.rate
		}
		var logScales []bool
		for _, f := range All(s) {
			if f.Kind == Efficiency {
				logScales = append(logScales, f.chart.y.log)
			}
		}
		if !slices.Equal(logScales, c.logScales) {
			t.Errorf("%+v: got figures with the log scales %v", c, logScales)
		}
	}
}

func TestPDFHasItsUnits(t *testing.T) {
	pdf := written(t, All(sweepRun("dot", [2]int{1, 5}, [2]int{2, 5}))[0], "pdf")
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed")
	}
	command := exec.Command("pdftotext", "-", "-")
	command.Stdin = pdf
	if text, err := command.Output(); err != nil || !bytes.Contains(text, []byte("10 µs")) {
		t.Errorf("the PDF reads %q, %v", text, err)
	}
}

func TestAnyLogRangeHasAFewTicks(t *testing.T) {
	for low := 1e-9; low < 10; low *= 1.37 {
		for ratio := 1.3; ratio < 1e12; ratio *= 1.21 {
			ticks := logTicks(low, low*ratio)
			if len(ticks) < 2 || len(ticks) > mostTicks || ticks[0] < low*0.999 || ticks[len(ticks)-1] > low*ratio {
				t.Fatalf("from %g to %g: %v", low, low*ratio, ticks)
			}
		}
	}
}
