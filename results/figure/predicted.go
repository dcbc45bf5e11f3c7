package figure

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
)

// predictedFigures draws each prediction against the measured time, and then its ratio to that time, in which small
// errors show.
func predictedFigures(all []results.Result) (figures []Figure) {
	for _, name := range []string{"forecast", "classic", "bsp", "link", "replay"} {
		cells := pick.Where(verified(all), func(r results.Result) bool {
			return r.Judged() && r.Predicted.Named(name) != nil
		})
		subject, bars := name+" prediction", "Bars follow the measurements' 95% intervals."
		switch name {
		case "forecast":
			subject, bars = name,
				"Each was made before anything was measured. Upright bars are the forecasts' 90% bands."
		case "replay":
			bars = "Its probes ran between the samples, so its error is the floor under a forecast's. " + bars
		}
		times := chart{title: "The " + subject + " against the clock",
			x: timeAxis("measured time", false), y: timeAxis("predicted time", false)}
		ratios := chart{title: "The error of the " + subject, x: times.x,
			y: axis{label: "predicted / measured (log scale)", log: true, show: plainNumber, reach: []float64{0.6, 1.6}}}
		for place, runner := range pick.By(cells, "runner") {
			time := series{name: runner[0].Runner, style: styleOf(runner[0].Runner, place), marks: true}
			ratio := time
			for _, r := range runner {
				predicted := *r.Predicted.Named(name)
				t := point{x: *r.Median, y: predicted, across: r.CI, hollow: r.Oversubscribed}
				q := point{x: *r.Median, y: predicted / *r.Median, hollow: r.Oversubscribed}
				switch {
				case name == "forecast" && r.Interval != nil:
					t.upward, q.upward = r.Interval, &[2]float64{r.Interval[0] / *r.Median, r.Interval[1] / *r.Median}
				case name != "forecast" && r.CI != nil:
					q.upward = &[2]float64{predicted / r.CI[1], predicted / r.CI[0]}
				}
				time.points, ratio.points = append(time.points, t), append(ratio.points, q)
			}
			times.add(time)
			ratios.add(ratio)
		}
		if len(times.series) == 0 || len(ratios.series) == 0 {
			continue
		}
		times.addDiagonals()
		ratios.addLevels()
		caption := fmt.Sprintf("%d cells with p > 1. %s", len(cells), bars)
		figures = append(figures, Figure{Predicted, name, caption, times},
			Figure{Predicted, name + "-error", caption, ratios})
	}
	return figures
}

// addDiagonals gives both axes one range, and marks where a prediction is exact or off by a factor of two.
func (c *chart) addDiagonals() {
	xs, ys := c.extent()
	low, high := slices.Min(append(xs, ys...))/1.5, slices.Max(append(xs, ys...))*1.5
	c.addGuides("×2, ÷2", []point{{x: low, y: low}, {x: high, y: high}},
		[]point{{x: low, y: 2 * low}, {x: high / 2, y: high}}, []point{{x: 2 * low, y: low}, {x: high, y: high / 2}})
}

// addLevels marks where a ratio is 1, or a quarter off.
func (c *chart) addLevels() {
	xs, _ := c.extent()
	level := func(y float64) []point {
		return []point{{x: slices.Min(xs) / 1.2, y: y}, {x: slices.Max(xs) * 1.2, y: y}}
	}
	c.addGuides("±25%", level(1), level(1.25), level(0.75))
}

// addGuides puts the lines beneath the data.
func (c *chart) addGuides(band string, exact, above, below []point) {
	c.series = slices.Insert(c.series, 0,
		series{style: guide, line: true, points: exact},
		series{name: band, style: faintGuide, line: true, points: above},
		series{style: faintGuide, line: true, points: below})
}
