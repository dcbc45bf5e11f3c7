package formats

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

const maxCount = 1e15

var (
	// grouped matches a whole number with a mark between its thousands, which may instead be a decimal mark.
	grouped   = regexp.MustCompile(`^[1-9]\d{0,2}([., '’\x{202f}]\d{3})+$`)
	groupings = strings.NewReplacer(".", "", ",", "", " ", "", "'", "", "’", "", "\u202f", "")
)

func count(cell, column string) (int, error) {
	digits := cell
	if grouped.MatchString(cell) {
		digits = groupings.Replace(cell)
	}
	value, ok := number(digits)
	if !ok || value < 1 || value > maxCount || value != math.Trunc(value) {
		return 0, fmt.Errorf("%s in column %s is not a positive whole number", excerpt.Quote(cell),
			excerpt.Quote(column))
	}
	return int(value), nil
}

// decimalMark decides between a point and a comma from the first time that can be read only one way.
func decimalMark(rows []row, column int, separator rune) (string, error) {
	var doubt error
	for _, r := range rows {
		match := timeCell.FindStringSubmatch(r.cell(column))
		if match == nil {
			continue
		}
		digits := match[1]
		last := strings.LastIndexAny(digits, ".,")
		if last < 0 {
			continue
		}
		switch mark := digits[last : last+1]; {
		case strings.Count(digits, mark) > 1:
			return map[string]string{".": ",", ",": "."}[mark], nil
		case !grouped.MatchString(digits) || strings.ContainsAny(digits[:last], "., '"):
			return mark, nil
		case doubt == nil && (mark == "," || separator == ';'):
			doubt = models.InputErrorf("line %d: in %s, %q may mark decimals or thousands: "+
				"save the times with no mark between thousands, "+
				"and with other than three decimals", r.line, excerpt.Quote(digits), mark)
		}
	}
	return ".", doubt
}

func decimal(digits, mark string) (float64, bool) {
	whole, fraction, _ := strings.Cut(digits, mark)
	if grouped.MatchString(whole) {
		whole = groupings.Replace(whole)
	}
	if fraction != "" {
		whole += "." + fraction
	}
	value, err := strconv.ParseFloat(whole, 64)
	return value, err == nil
}
