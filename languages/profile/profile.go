// Package profile shows where a source program's time went: by source line, and by processor over time.
package profile

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// A Profile is the account of one run. Each rank makes a Part of it.
type Profile struct {
	// Name and Text are the source file's.
	Name, Text string
	// Time is the length of the run, and Unit names its unit and that of the Loads.
	Time float64
	Unit string

	operations []int64
	routines   map[int]string
	loads      []processorLoad
}

type processorLoad struct {
	processor int
	Load
}

// A Part is what one rank adds to a profile. It travels as JSON.
type Part struct {
	// Operations has those charged to each source line, by its number.
	Operations []int64 `json:",omitempty"`
	// Routines names the routine of each line. One rank's is enough.
	Routines map[int]string `json:",omitempty"`
	// Load is nil if the rank was never used, or keeps no account of its time.
	Load *Load `json:",omitempty"`
}

// Add takes in a rank's part.
func (p *Profile) Add(rank int, part Part) {
	for line, operations := range part.Operations {
		if line == len(p.operations) {
			p.operations = append(p.operations, 0)
		}
		p.operations[line] += operations
	}
	if part.Routines != nil {
		p.routines = part.Routines
	}
	if part.Load != nil {
		p.loads = append(p.loads, processorLoad{rank, *part.Load})
	}
}

// A Line is a source line that was charged for.
type Line struct {
	Number        int
	Routine, Text string
	Operations    int64
	// Share is the line's fraction of all operations.
	Share float64
}

// Lines returns the lines that were charged for, the dearest first.
func (p *Profile) Lines() (lines []Line) {
	texts := strings.Split(p.Text, "\n")
	var total int64
	for number, operations := range p.operations {
		if operations > 0 && number >= 1 && number <= len(texts) {
			text := strings.Join(strings.Fields(texts[number-1]), " ")
			lines = append(lines, Line{Number: number, Routine: p.routines[number], Text: text, Operations: operations})
			total += operations
		}
	}
	for i := range lines {
		lines[i].Share = float64(lines[i].Operations) / float64(total)
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(b.Operations, a.Operations) })
	return lines
}

// Format returns the format that a file's name asks for: "txt", "svg", "pdf", "png", or else "pprof".
func Format(path string) string {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".txt", ".svg", ".pdf", ".png":
		return extension[1:]
	}
	return "pprof"
}

// Write writes the whole profile in one of the formats that Format returns.
func (p *Profile) Write(w io.Writer, format string) error {
	switch format {
	case "txt":
		return p.WriteText(w, false)
	case "pprof":
		return p.WritePprof(w)
	}
	return p.WriteFigure(w, format)
}
