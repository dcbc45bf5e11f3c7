package syntax

// A Kind says which construct an Expr is, and so what its Args are.
type Kind uint8

// The constructs.
const (
	Number   Kind = iota // Text
	Boolean              // Text
	Variable             // Text
	Operator             // Text applied to one or two Args
	If                   // the condition and one or two branches
	Call                 // Text(Args), annotated if Parallel
	Placed               // Args[0] @ Args[1], as an argument of an annotated call
	Index                // Text[Args]
	Let                  // Let Text = Args[0] in Args[1]
	Function             // Let Text(Params) = Args[0] in Args[1]
	Family               // Let Text[Params < Bounds] for Readers = Args[0] in Args[1]
)

// An Expr is a node of the tree.
type Expr struct {
	Kind Kind
	// Pos is the place of its name or operator, and Start that of its first token, which may be a bracket.
	Pos, Start Pos
	// Text is a name as typed, or a literal or an operator in lower case.
	Text          string
	Args          []*Expr
	Params        []Param
	Bounds        []*Expr
	Readers       *Expr
	Rec, Parallel bool
	height        int
}

// A Param is a function's parameter or a family's index.
type Param struct {
	Name string
	Pos  Pos
}
