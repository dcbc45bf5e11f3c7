package predict

import (
	"math"
	"slices"
	"sort"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
)

// Specialise returns a saved machine as one settled cell finds it: with each step at the cell's shape, and with the
// link of its traffic. Whatever has been changed in the machine's plain link and steps is changed as much in these.
func Specialise(
	saved *models.Machine, k kernels.Kernel, params kernels.Params, traffic models.Traffic,
) *models.Machine {
	m := saved.Clone()
	if m.Probed == nil {
		return m
	}
	m.Uneven = map[string][]float64{}
	for _, step := range k.StepsOn(params.Runner) {
		specialiseStep(m, step, params)
	}
	if m.Link == nil {
		return m
	}
	if params.P == 1 && m.Probed.P > 1 {
		m.Link.Barrier, m.Link.FreeBarrier = 0, true
	}
	program, _ := k.Program(params.Runner) // The cell is settled.
	for link, withinNode := m.Link, false; link != nil; link, withinNode = link.Node, true {
		probed := slices.DeleteFunc(slices.Clone(m.Probed.Links), func(l models.ProbedLink) bool {
			return l.WithinNode != withinNode
		})
		if len(probed) > 0 {
			specialiseLink(link, probed, traffic, program.InPlace)
		}
	}
	return m
}

func specialiseStep(m *models.Machine, step kernels.Prober, params kernels.Params) {
	name := kernels.NameOf(step)
	shapes, current := m.Probed.Steps[name], m.Steps[name]
	plain := slices.IndexFunc(shapes, func(s models.ProbedStep) bool { return s.Plain })
	if plain < 0 || current == nil {
		return
	}
	below, above, weight := shapes[plain], shapes[plain], 0.0
	if shape := kernels.ShapeOf(step); shape != nil && shapes[0].Shape > 0 {
		probed := make([]float64, len(shapes))
		for i, s := range shapes {
			probed[i] = s.Shape
		}
		var i, j int
		i, j, weight = bracket(probed, shape.Of(params))
		below, above = shapes[i], shapes[j]
	}
	asProbed := fit.Through(points(shapes[plain].Bytes, shapes[plain].Seconds), fit.Flat)
	var curve []models.Point
	for _, bytes := range subdivide(slices.Concat(below.Bytes, above.Bytes)) {
		time := geometric(stepTime(below, bytes), stepTime(above, bytes), weight)
		curve = append(curve, models.Point{X: bytes, Y: time * changeOf(current.At(bytes), asProbed.At(bytes))})
	}
	m.Steps[name] = fit.Through(curve, fit.Flat)
	m.Uneven[name] = shares(params.P, geometric(below.Mean, above.Mean, weight), m.Sharing(params.P) > 1)
}

// shares returns each rank's share of the slowest's time, falling evenly about the mean. One rank has the mean, and so
// do ranks that move between shared cores.
func shares(p int, mean float64, sharedCores bool) []float64 {
	const mostRanks = 1 << 16
	if p > mostRanks {
		return nil
	}
	each := slices.Repeat([]float64{mean}, p)
	for rank := 0; rank < p && p > 1 && !sharedCores; rank++ {
		each[rank] = 1 - 2*min(0.4, 1-mean)*float64(rank)/float64(p-1)
	}
	return each
}

func stepTime(s models.ProbedStep, bytes float64) float64 {
	i, j, weight := bracket(s.Bytes, bytes)
	return geometric(s.Seconds[i], s.Seconds[j], weight)
}

// subdivide adds sizes between the probed ones, so that straight pieces follow a curve that is straight in logarithms.
func subdivide(sizes []float64) (finer []float64) {
	const step = 1.2
	for size := slices.Min(sizes); size < slices.Max(sizes); size *= step {
		finer = append(finer, size)
	}
	return append(finer, sizes...)
}

// bracket returns the places of the rising, positive values on either side of x, and how far x lies from the first to
// the second in logarithms. Beyond the ends it returns the nearest.
func bracket(values []float64, x float64) (below, above int, weight float64) {
	switch above = sort.SearchFloat64s(values, x); above {
	case 0:
		return 0, 0, 0
	case len(values):
		return above - 1, above - 1, 0
	}
	return above - 1, above, math.Log(x/values[above-1]) / math.Log(values[above]/values[above-1])
}

func geometric(a, b, weight float64) float64 { return math.Pow(a, 1-weight) * math.Pow(b, weight) }

// changeOf returns the factor by which flags or a what-if have changed a probed time.
func changeOf(now, probed float64) float64 {
	if probed > 0 {
		return now / probed
	}
	return 1
}

func points(xs, ys []float64) []models.Point {
	all := make([]models.Point, len(xs))
	for i, x := range xs {
		all[i] = models.Point{X: x, Y: ys[i]}
	}
	return all
}

// A messageCurves is a probed link, at any size.
type messageCurves struct{ send, wire, receive, copying models.Curve }

func curvesOf(l models.ProbedLink) messageCurves {
	through := func(times []float64) models.Curve { return MessageCurve(l.Words, times) }
	return messageCurves{through(l.Send), through(l.Wire), through(l.Receive), through(l.Copy)}
}

func curvesOn(l *models.Link) messageCurves {
	return messageCurves{send: l.Send, wire: l.Wire, receive: l.Receive}
}

func (c messageCurves) total(words float64) float64 {
	return c.send.At(words) + c.wire.At(words) + c.receive.At(words)
}

// specialiseLink blends the probes of one message and of many in a row, since the first of a row finds colder caches.
func specialiseLink(link *models.Link, probed []models.ProbedLink, traffic models.Traffic, inPlace bool) {
	find := func(rounds int) messageCurves {
		wanted := models.Traffic{Pattern: traffic.Pattern, Rounds: rounds}
		i := slices.IndexFunc(probed, func(l models.ProbedLink) bool { return l.Traffic == wanted })
		return curvesOf(probed[max(0, i)])
	}
	one, many, plain := find(1), find(MostRounds), curvesOf(probed[0])
	current := curvesOn(link)
	first := (float64(MostRounds)/float64(max(1, traffic.Rounds)) - 1) / (MostRounds - 1)
	var send, wire, receive []float64
	sizes := probed[0].Words
	for _, words := range sizes {
		change := changeOf(current.total(words), plain.total(words))
		blend := func(a, b models.Curve) float64 { return change * (first*a.At(words) + (1-first)*b.At(words)) }
		taking := blend(one.receive, many.receive)
		if inPlace {
			taking = max(0, taking-blend(one.copying, many.copying))
		}
		send, wire = append(send, blend(one.send, many.send)), append(wire, blend(one.wire, many.wire))
		receive = append(receive, taking)
	}
	link.Send, link.Wire = MessageCurve(sizes, send), MessageCurve(sizes, wire)
	link.Receive = MessageCurve(sizes, receive)
}

// MessageCurve joins the times of messages of so many words. Beyond the largest, a word costs what one of that does.
func MessageCurve(words, times []float64) models.Curve {
	last := len(words) - 1
	return fit.Through(append(points(words, times), models.Point{X: 2 * words[last], Y: 2 * times[last]}), fit.Sloped)
}
