package predict

import (
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/excerpt"
)

// A Pivot lays a grid's points out in rows and columns.
type Pivot struct {
	Rows, Columns []Coordinates
	// Cells has a point, or nil, for each row and column.
	Cells [][]*Point
}

// Pivot puts the named axes on the rows and on the columns. The other axes that tell points apart go to the columns
// if none is named for them, and otherwise to the rows.
func (g *Grid) Pivot(rows, columns []string) (Pivot, error) {
	named := slices.Concat(rows, columns)
	for i, axis := range named {
		if !slices.ContainsFunc(g.Points, func(p Point) bool { return p.At(axis).Text != "" }) {
			return Pivot{}, usage.Errorf("nothing here has the axis %s: choose from %s",
				excerpt.Quote(axis), strings.Join(g.allAxes(), ", "))
		}
		if slices.Contains(named[:i], axis) {
			return Pivot{}, usage.Errorf("--rows and --columns name %s twice", axis)
		}
	}
	rest := &rows
	if len(columns) == 0 {
		rest = &columns
	}
	apart, _ := g.places(named)
	for _, axis := range g.Axes {
		if finer, _ := g.places(append(slices.Clip(named), axis)); len(finer) > len(apart) {
			apart, named, *rest = finer, append(named, axis), append(slices.Clip(*rest), axis)
		}
	}
	var p Pivot
	var rowOf, columnOf []int
	p.Rows, rowOf = g.places(rows)
	p.Columns, columnOf = g.places(columns)
	if len(p.Rows)*len(p.Columns) > MaxPoints {
		return Pivot{}, usage.Errorf("the table would have more than 1,000,000 cells: " +
			"choose other --rows and --columns")
	}
	for range p.Rows {
		p.Cells = append(p.Cells, make([]*Point, len(p.Columns)))
	}
	for i := range g.Points {
		p.Cells[rowOf[i]][columnOf[i]] = &g.Points[i]
	}
	return p, nil
}

// places returns the different coordinates that the points have on the axes, and each point's index among them.
func (g *Grid) places(axes []string) (places []Coordinates, placeOf []int) {
	index := map[string]int{}
	for i := range g.Points {
		place, key := make(Coordinates, len(axes)), ""
		for j, axis := range axes {
			place[j] = g.Points[i].At(axis)
			key += place[j].Text + "\x00"
		}
		if _, seen := index[key]; !seen {
			index[key], places = len(places), append(places, place)
		}
		placeOf = append(placeOf, index[key])
	}
	return places, placeOf
}

func (g *Grid) allAxes() []string {
	axes := slices.Clone(g.Axes)
	for _, axis := range []string{"subject", "kernel", "variant", "runner", "formula", "p", "n", "machine"} {
		if len(g.Points) > 0 && g.Points[0].At(axis).Text != "" && !slices.Contains(axes, axis) {
			axes = append(axes, axis)
		}
	}
	return axes
}
