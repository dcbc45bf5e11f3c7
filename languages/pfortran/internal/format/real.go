package format

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

func (c *control) real(value float64, e edit) (string, error) {
	switch {
	case math.IsNaN(value):
		return fit("NaN", e.width), nil
	case math.IsInf(value, 0):
		return c.infinity(value < 0, e.width), nil
	case e.code == "F":
		return c.fixed(value, e.width, e.digits, c.scale), nil
	case e.code == "G":
		if text, inRange := c.general(value, e); inRange {
			return text, nil
		}
	}
	return c.scientific(value, e)
}

func (c *control) infinity(negative bool, width int) string {
	sign, word := c.sign(negative), "Inf"
	if width >= len(sign+"Infinity") {
		word = "Infinity"
	}
	if sign == "" && width > len(word) && word == "Inf" {
		sign = "+"
	}
	return fit(sign+word, width)
}

// fixed is Fw.d, which shows the value times 10 to the scale.
func (c *control) fixed(value float64, width, digits, scale int) string {
	all := scaled(math.Abs(value), digits+scale)
	all = zeros(digits-len(all)) + all
	whole, fraction := all[:len(all)-digits], all[len(all)-digits:]
	sign := c.sign(math.Signbit(value))
	if whole == "" && (digits == 0 || width > len(sign)+1+digits) {
		whole = "0"
	}
	return fit(sign+whole+"."+fraction, width)
}

// scaled returns the digits of the integer nearest to value × 10^power, without leading zeros.
func scaled(value float64, power int) string {
	if power >= 0 {
		return strings.TrimLeft(strings.Replace(strconv.FormatFloat(value, 'f', power, 64), ".", "", 1), "0")
	}
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(-power)), nil)
	quotient := new(big.Rat).SetFloat64(value)
	return strings.TrimLeft(quotient.Quo(quotient, new(big.Rat).SetInt(divisor)).FloatString(0), "0")
}

// significant rounds a value to so many digits: it is then 0.digits × 10^exponent.
func significant(value float64, count int) (digits string, exponent int) {
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'e', count-1, 64), "e")
	exponent, _ = strconv.Atoi(power) // FormatFloat wrote it
	return strings.Replace(mantissa, ".", "", 1), exponent + 1
}

// general is Gw.d for a value that it shows without an exponent.
func (c *control) general(value float64, e edit) (text string, inRange bool) {
	_, before := significant(value, max(e.digits, 1))
	if before < 0 || before > e.digits || e.digits == 0 {
		return "", false
	}
	blanks := 4
	if e.exponent != absent {
		blanks = e.exponent + 2
	}
	if text = c.fixed(value, max(e.width-blanks, 1), e.digits-before, 0); text[0] == '*' {
		return strings.Repeat("*", e.width), true
	}
	return text + strings.Repeat(" ", blanks), true
}

// scientific is E, ES and D. The scale is the number of digits before the point, or of zeros after it if negative.
func (c *control) scientific(value float64, e edit) (string, error) {
	scale, count := c.scale, e.digits+1
	if e.code == "ES" {
		scale = 1
	} else if scale <= 0 {
		count = e.digits + scale
	}
	if count < 1 || scale > count {
		return "", fmt.Errorf("%s%d.%d has too few digits for the scale factor %dP", e.code, e.width, e.digits, scale)
	}
	digits, exponent := significant(value, count)
	if exponent -= scale; value == 0 {
		exponent = 0
	}
	suffix, fits := exponentText(exponent, e)
	if !fits {
		return strings.Repeat("*", e.width), nil
	}
	sign, before := c.sign(math.Signbit(value)), max(scale, 0)
	text := digits[:before] + "." + zeros(-scale) + digits[before:] + suffix
	if before == 0 && len(sign)+len(text) < e.width {
		text = "0" + text
	}
	return fit(sign+text, e.width), nil
}

func exponentText(exponent int, e edit) (text string, fits bool) {
	letter, sign, size := "E", "+", e.exponent
	if e.code == "D" {
		letter = "D"
	}
	if exponent < 0 {
		sign, exponent = "-", -exponent
	}
	digits := strconv.Itoa(exponent)
	if size == absent {
		if size = 2; len(digits) > size {
			letter, size = "", 3
		}
	}
	return letter + sign + zeros(size-len(digits)) + digits, len(digits) <= size
}

// listReal shows enough digits to read the same value back.
func listReal(value float64, bytes int) string {
	e, c := edit{code: "G", width: 16, digits: 9, exponent: 2}, control{scale: 1}
	if bytes == 8 {
		e.width, e.digits, e.exponent = 25, 17, 3
	}
	if !math.IsInf(value, 0) && !math.IsNaN(value) {
		if text, inRange := c.general(value, e); inRange {
			return text
		}
	}
	e.code, e.digits = "ES", e.digits-1
	text, _ := c.real(value, e) // ES has no scale factor to refuse
	return text
}
