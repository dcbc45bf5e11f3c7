// Package formats reads and writes machine files, and reads other tools' output: bspbench, mpibench, OSU, IMB,
// NetPIPE, HPC Challenge, HPL, Extra-P's input and tables of timings. It recognises each by its content.
package formats

import (
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gongbench/gong/models"
)

// MaxBytes is the size of the largest machine file, benchmark output or table of timings that is read.
const MaxBytes = 16 << 20

// Measurements is what a file says about a machine.
type Measurements struct {
	// Format names the kind of file, such as "OSU".
	Format string
	// Machines has one entry for each usable run, and Refused the others.
	Machines []models.Machine
	Refused  []Refusal
	// Tables has the times by message size, of a link or of collectives.
	Tables []Table
	// Warnings names the rows that were left out, and those that the link misses.
	Warnings []string
}

// A Refusal says why the run at P ranks cannot be used.
type Refusal struct {
	P      int
	Reason string
}

// Read reads a machine file, or the output of bspbench, mpibench, OSU, IMB, NetPIPE or HPC Challenge.
func Read(r io.Reader) (*Measurements, error) {
	text, err := readText(r)
	if err != nil {
		return nil, err
	}
	if isJSON(text) {
		file, err := parseMachineFile(text)
		return &Measurements{Format: "gong probe", Machines: file.Machines}, err
	}
	lines := unlabelledLines(text)
	parsers := []func([]string) (*Measurements, error){parseBSPBench, parseOSU, parseIMB, parseHPCC, parseNetPIPE}
	for _, parse := range parsers {
		if found, err := parse(lines); found != nil || err != nil {
			return found, err
		}
	}
	return nil, unknownFormat(text)
}

// launcherLabel matches what srun --label, mpirun --tag-output and mpiexec -prepend-rank put before a line.
var launcherLabel = regexp.MustCompile(`^\s*(\d+: |\[[\d,]+\](<stdout>:)?)`)

func unlabelledLines(text string) []string {
	lines := splitLines(text)
	for i, line := range lines {
		lines[i] = launcherLabel.ReplaceAllString(line, "")
	}
	return lines
}

func isJSON(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "{") }
func isGOAL(text string) bool {
	return strings.Contains(text, "num_ranks")
}

func unknownFormat(text string) error {
	if isGOAL(text) {
		return models.InputErrorf("this is a GOAL schedule, not a machine: give it to --goal")
	}
	if _, err := parseSeries(text, Columns{}); err == nil {
		return models.InputErrorf("this is a table of timings, not a machine: give it to --fit")
	}
	return models.InputErrorf("the format is unknown: expected a file saved by gong probe, " +
		"or the output of bspbench, mpibench, osu_latency (with its title line), IMB PingPong, NetPIPE or hpcc")
}

func readText(r io.Reader) (string, error) {
	limited := &io.LimitedReader{R: r, N: MaxBytes + 1}
	data, err := io.ReadAll(transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	switch {
	case err != nil:
		return "", models.InputErrorf("%w", err)
	case limited.N == 0:
		return "", models.InputErrorf("the file is larger than the limit of %d MiB", MaxBytes>>20)
	case strings.TrimSpace(string(data)) == "":
		return "", models.InputErrorf("the file is empty")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(data)), nil
}

// splitLines ends with an empty line if the text ends its last one, so a last line with text may have been cut short.
func splitLines(text string) []string { return strings.Split(text, "\n") }
