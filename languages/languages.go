// Package languages says what a compiled source program is, whatever its language. Each front end has a folder below.
package languages

import (
	"io"

	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
)

// Step is the step to which a source program's operations are charged.
const Step = "interpret"

// A Source is a program's file as the user saved it. It travels to the workers, each of which compiles it.
type Source struct {
	Name  string
	Bytes []byte
	// Set replaces the values of the named constants.
	Set map[string]string
}

// Read reads a source file.
func Read(name string) (Source, error) {
	file, err := source.Read(name)
	if err != nil {
		return Source{}, err
	}
	return Source{Name: name, Bytes: []byte(file.Text)}, nil
}

// Located makes the error of a failed run begin with the "FILE:LINE:" that it holds, if it holds one.
func (s Source) Located(err error) error { return (&source.File{Name: s.Name}).Located(err) }

// A Console is a rank's standard input and output. Only rank 0 reads, and each Write is a piece that must stay whole.
type Console struct {
	In  io.Reader
	Out io.Writer
	// Err, if set, takes warnings.
	Err io.Writer
	// FalseClock makes the program's clocks wrong on purpose, which shows what in its output is a time.
	FalseClock bool
	// Done, if set, may be called when the rank has done its part, so that its tidying up is not timed.
	Done func()
}

// A Subject is a compiled program, as a benchmark sees it.
type Subject struct {
	// Runner names the runner on which the program runs.
	Runner string
	// Topology and Processors are the machine that the program declares, if it declares one.
	Topology   models.Topology
	Processors int
	// Integers has the values of the integer constants that Source.Set can replace, by their names in lower case.
	Integers map[string]int64
	// ReadsClock says that the output may hold times.
	ReadsClock bool
	// Prepare is called on every rank, and gives the program fresh memory. The function that it returns runs it once.
	Prepare func(transport.Endpoint, Console) (run func())
}
