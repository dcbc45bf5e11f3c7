package goal

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gongbench/gong/models"
)

const maxLineBytes = 1 << 20

// A scanner splits a stream into words and the marks ':', '{' and '}'. After an error or the end, word is empty.
type scanner struct {
	lines *bufio.Scanner
	// text is some whole lines, and the word is from start to end in it.
	text       []byte
	start, end int
	line, read int64
	inComment  bool
	err        error
}

func newScanner(r io.Reader) *scanner {
	s := &scanner{lines: bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))}
	s.lines.Buffer(make([]byte, 1<<16), maxLineBytes)
	s.lines.Split(wholeLines)
	s.next()
	return s
}

// wholeLines splits off as many lines as have been read.
func wholeLines(data []byte, atEOF bool) (advance int, lines []byte, err error) {
	if advance = bytes.LastIndexByte(data, '\n') + 1; atEOF {
		advance = len(data)
	}
	if advance == 0 {
		return 0, nil, nil
	}
	return advance, data[:advance], nil
}

// fail keeps the first error, and ends the scan.
func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = models.InputErrorf("line %d: %s", max(1, s.line), fmt.Sprintf(format, args...))
	}
	s.start = s.end
}

// The classes of byte.
const (
	letter = iota
	space
	mark
	slash
	newline
)

var classes = [256]uint8{
	' ': space, '\t': space, '\r': space, '\f': space, ':': mark, '{': mark, '}': mark, '/': slash, '\n': newline,
}

func (s *scanner) next() {
	for s.err == nil {
		text, at := s.text, s.end
		for at < len(text) && classes[text[at]] == space {
			at++
		}
		if at < len(text) && !s.inComment && text[at] != '\n' && (text[at] != '/' || !startsComment(text[at:])) {
			end := at + 1
			if classes[text[at]] == letter {
				for end < len(text) && classes[text[end]] == letter {
					end++
				}
			}
			s.start, s.end = at, end
			return
		}
		if !s.skipFrom(at) {
			break
		}
	}
	s.start = s.end
}

func startsComment(text []byte) bool { return len(text) > 1 && (text[1] == '/' || text[1] == '*') }

// skipFrom passes over a comment or the end of the line, and reports whether there is more to read.
func (s *scanner) skipFrom(at int) bool {
	rest, _, ended := bytes.Cut(s.text[at:], []byte("\n"))
	if s.inComment {
		if before, _, closed := bytes.Cut(rest, []byte("*/")); closed {
			s.end, s.inComment = at+len(before)+2, false
			return true
		}
	} else if bytes.HasPrefix(rest, []byte("/*")) {
		s.end, s.inComment = at+2, true
		return true
	}
	if s.end = at + len(rest) + 1; !ended || s.end == len(s.text) {
		return s.nextLines()
	}
	s.line++
	return true
}

// word is valid until the next call of next.
func (s *scanner) word() []byte { return s.text[s.start:s.end] }

func (s *scanner) nextLines() bool {
	s.text, s.end = nil, 0
	if !s.lines.Scan() {
		switch err := s.lines.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			s.line++
			s.fail("the line is longer than %d bytes: put each statement on a line of its own", maxLineBytes)
		case err != nil:
			s.err = err
		case s.inComment:
			s.fail("the file ends inside a /* comment")
		}
		return false
	}
	s.text = s.lines.Bytes()
	s.line++
	if s.read += int64(len(s.text)); s.read >= maxFileBytes {
		s.fail("the file is over the limit of %d GiB", maxFileBytes>>30)
	}
	return true
}

// is reports whether a word is the keyword, in any letter case.
func is(word []byte, keyword string) bool {
	if len(word) != len(keyword) {
		return false
	}
	for i, c := range word {
		if c != keyword[i] && (c < 'A' || c > 'Z' || c-'A'+'a' != keyword[i]) {
			return false
		}
	}
	return true
}

// accept skips the keyword if it comes next.
func (s *scanner) accept(keyword string) bool {
	// Most words fail on their length, and so much is inlined.
	return s.end-s.start == len(keyword) && s.acceptLetters(keyword)
}

func (s *scanner) acceptLetters(keyword string) bool {
	found := is(s.word(), keyword)
	if found {
		s.next()
	}
	return found
}

func (s *scanner) expect(keyword string) {
	if !s.accept(keyword) {
		s.expected(fmt.Sprintf("%q", keyword))
	}
}

func (s *scanner) expected(what string) {
	if len(s.word()) == 0 {
		s.fail("expected %s, but the file ends", what)
	} else {
		s.fail("expected %s, but found %.40q", what, s.word())
	}
}
