// Package source holds a program's text, positions in it, and the errors that point at them.
package source

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gongbench/gong/internal/usage"
)

// MaxBytes is the longest source file.
const MaxBytes = 4 << 20

// A Pos is a place in a file. Both numbers start at 1, and a column counts characters, of which a tab is one.
type Pos struct{ Line, Column int }

// A File is a program's text: UTF-8 without a byte order mark, with lines that end in "\n".
type File struct {
	Name string
	Text string
}

// New decodes the bytes of a file.
func New(name string, data []byte) (*File, error) {
	if len(data) > MaxBytes {
		return nil, usage.Errorf("%s is larger than %d MiB, the limit for a source program", name, MaxBytes>>20)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return nil, usage.Errorf("%s is not a text file", name)
	}
	return &File{Name: name, Text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))}, nil
}

// Read reads and decodes a file.
func Read(name string) (*File, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, usage.Errorf("%w", err)
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, usage.Errorf("%w", err)
	}
	return New(name, data)
}

// Lines returns the lines without their ends. Line n is at index n-1.
func (f *File) Lines() []string { return strings.Split(strings.TrimSuffix(f.Text, "\n"), "\n") }

// At returns "FILE:LINE", with which a run-time error begins.
func (f *File) At(line int) string { return fmt.Sprintf("%s:%d", f.Name, line) }
