package check

import (
	"slices"

	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

const (
	maxRank   = 7
	maxLength = 1 << 24
	// maxElements keeps the size of an array within a default INTEGER.
	maxElements = 1<<31 - 1
)

// declarations checks the specification statements, and returns the statements after them.
func (s *scope) declarations() []syntax.Stmt {
	s.barred = "a declaration"
	s.try(s.header)
	body, initials := s.syntax.Body, []syntax.Stmt(nil)
	for ; len(body) > 0 && isSpecification(body[0]); body = body[1:] {
		switch d := body[0].(type) {
		case *syntax.Implicit:
			s.try(func() { s.implicitRule(d) })
		case *syntax.Declare:
			for _, entity := range d.Entities {
				s.try(func() { initials = append(initials, s.declare(d, entity)...) })
			}
		case *syntax.Data:
			initials = append(initials, d)
		}
	}
	for _, symbol := range s.unit.Symbols {
		if bounds := s.bounds[symbol]; bounds != nil {
			s.try(func() { s.dimension(symbol, bounds) })
		}
	}
	s.try(s.layOutCommon)
	s.block(initials)
	for ; len(body) > 0; body = body[1:] {
		if d, ok := body[0].(*syntax.Assign); ok && s.isStatementFunction(d) {
			s.try(func() { s.statementFunction(d.To.(*syntax.Name), d.Value) })
		} else if isSpecification(body[0]) {
			s.block(body[:1])
		} else {
			break
		}
	}
	return body
}

func isSpecification(statement syntax.Stmt) bool {
	switch statement.(type) {
	case *syntax.Implicit, *syntax.Declare, *syntax.Data, *syntax.Format:
		return true
	}
	return false
}

func (s *scope) header() {
	if u := s.syntax; u.Keyword == "FUNCTION" {
		result := s.symbol(u.Name, u.Pos)
		if s.unit.Result, s.isData[result] = result, true; u.Type != nil {
			result.Type, s.declared[result] = s.typeFrom(u.Type, nil), true
		}
	}
	for _, name := range s.syntax.Params {
		if s.names[name.Name] != nil || builtins[name.Name] != "" {
			fail(name.Pos, "%s is in use already: give this argument another name", name.Name)
		}
		param := s.symbol(name.Name, name.Pos)
		param.Dummy, s.unit.Params = true, append(s.unit.Params, param)
	}
}

func (s *scope) implicitRule(rule *syntax.Implicit) {
	if rule.Type == nil {
		s.implicit = [26]typed.Type{}
	}
	for _, letter := range rule.Letters {
		s.implicit[letter-'A'] = s.typeFrom(rule.Type, nil)
	}
}

// typeFrom resolves a type, whose size a name's own length overrides.
func (s *scope) typeFrom(t *syntax.Type, length syntax.Expr) typed.Type {
	if length == nil {
		length = t.Size
	}
	if _, assumed := length.(*syntax.Star); assumed && t.Keyword == "CHARACTER" {
		return typed.Type{Kind: typed.Character, Len: typed.Varying}
	}
	size := map[string]int64{"CHARACTER": 1, "DOUBLEPRECISION": 8, "INTEGER": 4, "REAL": 4, "LOGICAL": 4}[t.Keyword]
	if length != nil {
		size = s.integerConstant(length)
	}
	switch {
	case t.Keyword == "CHARACTER" && (size < 1 || size > maxLength):
		fail(t.Pos, "a length must be from 1 to %d, and this is %d", maxLength, size)
	case t.Keyword == "CHARACTER":
		return typed.Type{Kind: typed.Character, Len: int(size)}
	case t.Keyword == "LOGICAL" && size == 4:
		return typed.Type{Kind: typed.Logical}
	case t.Keyword == "LOGICAL":
		fail(t.Pos, "LOGICAL*%d is not supported: use LOGICAL", size)
	case t.Keyword == "INTEGER":
		return typed.Type{Kind: sized(typed.Integer, size, t.Node)}
	}
	return typed.Type{Kind: sized(typed.Real, size, t.Node)}
}

// sized returns Integer or Real with so many bytes.
func sized(kind typed.Kind, bytes int64, at syntax.Expr) typed.Kind {
	if bytes != 4 && bytes != 8 {
		fail(at.Start(), "%v*%d is not supported: the sizes are 4 and 8", kind, bytes)
	}
	return kind + typed.Kind(bytes/8)
}

// declare applies a declaration to one name. It returns the DATA statement that an initial value stands for.
func (s *scope) declare(d *syntax.Declare, entity syntax.Entity) []syntax.Stmt {
	if name := builtins[entity.Name]; name != "" {
		if d.Type != nil && d.Type.Keyword == "INTEGER" && d.Attributes == nil && entity.Bounds == nil &&
			entity.Value == nil {
			return nil
		}
		fail(entity.Pos, "%s is a built-in INTEGER, and read-only: it may not be changed or declared otherwise", name)
	}
	symbol := s.symbol(entity.Name, entity.Pos)
	if d.Type != nil {
		t := s.typeFrom(d.Type, entity.Length)
		if s.declared[symbol] || symbol.Kind != typed.None && symbol.Type != t {
			fail(entity.Pos, "%s is %v already", symbol.Name, symbol.Type)
		}
		symbol.Type, s.declared[symbol] = t, true
	}
	if entity.Bounds != nil {
		if symbol.Class != typed.Variable || symbol.Dims != nil || symbol == s.unit.Result {
			fail(entity.Pos, "%s cannot be given bounds here: it is %s already, or a function's result", symbol.Name,
				describe(symbol))
		}
		// A bound may use a dummy that is declared later, so these stand in until the declarations end.
		s.bounds[symbol], s.isData[symbol] = entity.Bounds, true
		symbol.Dims = slices.Repeat([]typed.Dim{{Low: integer(1), High: integer(1)}}, len(entity.Bounds))
	}
	for _, attribute := range d.Attributes {
		s.giveAttribute(symbol, attribute, d.Block, entity)
	}
	if entity.Value == nil || symbol.Class == typed.Constant {
		return nil
	}
	name := &syntax.Name{Node: entity.Node, Name: entity.Name}
	return []syntax.Stmt{&syntax.Data{
		Node: entity.Node, Targets: []syntax.Expr{name},
		Values: []syntax.Repeated{{Count: &syntax.Star{Node: entity.Node}, Value: entity.Value}},
	}}
}

func (s *scope) giveAttribute(symbol *typed.Symbol, attribute, block string, entity syntax.Entity) {
	switch attribute {
	case "DIMENSION":
		if entity.Bounds == nil {
			fail(entity.Pos, "%s needs bounds, as in %[1]s(10)", symbol.Name)
		}
	case "PARAMETER":
		s.parameter(symbol, entity)
	case "EXTERNAL":
		if symbol.Name != synchronize {
			s.become(symbol, typed.Routine, entity.Pos)
		}
	case "INTRINSIC":
		if _, known := intrinsics[symbol.Name]; !known {
			fail(entity.Pos, "%s is not an intrinsic function", symbol.Name)
		}
		s.become(symbol, typed.Intrinsic, entity.Pos)
	case "COMMON":
		if symbol.Class != typed.Variable || symbol.Dummy || symbol.Common != nil || symbol == s.unit.Result {
			fail(entity.Pos, "%s cannot be put in COMMON: only a local variable can, and only once", symbol.Name)
		}
		if s.commons[block] == nil {
			s.commons[block] = &typed.Common{Name: block}
		}
		symbol.Common, s.isData[symbol], s.common = s.commons[block], true, append(s.common, symbol)
	}
}

func (s *scope) parameter(symbol *typed.Symbol, entity syntax.Entity) {
	if entity.Value == nil {
		fail(entity.Pos, "the PARAMETER %s needs a value", symbol.Name)
	}
	t := s.typeOf(symbol, entity.Pos)
	value := s.constant(entity.Value)
	if text, set := s.settings[symbol.Name]; set {
		value = setting(symbol, text)
	}
	s.constants[symbol.Name] = true
	if t.Len == typed.Varying {
		t.Len = value.Len
	}
	value = s.constantAs(t, value)
	s.become(symbol, typed.Constant, entity.Pos)
	symbol.Type, symbol.Value = t, value
}

func (s *scope) dimension(symbol *typed.Symbol, bounds []syntax.Expr) {
	if len(bounds) == 0 || len(bounds) > maxRank {
		fail(symbol.Pos, "an array has from 1 to %d dimensions, and %s has %d", maxRank, symbol.Name, len(bounds))
	}
	s.barred = "a bound"
	dims, count := make([]typed.Dim, len(bounds)), 1.0
	for i, high := range bounds {
		dims[i].Low = integer(1)
		if r, ok := high.(*syntax.Range); ok {
			if r.Low == nil || r.High == nil || r.Step != nil {
				fail(r.Pos, "a dimension is written as N, L:N or *")
			}
			dims[i].Low, high = s.bound(symbol, r.Low), r.High
		}
		if _, assumed := high.(*syntax.Star); !assumed {
			dims[i].High = s.bound(symbol, high)
		} else if !symbol.Dummy || i < len(bounds)-1 {
			fail(high.Start(), "only the last dimension of a dummy argument may be *")
		}
		if !symbol.Dummy {
			count *= float64(max(1, dims[i].Extent()))
		}
	}
	if count > maxElements {
		fail(symbol.Pos, "%s has %.0f elements, and the limit is %d", symbol.Name, count, maxElements)
	}
	symbol.Dims = dims
}

func (s *scope) bound(array *typed.Symbol, e syntax.Expr) typed.Expr {
	bound := s.scalarInteger(e, "a bound")
	typed.Walk(bound, func(part typed.Expr) {
		ref, isRef := part.(*typed.Ref)
		switch c, isConstant := part.(*typed.Const); {
		case isConstant && (c.Int > maxElements || c.Int < -maxElements):
			fail(e.Start(), "a bound may be at most %d", maxElements)
		case !isConstant && !array.Dummy:
			fail(e.Start(), "the bounds of %s must be constants, since it is no dummy argument: use a PARAMETER",
				array.Name)
		case isRef && (ref.Symbol.Dims != nil || !ref.Symbol.Dummy && ref.Symbol.Common == nil &&
			ref.Symbol.Class != typed.Builtin):
			fail(ref.Pos, "a bound may use only constants, and scalar dummies or COMMON variables, but not %s",
				ref.Symbol.Name)
		}
		if _, isCall := part.(*typed.Call); isCall {
			fail(e.Start(), "a bound may not call a function of the program's")
		}
	})
	return bound
}

// layOutCommon aligns each variable to its own size, as gfortran does.
func (s *scope) layOutCommon() {
	used := map[*typed.Common]int{}
	for _, symbol := range s.common {
		size := s.typeOf(symbol, symbol.Pos).Kind.Bytes()
		symbol.Offset = (used[symbol.Common] + size - 1) / size * size
		used[symbol.Common] = symbol.Offset + symbol.Count()*symbol.Bytes()
		s.reserve(symbol, used[symbol.Common]-symbol.Common.Bytes)
		symbol.Common.Bytes = max(symbol.Common.Bytes, used[symbol.Common])
	}
}

func (s *scope) reserve(symbol *typed.Symbol, bytes int) {
	if bytes > ir.MaxBytes-s.staticBytes {
		fail(symbol.Pos, "with %s the variables need more than %d GiB on each rank, which is the limit", symbol.Name,
			ir.MaxBytes>>30)
	}
	s.staticBytes += max(bytes, 0)
}

// settleVariable ends the check of a variable, which no statement may have used.
func (s *scope) settleVariable(symbol *typed.Symbol) {
	t := s.typeOf(symbol, symbol.Pos)
	switch {
	case s.syntax.Keyword == "SUBROUTINE" && symbol.Name == s.unit.Name:
		fail(symbol.Pos, "%s is the name of this SUBROUTINE, which has no value: give the variable another",
			symbol.Name)
	case symbol.Dummy:
	case t.Len == typed.Varying:
		fail(symbol.Pos, "%s needs a length: only a dummy argument or a PARAMETER may be CHARACTER*(*)", symbol.Name)
	case symbol.Common == nil:
		s.reserve(symbol, symbol.Count()*t.Bytes())
	}
}
