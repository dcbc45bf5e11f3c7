// Package curves arranges the points of a prediction grid as lines along one axis, for its figures and its page.
package curves

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/table"
)

// Points are some of a grid's.
type Points []*predict.Point

// Families returns the grid's points in groups of rivals.
func Families(g *predict.Grid) (families []Points) {
	for _, group := range results.GroupBy(All(g.Points), func(p *predict.Point) string { return p.Family }) {
		families = append(families, group)
	}
	return families
}

// All returns each of the points.
func All(points []predict.Point) Points {
	all := make(Points, len(points))
	for i := range points {
		all[i] = &points[i]
	}
	return all
}

// By groups the points that agree on the axes.
func (points Points) By(axes ...string) (groups []Points) {
	for _, group := range results.GroupBy(points, func(p *predict.Point) string { return Key(p, axes...) }) {
		groups = append(groups, group)
	}
	return groups
}

// Key is the same for points that agree on the axes.
func Key(p *predict.Point, axes ...string) (key string) {
	for _, axis := range axes {
		key += p.At(axis).Text + "\x00"
	}
	return key
}

// Where returns the points that pass the test.
func (points Points) Where(test func(*predict.Point) bool) Points {
	return slices.DeleteFunc(slices.Clone(points), func(p *predict.Point) bool { return !test(p) })
}

// Numeric reports whether every point has a number on the axis.
func (points Points) Numeric(axis string) bool {
	return !slices.ContainsFunc(points, func(p *predict.Point) bool { return p.At(axis).Value == nil })
}

// Along returns the points in groups with one place on the axis. Numbers go in rising order.
func (points Points) Along(axis string) []Points {
	groups := points.By(axis)
	if points.Numeric(axis) {
		slices.SortFunc(groups,
			func(a, b Points) int { return cmp.Compare(*a[0].At(axis).Value, *b[0].At(axis).Value) })
	}
	return groups
}

// Varying returns those of the axes on which the points differ.
func (points Points) Varying(axes []string) []string {
	return slices.DeleteFunc(slices.Clone(axes), func(axis string) bool {
		first := points[0].At(axis).Text
		return !slices.ContainsFunc(points, func(p *predict.Point) bool { return p.At(axis).Text != first })
	})
}

// Swept returns the axes along which the points make curves, with the one that has the most values first.
func (points Points) Swept(axes []string) []string {
	counts := map[string]int{}
	for _, axis := range points.Varying(axes) {
		if points.Numeric(axis) {
			counts[axis] = len(points.By(axis))
		}
	}
	swept := slices.DeleteFunc(slices.Clone(axes), func(axis string) bool { return counts[axis] == 0 })
	slices.SortStableFunc(swept, func(a, b string) int { return counts[b] - counts[a] })
	return swept
}

// Without returns the axes other than some.
func Without(axes []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(axes), func(axis string) bool { return slices.Contains(unwanted, axis) })
}

// Lines returns no more than so many lines along an axis, each in order. To get that few, it keeps evenly spaced values
// of the other axes, and says so in the note.
func (points Points) Lines(along string, axes []string, most int) (lines []Points, note string) {
	labels := points.Varying(Without(axes, along))
	places, wanted := make([][]Points, len(labels)), make([]int, len(labels))
	for i, axis := range labels {
		places[i] = points.Along(axis)
		wanted[i] = min(most, len(places[i]))
	}
	for product(wanted) > most {
		// Rivals are what a reader compares, so they are the last to go.
		longest := -1
		for i, count := range wanted {
			if labels[i] != "subject" && count > 1 && (longest < 0 || count > wanted[longest]) {
				longest = i
			}
		}
		wanted[longest]--
	}
	for i, axis := range labels {
		if wanted[i] == len(places[i]) {
			continue
		}
		kept := map[string]bool{}
		for _, place := range Spaced(places[i], wanted[i]) {
			kept[Key(place[0], axis)] = true
		}
		points = points.Where(func(p *predict.Point) bool { return kept[Key(p, axis)] })
		note += fmt.Sprintf(" It shows %d of the %d values of %s.", wanted[i], len(places[i]), axis)
	}
	for _, line := range points.By(labels...) {
		lines = append(lines, slices.Concat(line.Along(along)...))
	}
	return lines, note
}

func product(counts []int) int {
	all := 1
	for _, count := range counts {
		all *= count
	}
	return all
}

// Spaced returns no more than so many of the items, evenly spaced from the first to the last.
func Spaced[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	spaced := make([]T, most)
	for i := range spaced {
		spaced[i] = items[i*(len(items)-1)/max(1, most-1)]
	}
	return spaced
}

// Cell shows a coordinate.
func Cell(at predict.Coordinate) table.Cell {
	switch {
	case at.Value == nil:
		return table.Text(at.Text)
	case at.Unit == "s":
		return table.Seconds(*at.Value)
	case at.Axis == "p" || at.Axis == "n":
		return table.Count(*at.Value)
	}
	return table.Number(*at.Value, at.Text)
}

// Describe lists the point's places on the axes, as in "dot tree, p = 4".
func Describe(p *predict.Point, axes ...string) string {
	var parts []string
	for _, axis := range axes {
		switch at := p.At(axis); {
		case at.Text == "":
		case at.Value == nil:
			parts = append(parts, at.Text)
		default:
			parts = append(parts, axis+" = "+Cell(at).Text)
		}
	}
	return strings.Join(parts, ", ")
}

// InSeconds reports whether every point has a real time.
func (points Points) InSeconds() bool {
	return !slices.ContainsFunc(points, func(p *predict.Point) bool { return p.Seconds == nil })
}
