package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gongbench/gong/languages/internal/source"
)

// A Form is a way to lay statements out on lines.
type Form string

// The forms. With Auto the file's text decides.
const (
	Auto  Form = "auto"
	Fixed Form = "fixed"
	Free  Form = "free"
)

const (
	labelColumns = 5
	lastColumn   = 72
	// maxStatement is the most characters in one statement, apart from blanks.
	maxStatement = 1 << 16
)

// A statement is the text of one statement: in upper case and without blanks, except within strings.
type statement struct {
	label    int
	labelPos source.Pos
	text     []byte
	// marks has an entry for each byte of the text.
	marks []mark
	// cut says that fixed form ignored text past the last column of one of its lines.
	cut bool
}

type mark struct {
	source.Pos
	// separate says that blanks came before, which in free form end a name or a number.
	separate bool
}

// detectForm returns Free if a line has more than a label in the columns that fixed form keeps for one.
func detectForm(lines []string) Form {
	for _, line := range lines {
		if isFixedComment(line) {
			continue
		}
		field, _, _ := strings.Cut(line[:min(len(line), labelColumns)], "\t")
		if field, _, _ = strings.Cut(field, "!"); strings.Trim(field, "0123456789 \f") != "" {
			return Free
		}
	}
	return Fixed
}

func isFixedComment(line string) bool {
	first := strings.IndexFunc(line, func(r rune) bool { return !unicode.IsSpace(r) })
	return first < 0 || first >= lastColumn || strings.IndexByte("Cc*", line[0]) >= 0 ||
		line[first] == '!' && line[:first] != "     "
}

// A splitter gathers lines into statements.
type splitter struct {
	errors     *source.Errors
	form       Form
	statements []*statement
	current    *statement
	// quote opened the string that the next character belongs to, or is 0.
	quote    rune
	quotePos source.Pos
	blank    bool
}

func split(lines []string, form Form, errors *source.Errors) []*statement {
	s := &splitter{errors: errors, form: form, current: new(statement)}
	continued := false
	for i, line := range lines {
		if form == Free {
			continued = s.freeLine(i+1, []rune(line), continued)
		} else if !isFixedComment(line) {
			s.fixedLine(i+1, []rune(line))
		}
	}
	s.finish()
	return s.statements
}

func (s *splitter) fixedLine(number int, line []rune) {
	label, start, continues := fixedFields(line)
	if continues && len(s.current.text) == 0 {
		s.errors.Add(source.Pos{Line: number, Column: start},
			"column 6 marks a continuation, but no statement comes before: start in column 7, or use --form free")
	}
	if !continues {
		s.finish()
	}
	for i, r := range label {
		pos := source.Pos{Line: number, Column: i + 1}
		switch {
		case unicode.IsSpace(r):
		case r < '0' || r > '9' || continues:
			s.errors.Add(pos,
				"in fixed form, columns 1 to 5 hold only a label, and that only on a statement's first line")
		default:
			s.addToLabel(r, pos)
		}
	}
	end := start + lastColumn - labelColumns - 1
	for i := start; i < end && (i < len(line) || s.quote != 0); i++ {
		r := ' ' // a string that goes on to the next line includes the columns left over
		if i < len(line) {
			r = line[i]
		}
		if !s.add(r, source.Pos{Line: number, Column: i + 1}) {
			return
		}
	}
	if len(line) > end && !unicode.IsSpace(line[end]) {
		s.current.cut = true
	}
}

// fixedFields returns a line's label field, the index at which its text starts, and whether that continues a statement.
func fixedFields(line []rune) (label []rune, start int, continues bool) {
	for i, r := range line[:min(len(line), labelColumns+1)] {
		if r == '\t' {
			if i+1 < len(line) && line[i+1] >= '1' && line[i+1] <= '9' {
				return line[:i], i + 2, true
			}
			return line[:i], i + 1, false
		}
		if r == '!' && i < labelColumns {
			return line[:i], len(line), false
		}
	}
	if len(line) <= labelColumns {
		return line, len(line), false
	}
	return line[:labelColumns], labelColumns + 1, line[labelColumns] != ' ' && line[labelColumns] != '0'
}

// freeLine reports whether the statement goes on.
func (s *splitter) freeLine(number int, line []rune, continued bool) bool {
	first := nextText(line, 0)
	if first == len(line) || line[first] == '!' {
		return continued
	}
	if continued && line[first] == '&' {
		first++
	} else {
		s.blank = true
	}
	for i := first; i < len(line); i++ {
		r, pos := line[i], source.Pos{Line: number, Column: i + 1}
		if r == '&' {
			if next := nextText(line, i+1); next == len(line) || line[next] == '!' && s.quote == 0 {
				return true
			}
		}
		if r >= '0' && r <= '9' && len(s.current.text) == 0 {
			s.addToLabel(r, pos)
		} else if !s.add(r, pos) {
			break
		}
	}
	s.finish()
	return false
}

func nextText(line []rune, from int) int {
	for from < len(line) && unicode.IsSpace(line[from]) {
		from++
	}
	return from
}

func (s *splitter) addToLabel(digit rune, pos source.Pos) {
	if s.current.labelPos.Line == 0 {
		s.current.labelPos = pos
	}
	s.current.label = min(10*s.current.label+int(digit-'0'), maxLabel+1)
}

// add takes one character, and returns false if it starts a comment.
func (s *splitter) add(r rune, pos source.Pos) bool {
	switch {
	case s.quote != 0:
		if r == s.quote {
			s.quote = 0
		}
	case r == '!':
		return false
	case r == ';':
		s.finish()
		return true
	case unicode.IsSpace(r):
		s.blank = true
		return true
	case r == '\'' || r == '"':
		s.quote, s.quotePos = r, pos
	case r >= 'a' && r <= 'z':
		r = unicode.ToUpper(r)
	}
	c := s.current
	for c.text = utf8.AppendRune(c.text, r); len(c.marks) < len(c.text); {
		c.marks = append(c.marks, mark{pos, s.blank && s.form == Free})
	}
	s.blank = false
	return true
}

func (s *splitter) finish() {
	c := s.current
	switch {
	case s.quote != 0:
		s.errors.Add(s.quotePos, "this string has no closing %c%s", s.quote, c.hint())
	case c.labelPos.Line != 0 && (c.label == 0 || c.label > maxLabel):
		s.errors.Add(c.labelPos, "a label is a number from 1 to %d", maxLabel)
	case len(c.text) > maxStatement:
		s.errors.Add(c.marks[0].Pos, "this statement is longer than the limit of %d characters", maxStatement)
	case len(c.text) > 0:
		s.statements = append(s.statements, c)
	case c.label != 0:
		s.errors.Add(c.labelPos, "the label %d has no statement", c.label)
	}
	s.current, s.quote = new(statement), 0
}

// hint names a likely cause of a syntax error in the statement.
func (s *statement) hint() string {
	if s.cut {
		return " (fixed form ignores everything past column 72)"
	}
	return ""
}
