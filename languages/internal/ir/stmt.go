package ir

// A Stmt is a statement. Each embeds an At.
type Stmt interface{ Where() At }

// An At gives a statement's source line, for errors and profiles, and the operations that are charged to that line
// each time the statement starts. The front end counts them from the source, so no optimisation changes them.
type At struct{ Line, Cost int }

// Where implements Stmt.
func (at At) Where() At { return at }

// An Assign stores a value of the place's type. The place's subscripts are evaluated first.
type Assign struct {
	At
	To    Place
	Value Expr
}

// A Copy copies bytes between two addresses. They may overlap.
type Copy struct {
	At
	To, From Expr
	Bytes    int
}

// A SetText joins the parts, and stores them cut or padded with blanks. They may overlap the target.
type SetText struct {
	At
	To    Text
	Parts []Text
}

// An Eval evaluates an expression, such as a Call, for its effect. With a nil X it only charges its cost.
type Eval struct {
	At
	X Expr
}

// An If chooses between two lists of statements.
type If struct {
	At
	Cond       Expr
	Then, Else []Stmt
}

// A Switch runs the case that has the integer among its values, or else Default.
type Switch struct {
	At
	Value   Expr
	Cases   []Case
	Default []Stmt
}

// A Case is one branch of a Switch.
type Case struct {
	Values []int64
	Body   []Stmt
}

// A While runs its body for as long as Cond holds, or for ever if Cond is nil. Its cost is charged for each test.
// With TestLast the first test is left out.
type While struct {
	At
	Cond     Expr
	TestLast bool
	Body     []Stmt
}

// A For runs its body max(0, (To − From + Step) / Step) times. The three are evaluated once, and have the type of Var,
// which is Int32 or Int64. A Step of 0 is an error.
type For struct {
	At
	Var            Place
	From, To, Step Expr
	// TurnCost is charged for each turn.
	TurnCost int
	// KeepsLast leaves Var as the last turn had it, and untouched if there is none. Otherwise it ends one step further.
	KeepsLast bool
	Body      []Stmt
}

// A Label is the target of a Goto, and is told from others by its address.
type Label struct{ At }

// A Goto jumps to a label in its own list of statements, or in one that encloses it.
type Goto struct {
	At
	To *Label
}

// A Return leaves the routine.
type Return struct{ At }

// A Fail is a run-time error. If Value is not nil, Message is a format for that integer.
type Fail struct {
	At
	Message string
	Value   Expr
}
