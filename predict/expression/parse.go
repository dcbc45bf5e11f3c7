package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/gongbench/gong/internal/usage"
)

// maxLength bounds a formula, in characters.
const maxLength = 4000

// typography turns what is pasted from a paper or typed over several lines into plain operators, one for one.
var typography = strings.NewReplacer("·", "*", "×", "*", "−", "-", "\u00a0", " ", "\n", " ", "\r", " ", "\t", " ")

// Parse reads a formula over the names. Its error points at the mistake, and lists what may be used.
func Parse(text string, names []string) (*Node, error) {
	if text = strings.TrimSpace(typography.Replace(text)); text == "" {
		return nil, usage.Errorf("the formula is empty")
	}
	if utf8.RuneCountInString(text) > maxLength {
		return nil, usage.Errorf("the formula is longer than the limit of %d characters", maxLength)
	}
	var root *Node
	tree, err := parser.Parse(text)
	if err == nil {
		root, err = convert(tree.Node, names)
	}
	if mistake, located := errors.AsType[*file.Error](err); located {
		return nil, usage.Errorf("%s\n  %s\n  %s^\nThe names are %s.\nThe functions are %s.", mistake.Message, text,
			strings.Repeat(" ", max(0, mistake.From)), strings.Join(names, ", "), strings.Join(Functions(), ", "))
	}
	if err != nil {
		return nil, usage.Errorf("%w", err)
	}
	return root, nil
}

func mistakeAt(node ast.Node, format string, args ...any) error {
	return &file.Error{Location: node.Location(), Message: fmt.Sprintf(format, args...)}
}

// convert keeps the arithmetic of the parser's language, and refuses the rest.
func convert(node ast.Node, names []string) (*Node, error) {
	switch node := node.(type) {
	case *ast.IntegerNode:
		return Number(float64(node.Value)), nil
	case *ast.FloatNode:
		return Number(node.Value), nil
	case *ast.IdentifierNode:
		if !slices.Contains(names, node.Value) {
			return nil, mistakeAt(node, "unknown name %s", node.Value)
		}
		return Variable(node.Value), nil
	case *ast.UnaryNode:
		switch node.Operator {
		case "+":
			return convert(node.Node, names)
		case "-":
			return convertAll("neg", names, node.Node)
		}
	case *ast.BinaryNode:
		if op := strings.Replace(node.Operator, "**", "^", 1); binaryOperations[op] != nil {
			return convertAll(op, names, node.Left, node.Right)
		}
	case *ast.ConditionalNode:
		return convertAll("if", names, node.Cond, node.Exp1, node.Exp2)
	case *ast.BuiltinNode:
		return convertCall(node, node.Name, node.Arguments, names)
	case *ast.CallNode:
		return convertCall(node, node.Callee.String(), node.Arguments, names)
	}
	return nil, mistakeAt(node, "this is not arithmetic")
}

func convertCall(call ast.Node, function string, args []ast.Node, names []string) (*Node, error) {
	switch unary := unaryFunctions[function] != nil; {
	case slices.Contains(names, function):
		return nil, mistakeAt(call, "%s is not a function: write %[1]s*(...) for a product", function)
	case !slices.Contains(Functions(), function):
		return nil, mistakeAt(call, "unknown function %s", function)
	case unary && len(args) != 1:
		return nil, mistakeAt(call, "%s takes one argument", function)
	case !unary && len(args) < 2:
		return nil, mistakeAt(call, "%s takes two or more arguments", function)
	}
	return convertAll(function, names, args...)
}

func convertAll(op string, names []string, args ...ast.Node) (*Node, error) {
	node := Apply(op)
	for _, arg := range args {
		converted, err := convert(arg, names)
		if err != nil {
			return nil, err
		}
		node.Args = append(node.Args, converted)
	}
	return node, nil
}
