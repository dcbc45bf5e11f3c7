package goal

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gongbench/gong/internal/usage"
)

const maxLineBytes = 1 << 20

// A scanner splits a stream into words and the marks ':', '{' and '}'. After an error or the end, word is empty.
type scanner struct {
	lines *bufio.Scanner
	// word is valid until the next call of next, and is on line.
	word, rest []byte
	line, read int64
	inComment  bool
	err        error
}

func newScanner(r io.Reader) *scanner {
	s := &scanner{lines: bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))}
	s.lines.Buffer(make([]byte, 1<<16), maxLineBytes)
	s.next()
	return s
}

// fail keeps the first error, and ends the scan.
func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = usage.Errorf("line %d: %s", max(1, s.line), fmt.Sprintf(format, args...))
	}
	s.word = nil
}

// The classes of byte.
const (
	letter = iota
	space
	mark
	slash
)

var classes = [256]uint8{' ': space, '\t': space, '\r': space, '\f': space, ':': mark, '{': mark, '}': mark, '/': slash}

func (s *scanner) next() {
	for s.word = nil; s.err == nil; {
		rest := s.rest
		for len(rest) > 0 && classes[rest[0]] == space {
			rest = rest[1:]
		}
		switch {
		case len(rest) == 0 || !s.inComment && bytes.HasPrefix(rest, []byte("//")):
			if !s.nextLine() {
				return
			}
		case s.inComment:
			var closed bool
			_, s.rest, closed = bytes.Cut(rest, []byte("*/"))
			s.inComment = !closed
		case bytes.HasPrefix(rest, []byte("/*")):
			s.rest, s.inComment = rest[2:], true
		default:
			end := 1
			for classes[rest[0]] == letter && end < len(rest) && classes[rest[end]] == letter {
				end++
			}
			s.word, s.rest = rest[:end], rest[end:]
			return
		}
	}
}

func (s *scanner) nextLine() bool {
	if !s.lines.Scan() {
		s.rest = nil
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
	s.rest = s.lines.Bytes()
	s.line++
	if s.read += int64(len(s.rest)) + 1; s.read >= MaxFileBytes {
		s.fail("the file is over the limit of %d GiB", MaxFileBytes>>30)
	}
	return true
}

// is reports whether a word is the keyword, in any letter case.
func is(word []byte, keyword string) bool {
	return len(word) == len(keyword) && (string(word) == keyword || bytes.EqualFold(word, []byte(keyword)))
}

// accept skips the keyword if it comes next.
func (s *scanner) accept(keyword string) bool {
	found := is(s.word, keyword)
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
	if len(s.word) == 0 {
		s.fail("expected %s, but the file ends", what)
	} else {
		s.fail("expected %s, but found %.40q", what, s.word)
	}
}
