package expression

import (
	"strconv"
	"strings"
)

// How tightly each kind of node binds.
const (
	choice = iota
	comparison
	sum
	product
	sign
	power
	atom
)

func (n *Node) precedence() int {
	switch n.Op {
	case "if":
		return choice
	case "<", "<=", ">", ">=", "==", "!=":
		return comparison
	case "+", "-":
		return sum
	case "*", "/", "%":
		return product
	case "neg":
		return sign
	case "^":
		return power
	case "":
		if n.Value < 0 {
			return sign
		}
	}
	return atom
}

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

// String writes the node as a formula, with numbers to ten figures.
func (n *Node) String() string {
	level := n.precedence()
	switch {
	case n.Name != "":
		return n.Name
	case n.Op == "":
		return shortExponent.Replace(strconv.FormatFloat(n.Value, 'g', 10, 64))
	case level == choice:
		return n.Args[0].within(comparison) + " ? " + n.Args[1].within(comparison) + " : " + n.Args[2].String()
	case level == comparison:
		return n.Args[0].within(sum) + " " + n.Op + " " + n.Args[1].within(sum)
	case level == sum:
		return n.Args[0].within(sum) + " " + n.Op + " " + n.Args[1].within(product)
	case level == product:
		return n.Args[0].within(product) + n.Op + n.Args[1].within(power)
	case level == sign:
		return "-" + n.Args[0].within(power)
	case level == power:
		return n.Args[0].within(atom) + "^" + n.Args[1].within(atom)
	}
	args := make([]string, len(n.Args))
	for i, arg := range n.Args {
		args[i] = arg.String()
	}
	return n.Op + "(" + strings.Join(args, ", ") + ")"
}

// within writes the node in brackets if it binds less tightly than its place demands.
func (n *Node) within(level int) string {
	if n.precedence() < level {
		return "(" + n.String() + ")"
	}
	return n.String()
}
