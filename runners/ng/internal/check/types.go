package check

import "github.com/gongbench/gong/runners/ng/internal/core"

// A typeVar is a class of expressions that must have one type. Types have no parts, so a class needs only the set
// of types that it may still have, and unification is intersection.
type typeVar struct {
	possible core.Type
	// level is the depth of the outermost function definition that mentions the class.
	level  int
	merged *typeVar
}

func (t *typeVar) class() *typeVar {
	for t.merged != nil {
		if t.merged.merged != nil {
			t.merged = t.merged.merged
		}
		t = t.merged
	}
	return t
}

// unify merges two classes, unless no type suits both.
func unify(a, b *typeVar) bool {
	a, b = a.class(), b.class()
	if a.possible&b.possible == 0 {
		return false
	}
	if a != b {
		a.possible, a.level, b.merged = a.possible&b.possible, min(a.level, b.level), a
	}
	return true
}

func (c *checker) fresh(possible core.Type) *typeVar {
	return &typeVar{possible: possible, level: c.level}
}

// instantiate returns a function's types for one call, with new classes for those that are the function's alone.
func (c *checker) instantiate(b *binding) []*typeVar {
	copies := map[*typeVar]*typeVar{}
	types := make([]*typeVar, len(b.types))
	for i, t := range b.types {
		t = t.class()
		if b.polymorphic && t.level > b.level {
			if copies[t] == nil {
				copies[t] = c.fresh(t.possible)
			}
			t = copies[t]
		}
		types[i] = t
	}
	return types
}
