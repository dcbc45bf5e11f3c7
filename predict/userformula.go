package predict

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/predict/expression"
)

// A Formula is a cost that a user wrote, over n, p, a model's parameters and variables. Its value is in flops under
// the bsp model, and otherwise in the unit of the machine's times.
type Formula struct {
	Name string
	Cost *expression.Node
}

// A Variable is a name for formulas to use, with the values to sweep.
type Variable struct {
	Name   string
	Values []float64
}

var (
	builtInNames = []string{"n", "p", "g", "l", "r", "delay", "latency", "overhead", "gap", "gap_per_byte"}
	variableName = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)
	// namedFormula tells the sign after a name from a comparison.
	namedFormula = regexp.MustCompile(`(?s)^([^=<>!]*)=([^=].*|)$`)
)

// ParseFormula reads "EXPRESSION" or "NAME=EXPRESSION".
func ParseFormula(text string, variables []Variable) (f Formula, err error) {
	names := slices.Clone(builtInNames)
	for _, v := range variables {
		switch {
		case slices.Contains(builtInNames, v.Name):
			return f, usage.Errorf("--set cannot give %s: use --%s", v.Name, strings.ReplaceAll(v.Name, "_", "-"))
		case !variableName.MatchString(v.Name) || slices.Contains(expression.Functions(), v.Name):
			return f, usage.Errorf("--set cannot use the name %s: choose letters and digits that name no function",
				excerpt.Quote(v.Name))
		}
		names = append(names, v.Name)
	}
	if parts := namedFormula.FindStringSubmatch(text); parts != nil {
		f.Name, text = strings.TrimSpace(parts[1]), parts[2]
	}
	if f.Cost, err = expression.Parse(text, names); err != nil {
		return f, usage.Errorf("%s: %w", strings.TrimSpace("--formula "+excerpt.Of(f.Name)), err)
	}
	f.Name = cmp.Or(f.Name, strings.TrimSpace(text))
	return f, nil
}

// FormulaModel returns the model whose parameters the formulas name, and those names. It is empty if they name none.
func FormulaModel(formulas []Formula) (model string, parameters []string, err error) {
	for _, other := range slices.Sorted(maps.Keys(modelParameters)) {
		for _, name := range modelParameters[other] {
			if !slices.ContainsFunc(formulas, func(f Formula) bool { return f.Cost.Uses(name) }) {
				continue
			}
			if model = cmp.Or(model, other); model != other {
				return "", nil, usage.Errorf("%s belongs to the %s model and %s to %s: "+
					"price one model's formulas at a time", parameters[0], model, name, other)
			}
			parameters = append(parameters, name)
		}
	}
	return model, parameters, nil
}

// FormulaSubjects returns a subject for each formula at each combination of the variables' values.
func FormulaSubjects(formulas []Formula, variables []Variable) ([]Subject, error) {
	lengths := []int{len(formulas)}
	for _, v := range variables {
		if !slices.ContainsFunc(formulas, func(f Formula) bool { return f.Cost.Uses(v.Name) }) {
			return nil, usage.Errorf("--set %s applies to nothing: no formula uses it", v.Name)
		}
		lengths = append(lengths, len(v.Values))
	}
	if err := CheckCount(lengths...); err != nil {
		return nil, err
	}
	for i, f := range formulas {
		if slices.ContainsFunc(formulas[:i], func(other Formula) bool { return other.Name == f.Name }) {
			return nil, usage.Errorf("two formulas are named %s: give each a name of its own", excerpt.Quote(f.Name))
		}
	}
	combinations := []Coordinates{nil}
	for _, v := range variables {
		var longer []Coordinates
		for _, settings := range combinations {
			for _, value := range v.Values {
				longer = append(longer, append(slices.Clip(settings), numberAt(v.Name, value)))
			}
		}
		combinations = longer
	}
	uses := func(name string) bool {
		return slices.ContainsFunc(formulas, func(f Formula) bool { return f.Cost.Uses(name) })
	}
	var subjects []Subject
	for _, settings := range combinations {
		for _, f := range formulas {
			subjects = append(subjects, f.subject(settings, uses("p"), uses("n")))
		}
	}
	return subjects, nil
}

func (f Formula) subject(settings Coordinates, needsP, needsN bool) Subject {
	s := Subject{Name: f.Name, Family: "formulas", Short: f.Name, Settings: settings,
		Needs: Needs{NoRate: true, Formula: true}, formula: f.Cost, variables: map[string]float64{}, anySize: !needsN}
	for _, at := range settings {
		s.variables[at.Axis] = *at.Value
	}
	if !needsP {
		s.OwnRanks = func(t Target) (int, error) { return t.Machine.P, nil }
	}
	terms := f.Cost.Terms()
	names := make([]string, len(terms))
	for i, term := range terms {
		names[i] = term.String()
	}
	s.Estimate = func(t Target, size Size) (Prediction, error) {
		return evaluation{t, terms, names, s.values(t, size)}.predict(size.P)
	}
	s.Price = func(_ context.Context, t Target, size Size) (Prediction, error) { return s.Estimate(t, size) }
	return s
}

// values returns the numbers for the names in the subject's formula.
func (s *Subject) values(t Target, size Size) map[string]float64 {
	values := maps.Clone(s.variables)
	values["n"], values["p"] = float64(size.N), float64(size.P)
	for _, parameter := range t.Parameters() {
		values[parameter.Name] = parameter.Value
	}
	return values
}
