package expression_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/predict/expression"
)

var (
	names  = []string{"n", "p"}
	values = map[string]float64{"n": 1000, "p": 8}
)

func parse(t *testing.T, text string) *expression.Node {
	t.Helper()
	node, err := expression.Parse(text, names)
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func TestValuesSurviveSplittingAndPrinting(t *testing.T) {
	for text, want := range map[string]float64{
		"2*n/p + (p-1)*3": 271, "7/2": 3.5, "-2^2": -4, "2^3^2": 512, "(2^3)^2": 64, "2**-1": 0.5, "n - (p - 1)": 993,
		"n/(p*5)": 25, "1e6 - n - p": 998992, "log2(p)*sqrt(16)": 12, "log(exp(2))": 2, "ceil(n/3) + floor(n/3)": 667,
		"min(n, p, 9) + max(1, 2)": 10, "p > 8 ? n/(p-8) : 5": 5, "n % 7": 6, "2·n − p×2": 1984,
		"4000000000*4000000000": 1.6e19,
	} {
		node := parse(t, text)
		sum := expression.Number(0)
		for _, term := range node.Terms() {
			sum = expression.Apply("+", sum, term)
		}
		for _, same := range []*expression.Node{node, sum, parse(t, node.String()), parse(t, sum.With(values).String())} {
			if got, err := same.Eval(values); err != nil || math.Abs(got-want) > 1e-12*math.Abs(want) {
				t.Errorf("%s as %v: got %g, %v; want %g", text, same, got, err, want)
			}
		}
	}
}

func TestMistakesArePointedAt(t *testing.T) {
	for text, want := range map[string]string{
		"2*n + q":      "unknown name q\n  2*n + q\n        ^\nThe names are n, p.",
		"1 + lg(p)":    "unknown function lg\n  1 + lg(p)\n      ^\n",
		"n + * p":      "\n  n + * p\n      ^\n",
		"p(n+1)":       "write p*(...)",
		"log2(n, p)":   "takes one argument",
		"max(n)":       "two or more",
		`"a"`:          "not arithmetic",
		"1..n":         "not arithmetic",
		"2n":           "^",
		"(n":           "^",
		" ":            "empty",
		"len([1, 2])":  "unknown function len",
		"let a = 1; a": "not arithmetic",
	} {
		if _, err := expression.Parse(text, names); !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestNoStepMayLeaveTheFiniteNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"min(1, n/(p-8))": "division by zero in n/(p - 8)", "log2(p-8)": "log2(8 - 8) is not", "sqrt(-p)": "is not", "p^n": "is not",
	} {
		if _, err := parse(t, text).Eval(values); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
