// Package expression holds arithmetic over named numbers, as a tree that both Go and a web page can evaluate.
package expression

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// A Node is an operation on its Args if it has an Op, or else a Name, or else the number Value.
//
// The operators are + - * / ^ and %, "neg" for a minus sign, the comparisons < <= > >= == and !=, which give 1 or 0,
// and "if", which gives its second argument unless the first is 0, and then its third. Functions lists the other Ops.
type Node struct {
	Op    string  `json:"op,omitempty"`
	Args  []*Node `json:"args,omitempty"`
	Name  string  `json:"name,omitempty"`
	Value float64 `json:"value"`
}

// Number returns the node for a constant.
func Number(value float64) *Node { return &Node{Value: value} }

// Variable returns the node for a name.
func Variable(name string) *Node { return &Node{Name: name} }

// Apply returns the node for an operator or a function.
func Apply(op string, args ...*Node) *Node { return &Node{Op: op, Args: args} }

var unaryFunctions = map[string]func(float64) float64{
	"log2": math.Log2, "log": math.Log, "ln": math.Log, "log10": math.Log10, "exp": math.Exp,
	"sqrt": math.Sqrt, "cbrt": math.Cbrt, "ceil": math.Ceil, "floor": math.Floor, "abs": math.Abs,
}

var binaryOperations = map[string]func(a, b float64) float64{
	"+": func(a, b float64) float64 { return a + b },
	"-": func(a, b float64) float64 { return a - b },
	"*": func(a, b float64) float64 { return a * b },
	"/": func(a, b float64) float64 { return a / b },
	"^": math.Pow, "%": math.Mod, "min": math.Min, "max": math.Max,
	"<":  func(a, b float64) float64 { return truth(a < b) },
	"<=": func(a, b float64) float64 { return truth(a <= b) },
	">":  func(a, b float64) float64 { return truth(a > b) },
	">=": func(a, b float64) float64 { return truth(a >= b) },
	"==": func(a, b float64) float64 { return truth(a == b) },
	"!=": func(a, b float64) float64 { return truth(a != b) },
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// Functions returns the names of the functions. min and max take two or more arguments, and the others one.
func Functions() []string {
	names := append(slices.Collect(maps.Keys(unaryFunctions)), "min", "max")
	slices.Sort(names)
	return names
}

// Eval returns the node's value. It fails at the first step that is not finite, even if a later one would hide it.
func (n *Node) Eval(values map[string]float64) (float64, error) {
	switch {
	case n.Name != "":
		value, known := values[n.Name]
		if !known {
			return 0, fmt.Errorf("%s has no value", n.Name)
		}
		return value, nil
	case n.Op == "":
		return n.Value, nil
	}
	first, err := n.Args[0].Eval(values)
	switch {
	case err != nil:
		return 0, err
	case n.Op == "if" && first != 0:
		return n.Args[1].Eval(values)
	case n.Op == "if":
		return n.Args[2].Eval(values)
	case n.Op == "neg":
		return -first, nil
	case len(n.Args) == 1:
		return n.finite(unaryFunctions[n.Op](first), values)
	}
	for _, arg := range n.Args[1:] {
		next, err := arg.Eval(values)
		if err != nil {
			return 0, err
		}
		if next == 0 && (n.Op == "/" || n.Op == "%") {
			return 0, errors.New("division by zero in " + n.String())
		}
		first = binaryOperations[n.Op](first, next)
	}
	return n.finite(first, values)
}

func (n *Node) finite(value float64, values map[string]float64) (float64, error) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%v is not a finite number", n.With(values))
	}
	return value, nil
}

// With returns the node with numbers in place of the names that have values.
func (n *Node) With(values map[string]float64) *Node {
	if value, known := values[n.Name]; known {
		return Number(value)
	}
	filled := &Node{Op: n.Op, Name: n.Name, Value: n.Value}
	for _, arg := range n.Args {
		filled.Args = append(filled.Args, arg.With(values))
	}
	return filled
}

// Uses reports whether any of the names occurs in the node.
func (n *Node) Uses(names ...string) bool {
	return slices.Contains(names, n.Name) || slices.ContainsFunc(n.Args, func(a *Node) bool { return a.Uses(names...) })
}

// Terms returns the nodes whose sum the node is.
func (n *Node) Terms() []*Node {
	switch n.Op {
	case "+":
		return append(n.Args[0].Terms(), n.Args[1].Terms()...)
	case "-":
		return append(n.Args[0].Terms(), Apply("neg", n.Args[1]))
	}
	return []*Node{n}
}
