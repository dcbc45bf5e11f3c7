package figure

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strconv"

	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/internal/curves"
)

// rivalry returns the axis along which the points compete: their subjects, or else their machines or topologies.
func (f family) rivalry() string {
	for _, axis := range []string{"subject", "machine", "topology"} {
		if slices.Contains(f.axes, axis) {
			return axis
		}
	}
	return ""
}

// winner returns the fastest of the rivals, or nil for a tie.
func (f family) winner(rivals curves.Points) *predict.Point {
	const tie = 1e-9
	time := func(p *predict.Point) float64 { value, _ := f.time(p); return value }
	rivals = slices.SortedFunc(slices.Values(rivals),
		func(a, b *predict.Point) int { return cmp.Compare(time(a), time(b)) })
	if len(rivals) > 1 && time(rivals[1])-time(rivals[0]) <= tie*time(rivals[0]) {
		return nil
	}
	return rivals[0]
}

// crossovers marks where the lead changes: exactly if that was searched for, and otherwise between neighbouring points.
func (f family) crossovers(shown curves.Points, along string) (marks []marker) {
	if marks = f.searchedCrossovers(shown, along); marks == nil && f.rivalry() != "" {
		for _, contest := range shown.By(curves.Without(f.axes, along, f.rivalry())...) {
			marks = append(marks, f.changesOfLead(contest, along)...)
		}
	}
	slices.SortFunc(marks, func(a, b marker) int { return cmp.Compare(a.x, b.x) })
	marks = slices.CompactFunc(marks, func(a, b marker) bool { return b.x < 1.1*a.x }) // They would run together.
	return curves.Spaced(marks, len(styles))
}

func (f family) searchedCrossovers(shown curves.Points, along string) (marks []marker) {
	for _, c := range f.grid.Crossovers {
		line := shown.Where(func(p *predict.Point) bool {
			elsewhere := func(at predict.Coordinate) bool { return p.At(at.Axis).Text != at.Text }
			return c.In == along && p.Subject == c.Subjects[0] && (c.P == 0 || c.P == p.P) &&
				(c.N == 0 || c.N == p.N) &&
				!slices.ContainsFunc(c.Where, elsewhere)
		})
		for i := 1; i < len(c.Leads) && len(line) > 0; i++ {
			if x := float64(c.Leads[i].From); x >= *line[0].At(along).Value && x <= *line[len(line)-1].At(along).Value {
				marks = append(marks, marker{x, along + " = " + plainNumber(x)})
			}
		}
	}
	return marks
}

func (f family) changesOfLead(contest curves.Points, along string) (marks []marker) {
	rivalry, x := f.rivalry(), xAxis(contest, along)
	var before curves.Points
	var leader, tied *predict.Point
	for _, here := range contest.Along(along) {
		winner := f.winner(here)
		switch {
		case winner == nil:
			tied = here[0]
			continue
		case leader == nil || curves.Key(leader, rivalry) == curves.Key(winner, rivalry):
		case tied != nil:
			marks = append(marks, marker{*tied.At(along).Value, curves.Describe(tied, along)})
		default:
			// Costs are mostly linear in what is swept, so their difference is interpolated on a linear scale.
			was, is := f.margin(leader, before, winner), f.margin(winner, here, leader)
			from, to := *leader.At(along).Value, *winner.At(along).Value
			if at := from + (to-from)*was/(was+is); !math.IsNaN(at) {
				rough, _ := strconv.ParseFloat(strconv.FormatFloat(at, 'g', 2, 64), 64)
				marks = append(marks, marker{at, along + " ~ " + x.show(rough)})
			}
		}
		before, leader, tied = here, winner, nil
	}
	return marks
}

// margin returns by how much the winner of some rivals beats the one that is like another point, or NaN if none is.
func (f family) margin(winner *predict.Point, rivals curves.Points, like *predict.Point) float64 {
	for _, p := range rivals {
		if curves.Key(p, f.rivalry()) == curves.Key(like, f.rivalry()) {
			slower, _ := f.time(p)
			faster, _ := f.time(winner)
			return slower - faster
		}
	}
	return math.NaN()
}

// winnerFigures maps the fastest rival over the two axes with the most values.
func (f family) winnerFigures() (figures []Figure) {
	rivalry := f.rivalry()
	others := curves.Without(f.axes, rivalry)
	swept := f.points.Swept(others)
	axes := slices.Concat(swept, curves.Without(others, swept...))
	if rivalry == "" || len(axes) < 2 || len(f.grid.Crossovers) > 0 {
		return nil
	}
	const mostMaps = 4
	for _, points := range curves.Spaced(f.points.By(axes[2:]...), mostMaps) {
		name := f.name() + "-" + axes[0] + "-" + axes[1] + "-" + curves.Describe(points[0], axes[2:]...)
		caption := "Which is fastest at each " + axes[0] + " and " + axes[1] + ". Each value has a tile of equal size."
		figures = append(figures, Figure{Winner, name, caption, f.winnerMap(points, axes[0], axes[1])})
	}
	return figures
}

func (f family) winnerMap(points curves.Points, across, upward string) chart {
	c := chart{title: "The fastest: " + f.title(points)}
	var columns, rows map[string]float64
	c.x, columns = tileAxis(points, across)
	c.y, rows = tileAxis(points, upward)
	tiles := map[string][][]point{}
	for _, rivals := range points.By(across, upward) {
		x, inColumn := columns[curves.Key(rivals[0], across)]
		y, inRow := rows[curves.Key(rivals[0], upward)]
		if !inColumn || !inRow {
			continue
		}
		name := ""
		if winner := f.winner(rivals); winner != nil {
			name = curves.Key(winner, f.rivalry())
		}
		tiles[name] = append(tiles[name], box(x-0.5, y-0.5, x+0.5, y+0.5))
	}
	for _, rival := range points.By(f.rivalry()) {
		c.add(series{name: curves.Describe(rival[0], f.rivalry()),
			style:   style{colour: fills[len(c.series)%len(fills)]},
			patches: tiles[curves.Key(rival[0], f.rivalry())]})
	}
	c.add(series{name: "a tie", style: style{colour: color.Gray{Y: 232}}, patches: tiles[""]})
	return c
}

// tileAxis gives the axis's values equal room, and returns the place of each by its key.
func tileAxis(points curves.Points, along string) (axis, map[string]float64) {
	const mostTiles, mostLabels = 64, 6
	values, places := curves.Spaced(points.Along(along), mostTiles), map[string]float64{}
	a := axis{label: along, tight: true}
	for i, group := range values {
		if places[curves.Key(group[0], along)] = float64(i); i%((len(values)+mostLabels-1)/mostLabels) == 0 {
			a.ticks = append(a.ticks, float64(i))
		}
	}
	a.show = func(place float64) string {
		switch at := values[int(place)][0].At(along); {
		case at.Value == nil:
			return shortened(at.Text, 14)
		case at.Unit == "s":
			return roundTime(*at.Value)
		default:
			return plainNumber(*at.Value)
		}
	}
	return a, places
}
