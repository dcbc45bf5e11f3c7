package report

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/table"
)

// WriteGoBench writes each verified cell's samples in Go's benchmark format, which benchstat reads.
func WriteGoBench(w io.Writer, summaries ...results.Summary) error {
	out := bufio.NewWriter(w)
	for _, s := range summaries {
		e := s.Environment
		for _, line := range [][2]string{{"goos", e.OS}, {"goarch", e.Arch}, {"cpu", e.CPU}, {"machine", s.Name}} {
			fmt.Fprintf(out, "%s: %s\n", line[0], table.OneLine(line[1]))
		}
		for _, r := range s.Cells {
			if !r.Verified {
				continue
			}
			name, scale, unit := benchmarkName(r.Cell), 1e9, "ns/op"
			if r.Abstract {
				scale, unit = 1, "units/op"
			}
			for _, sample := range r.Samples {
				fmt.Fprintf(out, "%s 1 %s %s\n", name, strconv.FormatFloat(sample*scale, 'f', 3, 64), unit)
			}
		}
	}
	return out.Flush()
}

// benchmarkName ends with n, since a name that ends in a hyphen and digits would be read as having a GOMAXPROCS.
func benchmarkName(cell results.Cell) string {
	kernel := []rune(namePart(cell.Kernel))
	kernel[0] = unicode.ToUpper(kernel[0])
	if len(kernel) <= 2 { // an abbreviation, as LU is
		kernel = []rune(strings.ToUpper(string(kernel)))
	}
	name := "Benchmark" + string(kernel)
	for _, setting := range append(without(results.Settings(), "kernel", "p", "n"), "p", "n") {
		if value := cell.Value(setting); value != "" && (setting != "seed" || cell.Seed != 1) {
			name += "/" + setting + "=" + namePart(value)
		}
	}
	return name
}

func namePart(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '/' || r == '=' || unicode.IsSpace(r) {
			return '_'
		}
		return r
	}, table.OneLine(text))
}
