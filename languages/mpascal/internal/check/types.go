package check

import (
	"fmt"
	"strings"
)

// A Kind is a sort of type.
type Kind uint8

// The kinds. An expression with a mistake is Invalid, which fits everywhere, so that one mistake gives one message.
const (
	Invalid Kind = iota
	Integer
	Real
	Boolean
	Char
	// Text is a literal that is not one character long.
	Text
	Pointer
	Array
	Record
	Channel
	Spinlock
)

// WordBytes is the size of every simple value.
const WordBytes = 8

// MaxBytes is the most memory in one type, and in the variables of one routine or of the program.
const MaxBytes = 1 << 30

// A Type is a type, with its layout. A channel or a spinlock takes a word, although it keeps nothing there.
type Type struct {
	Kind  Kind
	Bytes int
	// HasData, HasChannels and HasLocks say what is among its parts.
	HasData, HasChannels, HasLocks bool
	// Element is an array's element, a channel's item or a pointer's target. NIL has none.
	Element *Type
	// Index, Low and High are an array's.
	Index     *Type
	Low, High int64
	Fields    []*Field

	name string
}

// A Field is a part of a record.
type Field struct {
	Name   string
	Type   *Type
	Offset int
}

func simple(kind Kind, name string) *Type {
	return &Type{Kind: kind, Bytes: WordBytes, HasData: kind != Spinlock, HasLocks: kind == Spinlock, name: name}
}

var (
	invalid     = simple(Invalid, "a mistake")
	integerType = simple(Integer, "INTEGER")
	realType    = simple(Real, "REAL")
	booleanType = simple(Boolean, "BOOLEAN")
	charType    = simple(Char, "CHAR")
	textType    = simple(Text, "a text")
	nilType     = simple(Pointer, "NIL")
	lockType    = simple(Spinlock, "SPINLOCK")
)

// Synchronises reports whether there is a channel or a spinlock among the type's parts.
func (t *Type) Synchronises() bool { return t.HasChannels || t.HasLocks }

// IsStructured reports whether the type is an array or a record.
func (t *Type) IsStructured() bool { return t.Kind == Array || t.Kind == Record }

// Item returns the type of the value that a variable of this type gives and takes.
func (t *Type) Item() *Type {
	if t.Kind == Channel {
		return t.Element
	}
	return t
}

func (t *Type) isOrdinal() bool { return t.Kind == Integer || t.Kind == Boolean || t.Kind == Char }
func (t *Type) isNumber() bool  { return t.Kind == Integer || t.Kind == Real }

func (t *Type) field(key string) *Field {
	for _, f := range t.Fields {
		if strings.EqualFold(f.Name, key) {
			return f
		}
	}
	return nil
}

func (t *Type) String() string {
	switch {
	case t.name != "":
		return t.name
	case t.Kind == Array:
		return fmt.Sprintf("ARRAY [%s..%s] OF %v", t.Index.show(t.Low), t.Index.show(t.High), t.Element)
	case t.Kind == Channel:
		return fmt.Sprintf("CHANNEL OF %v", t.Element)
	}
	return "a RECORD"
}

// show writes an ordinal value as the source would.
func (t *Type) show(value int64) string {
	switch t.Kind {
	case Char:
		return fmt.Sprintf("%q", rune(value))
	case Boolean:
		return strings.ToUpper(fmt.Sprint(value != 0))
	}
	return fmt.Sprint(value)
}

// Path returns the subscripts and fields that lead to the word at an offset, as in "[2, 3].lock".
func (t *Type) Path(offset int) (path string) {
	for t.IsStructured() {
		if t.Kind == Array {
			path += "[" + t.Index.show(t.Low+int64(offset/t.Element.Bytes)) + "]"
			t, offset = t.Element, offset%t.Element.Bytes
			continue
		}
		holder := &Field{Type: invalid}
		for _, f := range t.Fields {
			if f.Offset <= offset {
				holder = f
			}
		}
		t, offset, path = holder.Type, offset-holder.Offset, path+"."+holder.Name
	}
	return strings.ReplaceAll(path, "][", ", ")
}

// same compares records by their declaration, and the other types by their structure.
func same(a, b *Type) bool {
	// Only pointers lead to cycles, as in "TYPE p = ^p".
	const longestChain = 10_000
	for range longestChain {
		switch {
		case a == b || a.Kind == Invalid || b.Kind == Invalid:
			return true
		case a.Kind != b.Kind || a.Element == nil || b.Element == nil:
			return false
		case a.Index != b.Index || a.Low != b.Low || a.High != b.High:
			return false
		}
		a, b = a.Element, b.Element
	}
	return true
}

func assignable(to, from *Type) bool {
	return same(to, from) || to.Kind == Real && from.Kind == Integer || to.Kind == Pointer && from == nilType
}
