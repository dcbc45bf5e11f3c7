package results

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gongbench/gong/internal/usage"
)

const (
	// Format is the version of the result files that this release writes. It reads all versions up to it.
	Format = 1
	// MaxBytes is the size of the largest result file.
	MaxBytes = 256 << 20
	// maxTime bounds times, so that their ratios and sums stay finite.
	maxTime = 1e30
)

// A Run is the contents of one result file.
type Run struct {
	Path   string
	Header Header
	// Records are those that follow the header, in the order of writing.
	Records []Record
	// Warnings say what could not be read.
	Warnings []string
}

// Stopped returns why the run ended early, if that is the last thing that its file says.
func (r *Run) Stopped() string { return ledgerOf(r).stopped }

// Samples returns the number of samples that the run has taken, and the number that it planned. A killed run cannot
// record that it stopped, but has taken fewer. A cell that failed is planned no further.
func (r *Run) Samples() (taken, planned int) { return ledgerOf(r).samples() }

// Read reads a result file. One that was cut short is read up to its last whole record, with a warning.
func Read(path string) (*Run, error) {
	run := &Run{Path: path}
	if err := scanFile(run, run.add); err != nil {
		return nil, err
	}
	return run, nil
}

func (r *Run) add(record Record) { r.Records = append(r.Records, record) }

// scanFile sets the header and the warnings of the run from its file, and hands each record to use.
func scanFile(run *Run, use func(Record)) error {
	file, err := os.Open(run.Path)
	if err != nil {
		return usage.Errorf("cannot read the results: %w", err)
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return tooLarge(run.Path)
	}
	_, err = scan(run, transform.NewReader(file, unicode.BOMOverride(transform.Nop)), use)
	return err
}

func tooLarge(path string) error {
	return usage.Errorf("%s is larger than a result file can be (%d MiB)", path, MaxBytes>>20)
}

// An input is a result file as it is read. It keeps what follows the last whole record, to locate an error.
type input struct {
	path    string
	from    io.Reader
	pending bytes.Buffer
	// whole is the offset at which the last whole record ends, after so many line breaks.
	whole  int64
	breaks int
	// failure is why no more can be read, other than the file's end.
	failure error
}

func (in *input) Read(p []byte) (int, error) {
	n, err := in.from.Read(p)
	in.pending.Write(p[:n])
	switch {
	case in.whole+int64(in.pending.Len()) > MaxBytes:
		in.failure = tooLarge(in.path)
	case err != nil && !errors.Is(err, io.EOF):
		in.failure = usage.Errorf("cannot read the results: %w", err)
	}
	return n, cmp.Or(in.failure, err)
}

func (in *input) advance(offset int64) {
	in.breaks += bytes.Count(in.pending.Next(int(offset-in.whole)), []byte("\n"))
	in.whole = offset
}

// scan also returns the offset at which the last whole record ends.
func scan(run *Run, from io.Reader, use func(Record)) (whole int64, err error) {
	in := &input{path: run.Path, from: from}
	decoder := json.NewDecoder(in)
	if run.Header, err = parseHeader(run.Path, decoder); err != nil {
		return 0, cmp.Or(in.failure, err)
	}
	for err == nil {
		in.advance(decoder.InputOffset())
		var record Record
		if err = decoder.Decode(&record); err == nil {
			err = record.check(len(run.Header.Plan))
		}
		if err == nil {
			use(record)
		}
	}
	_, _ = io.Copy(io.Discard, in) // The input keeps both the text and the error.
	rest := bytes.TrimLeft(in.pending.Bytes(), " \t\r\n")
	line := 1 + in.breaks + bytes.Count(in.pending.Bytes()[:in.pending.Len()-len(rest)], []byte("\n"))
	switch {
	case in.failure != nil || len(rest) == 0:
	case isCut(err, rest):
		run.Warnings = append(run.Warnings,
			fmt.Sprintf("%s is cut short at line %d: the records before it are used", run.Path, line))
	default:
		return 0, usage.Errorf("%s, line %d: %w", run.Path, line, err)
	}
	return in.whole, in.failure
}

// isCut reports whether rest, which did not decode, is the start of a last record. After a crash it may end in zeros.
func isCut(err error, rest []byte) bool {
	var syntax *json.SyntaxError
	lastLine := !bytes.Contains(bytes.TrimSpace(rest), []byte("\n"))
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.As(err, &syntax) && lastLine
}

func parseHeader(path string, decoder *json.Decoder) (Header, error) {
	var line json.RawMessage
	switch err := decoder.Decode(&line); {
	case errors.Is(err, io.EOF):
		return Header{}, usage.Errorf("%s is empty: it holds no results", path)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return Header{}, usage.Errorf("%s is cut short in its first line: it holds no results", path)
	}
	// The version is read alone, since a newer header may not fit this release's types.
	var first struct{ Header struct{ Format int } }
	if err := json.Unmarshal(line, &first); err != nil || first.Header.Format < 1 {
		return Header{}, usage.Errorf("%s is not a result file: give the .jsonl file that gong bench saved", path)
	}
	if first.Header.Format > Format {
		return Header{}, usage.Errorf("%s has format version %d, and this release of Gong reads up to version %d: "+
			"use a newer one", path, first.Header.Format, Format)
	}
	var record Record
	if err := json.Unmarshal(line, &record); err != nil {
		return Header{}, usage.Errorf("%s, line 1: %w", path, err)
	}
	if record.Header == nil {
		return Header{}, usage.Errorf("%s, line 1: the header is missing", path)
	}
	for i, cell := range record.Header.Plan {
		if cell.Kernel == "" || cell.P < 1 || cell.N < 1 {
			return Header{}, usage.Errorf("%s, line 1: cell %d of the plan lacks its kernel, p or n", path, i)
		}
	}
	return *record.Header, nil
}

// check refuses a record that could not follow the header of a plan with so many cells.
func (r Record) check(cells int) error {
	var indices []int
	var times []*float64
	if r.Check != nil {
		indices = append(indices, r.Check.Cell)
	}
	if r.Sample != nil {
		indices, times = append(indices, r.Sample.Cell), append(times, &r.Sample.Seconds)
	}
	if r.Calibration != nil {
		indices = append(indices, r.Calibration.Cell)
		for _, name := range Predictions() {
			times = append(times, r.Calibration.Predicted.Named(name))
		}
	}
	if r.Failure != nil {
		indices = append(indices, r.Failure.Cell)
	}
	if f := r.Forecast; f != nil {
		indices, times = append(indices, f.Cell), append(times, &f.Seconds)
		if f.Interval != nil {
			times = append(times, &f.Interval[0], &f.Interval[1])
		}
	}
	if r.Header != nil {
		return errors.New("a second run starts here: keep each run in a file of its own, and name them all")
	}
	for _, index := range indices {
		if index < 0 || index >= cells {
			return fmt.Errorf("there is no cell %d in the plan, which has %d", index, cells)
		}
	}
	for _, time := range times {
		if time != nil && (*time < 0 || *time > maxTime) {
			return fmt.Errorf("%g is not a possible time", *time)
		}
	}
	return nil
}
