package listflag

import (
	"math"
	"strconv"
	"strings"

	"github.com/gongbench/gong/internal/usage"
)

// A numberRange is FIRST..LAST, FIRST..LAST:+STEP or FIRST..LAST:xFACTOR, perhaps after a prefix such as "lu=".
type numberRange struct {
	prefix      string
	first, step float64
	geometric   bool
	count       int
	// timed means that the numbers had units, and are now in seconds.
	timed bool
}

// isRange tells a range from a name or a path with two dots in it.
func isRange(item string) bool {
	first, _, found := strings.Cut(item[strings.Index(item, "=")+1:], "..")
	_, _, err := quantity(first)
	return found && err == nil
}

func quantity(text string) (value float64, timed bool, err error) {
	digits, perSecond := CutUnit(text)
	value, err = Number(digits)
	return value / max(1, perSecond), perSecond > 0, err
}

func parseRange(item string) (numberRange, error) {
	r := numberRange{prefix: item[:strings.Index(item, "=")+1]}
	ends, step, stepped := strings.Cut(item[len(r.prefix):], ":")
	first, last, _ := strings.Cut(ends, "..")
	if step = strings.TrimSpace(step); !stepped {
		step = "1"
	}
	factor := strings.TrimLeft(step, "xX*×")
	r.geometric = factor != step

	var values [3]float64
	bare := false
	for i, text := range []string{first, last, factor} {
		value, timed, err := quantity(text)
		isFactor := i == 2 && r.geometric
		if err != nil || timed && isFactor {
			return r, usage.Errorf("%.40q is not a range, such as 1..1024:x2 or 0..100:+10", item)
		}
		values[i], r.timed, bare = value, r.timed || timed, bare || !timed && value != 0 && !isFactor
	}
	r.first, r.step = values[0], values[2]
	steps := (values[1] - r.first) / r.step
	if r.geometric {
		steps = math.Log(values[1]/r.first) / math.Log(r.step)
	}
	switch {
	case r.timed && bare:
		return r, usage.Errorf("the range %.40q needs a unit on both ends and on its step, as in 1us..9us:+2us", item)
	case values[1] < r.first:
		return r, usage.Errorf("the range %.40q runs backwards: put the smaller end first", item)
	case r.geometric && (r.first <= 0 || r.step <= 1):
		return r, usage.Errorf("the range %.40q never ends: it needs a start above 0 and a factor above 1", item)
	case r.step <= 0:
		return r, usage.Errorf("the range %.40q never ends: it needs a step above 0", item)
	case !(steps < MaxValues):
		return r, usage.Errorf("the range %.40q has more than the limit of 1,000,000 values: "+
			"give it a longer step, such as :x2", item)
	}
	const rounding = 1e-9
	r.count = int(steps+rounding) + 1
	return r, nil
}

func (r numberRange) member(i int) float64 {
	if r.geometric {
		return r.first * math.Pow(r.step, float64(i))
	}
	return r.first + r.step*float64(i)
}

// text writes a member as it would have been typed, without the noise that makes 3 × 0.1 differ from 0.3.
func (r numberRange) text(value float64) string {
	text := strconv.FormatFloat(value, 'g', 14, 64)
	if value == math.Trunc(value) {
		text = strconv.FormatFloat(value, 'f', 0, 64)
	}
	if r.timed {
		text += "s"
	}
	return r.prefix + text
}
