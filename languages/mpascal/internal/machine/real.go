package machine

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
)

// A real is written as Free Pascal writes it: from its first 17 digits, which are then rounded half up.
const significant = 17

// A decimal is 0.digits × 10^point.
type decimal struct {
	digits []byte
	point  int
}

func newDecimal(x float64) decimal {
	text := strconv.AppendFloat(nil, math.Abs(x), 'e', significant-1, 64)
	mantissa, power, _ := bytes.Cut(text, []byte("e"))
	exponent, _ := strconv.Atoi(string(power)) // AppendFloat wrote it
	mantissa[1] = mantissa[0]
	return decimal{bytes.TrimRight(mantissa[1:], "0"), exponent + 1}
}

func (d decimal) digit(i int) byte {
	if i < 0 || i >= len(d.digits) {
		return '0'
	}
	return d.digits[i]
}

// rounded keeps so many digits.
func (d decimal) rounded(keep int) decimal {
	if keep >= len(d.digits) {
		return d
	}
	if keep < 0 || !roundsUp(d.digits[keep:]) {
		return decimal{d.digits[:max(0, keep)], d.point}
	}
	digits := bytes.TrimRight(d.digits[:keep], "9")
	if len(digits) == 0 {
		return decimal{[]byte("1"), d.point + 1}
	}
	digits[len(digits)-1]++
	return decimal{digits, d.point}
}

// roundsUp takes 4999…98x for a half that binary could not hold, so that 2.675 gives 2.68.
func roundsUp(rest []byte) bool {
	n := len(rest)
	return rest[0] >= '5' || rest[0] == '4' && n > 3 && rest[n-2] >= '8' && len(bytes.Trim(rest[1:n-2], "9")) == 0
}

// appendReal writes in fixed point unless the decimals are negative. The caller pads.
func appendReal(text []byte, x float64, hasWidth bool, width, decimals int) []byte {
	d := newDecimal(x)
	if math.Signbit(x) {
		text = append(text, '-')
	} else if hasWidth && decimals < 0 {
		text = append(text, ' ')
	}
	if decimals >= 0 {
		d = d.rounded(d.point + decimals)
		for i := min(0, d.point-1); i < d.point+decimals; i++ {
			if i == d.point {
				text = append(text, '.')
			}
			text = append(text, d.digit(i))
		}
		return text
	}
	const others = len("-0.E+000")
	if decimals = significant - 1; hasWidth {
		decimals = min(decimals, max(1, width-others))
	}
	d = d.rounded(1 + decimals)
	text = append(text, d.digit(0), '.')
	for i := range decimals {
		text = append(text, d.digit(1+i))
	}
	return fmt.Appendf(text, "E%+04d", d.point-1)
}
