package predict

import (
	"math"
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/predict/expression"
	"github.com/gongbench/gong/predict/law"
)

// A trend is a time at some p, with its band and the formula that gave it.
type trend struct {
	law.Estimate
	formula string
}

// trendAt extrapolates times, in order of p. Those that are 0, as the communication of one rank is, do not count.
func trendAt(rows []formats.Timing, p int) (trend, error) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row formats.Timing) bool { return row.Time <= 0 })
	switch {
	case len(rows) == 0:
		return trend{formula: "0"}, nil
	case len(rows) < law.MinPoints:
		return powerTrend(rows, p), nil
	}
	found, err := law.Fit(rows, law.Options{})
	if err != nil {
		return trend{}, err
	}
	return trend{found.At(p, 0), found.Formula}, nil
}

// powerTrend serves for too few times to choose a law by. It is the least-squares power of p, through the last time.
// The band takes every power between two neighbouring times, and a step of a law's powers more on each side.
func powerTrend(rows []formats.Timing, p int) trend {
	const step = 0.25
	var logs []models.Point
	for _, row := range rows {
		logs = append(logs, models.Point{X: math.Log(float64(row.P)), Y: math.Log(row.Time)})
	}
	power := 0.0
	if len(logs) > 1 {
		power = fit.Line(logs).Slope
	}
	lowest, highest := power, power
	for i := 1; i < len(logs); i++ {
		local := (logs[i].Y - logs[i-1].Y) / (logs[i].X - logs[i-1].X)
		lowest, highest = min(lowest, local), max(highest, local)
	}
	last := rows[len(rows)-1]
	at := func(ranks int, power float64) float64 {
		return last.Time * math.Pow(float64(ranks)/float64(last.P), power)
	}
	a, b := at(p, lowest-step), at(p, highest+step)
	formula := expression.Apply("*", expression.Number(significant(at(1, power), 4)),
		expression.Apply("^", expression.Variable("p"), expression.Number(significant(power, 4))))
	return trend{law.Estimate{Time: at(p, power), Low: min(a, b), High: max(a, b)}, formula.String()}
}
