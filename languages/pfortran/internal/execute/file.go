package execute

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/models/excerpt"
)

// The units that are connected from the start.
const (
	ErrorUnit  = 0
	InputUnit  = 5
	OutputUnit = 6
)

// maxLine is the most bytes in a line of input.
const maxLine = 1 << 26

// A file is a unit: sequential text, on disk or on the console.
type file struct {
	name string
	// disk is nil for the console.
	disk *os.File
	// reader and writer are nil unless the file is being read, or written. offset counts the bytes before the
	// next line.
	reader *bufio.Reader
	writer io.Writer
	offset int64
	// unended is a line that a WRITE did not end. It is held back, so that the ranks' lines stay whole.
	unended []byte
	// action is READ or WRITE if only that is allowed.
	action  string
	scratch bool
	// lastWrite is the source line that is blamed if buffered output cannot be written.
	lastWrite int
}

func (r *Rank) standardFiles() map[int64]*file {
	input := &file{name: "standard input", action: "READ"}
	if r.ep.Rank() == 0 && r.console.In != nil {
		input.reader = bufio.NewReader(r.console.In)
	}
	return map[int64]*file{
		InputUnit:  input,
		OutputUnit: {name: "standard output", action: "WRITE", writer: r.console.Out},
		ErrorUnit:  {name: "standard error", action: "WRITE", writer: cmp.Or(r.console.Err, io.Discard)},
	}
}

// unit opens the file fort.N for a unit that is not connected, as compilers do.
func (r *Rank) unit(number int64, status string) (*file, error) {
	if r.files[number] == nil {
		if err := r.open(number, map[string]string{"STATUS": status}); err != nil {
			return nil, fmt.Errorf("unit %d is not open: %w", number, err)
		}
	}
	return r.files[number], nil
}

var openChoices = map[string][]string{
	"STATUS": {"UNKNOWN", "OLD", "NEW", "REPLACE", "SCRATCH"}, "ACCESS": {"SEQUENTIAL", "APPEND"},
	"FORM":     {"FORMATTED"},
	"POSITION": {"ASIS", "REWIND", "APPEND"}, "ACTION": {"READWRITE", "READ", "WRITE"},
}

func checkChoices(options map[string]string, choices map[string][]string) error {
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if allowed := choices[name]; allowed != nil && !slices.Contains(allowed, options[name]) {
			return fmt.Errorf("%s is %s, but must be one of %s", name, excerpt.Quote(options[name]),
				strings.Join(allowed, ", "))
		}
	}
	return nil
}

func (r *Rank) open(number int64, options map[string]string) (err error) {
	if number < 0 {
		return fmt.Errorf("a unit's number may not be negative, and this is %d", number)
	}
	if err := cmp.Or(checkChoices(options, openChoices), r.close(number, nil)); err != nil {
		return err
	}
	u := &file{name: cmp.Or(options["FILE"], fmt.Sprintf("fort.%d", number)), scratch: options["STATUS"] == "SCRATCH"}
	if options["ACTION"] != "READWRITE" {
		u.action = options["ACTION"]
	}
	creation := map[string]int{
		"": os.O_CREATE, "UNKNOWN": os.O_CREATE, "NEW": os.O_CREATE | os.O_EXCL, "REPLACE": os.O_CREATE | os.O_TRUNC,
	}[options["STATUS"]]
	if u.scratch {
		u.disk, err = os.CreateTemp("", "pfortran")
	} else if u.action != "READ" {
		u.disk, err = os.OpenFile(u.name, os.O_RDWR|creation, 0o666)
	}
	if u.disk == nil && (err == nil || errors.Is(err, os.ErrPermission) && u.action == "") {
		if u.disk, err = os.Open(u.name); u.action == "" {
			u.action = "READ"
		}
	}
	if err != nil {
		return err
	}
	if r.files[number] = u; options["POSITION"] == "APPEND" || options["ACCESS"] == "APPEND" {
		u.offset, err = u.disk.Seek(0, io.SeekEnd)
	}
	return err
}

func (r *Rank) close(number int64, options map[string]string) error {
	u := r.files[number]
	if err := checkChoices(options, map[string][]string{"STATUS": {"KEEP", "DELETE"}}); u == nil || err != nil {
		return err
	}
	if u.disk == nil {
		return u.endLine()
	}
	delete(r.files, number)
	err := cmp.Or(u.endLine(), u.flush(), u.disk.Close())
	if u.scratch || options["STATUS"] == "DELETE" {
		return cmp.Or(err, os.Remove(u.disk.Name()))
	}
	return err
}

// closeFiles returns the first failure, as an error of the file's last WRITE.
func (r *Rank) closeFiles() (fault *interp.Fault) {
	for _, number := range slices.Sorted(maps.Keys(r.files)) {
		line := r.files[number].lastWrite
		if err := r.close(number, nil); err != nil && fault == nil {
			fault = &interp.Fault{Line: line, Message: err.Error()}
		}
	}
	r.unflushed = nil
	return fault
}

// flushFiles lets other ranks read what this one has written.
func (r *Rank) flushFiles() {
	for _, u := range r.unflushed {
		if err := u.flush(); err != nil {
			interp.Fail(u.lastWrite, "%v", err)
		}
	}
	r.unflushed = r.unflushed[:0]
}

func (u *file) flush() error {
	if buffered, ok := u.writer.(*bufio.Writer); ok && u.disk != nil {
		return buffered.Flush()
	}
	return nil
}

func (u *file) endLine() error {
	if len(u.unended) == 0 {
		return nil
	}
	return u.writeLine(nil, true)
}

func (u *file) rewind() error {
	if u.disk == nil {
		return fmt.Errorf("%s cannot be rewound", u.name)
	}
	err := cmp.Or(u.endLine(), u.flush())
	u.reader, u.writer, u.offset = nil, nil, 0
	return err
}

func (u *file) startWriting() error {
	if u.action == "READ" {
		return fmt.Errorf("%s may only be read", u.name)
	}
	if u.writer != nil {
		return nil
	}
	// What is written becomes the end of the file. A device, such as /dev/null, has no end to move.
	if info, err := u.disk.Stat(); err == nil && info.Mode().IsRegular() {
		if _, err = u.disk.Seek(u.offset, io.SeekStart); err == nil {
			err = u.disk.Truncate(u.offset)
		}
		if err != nil {
			return err
		}
	}
	u.reader, u.writer = nil, bufio.NewWriter(u.disk)
	return nil
}

func (u *file) writeLine(line []byte, ended bool) error {
	if u.unended = append(u.unended, line...); !ended {
		return nil
	}
	whole := append(u.unended, '\n')
	u.unended = whole[:0]
	_, err := u.writer.Write(whole)
	return err
}

// prompt shows an unended line, before the program waits for an answer.
func (u *file) prompt() error {
	if len(u.unended) == 0 || u.disk != nil {
		return nil
	}
	_, err := u.writer.Write(u.unended)
	u.unended = u.unended[:0]
	return err
}

// An endOfInput is the error that END= catches.
type endOfInput struct{ reason string }

func (e endOfInput) Error() string { return "missing input: " + e.reason }

func (u *file) readLine() (string, error) {
	switch {
	case u.action == "WRITE":
		return "", fmt.Errorf("%s may only be written", u.name)
	case u.writer != nil:
		return "", endOfInput{u.name + " has just been written: REWIND it to read it"}
	case u.reader == nil && u.disk == nil:
		return "", endOfInput{"only rank 0 has standard input: let it READ, and pass the values on with @"}
	case u.reader == nil:
		_, _ = u.disk.Seek(u.offset, io.SeekStart) // a pipe cannot seek, and need not
		u.reader = bufio.NewReader(u.disk)
	}
	var line []byte
	err := bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		if part, err = u.reader.ReadSlice('\n'); len(line) > maxLine {
			return "", fmt.Errorf("a line of %s is longer than the limit of %d characters", u.name, maxLine)
		}
		line = append(line, part...)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	if len(line) == 0 {
		return "", endOfInput{u.name + " has ended"}
	}
	u.offset += int64(len(line))
	return strings.TrimPrefix(strings.TrimRight(string(line), "\r\n"), "\ufeff"), nil
}
