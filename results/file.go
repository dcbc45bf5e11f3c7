package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gongbench/gong/internal/usage"
)

// A File is a result file that is open for appending. One goroutine at a time may use it.
type File struct {
	run  *Run
	file *os.File
	// size is the length of the whole records.
	size int64
}

// Create makes a result file that starts with the header, and its folder if need be. It never overwrites.
func Create(path string, header Header) (*File, error) {
	header.Format = Format
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, usage.Errorf("cannot make the folder for the results: %w", err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return nil, errExists(path)
	}
	if err != nil {
		return nil, usage.Errorf("cannot create the result file: %w", err)
	}
	f := &File{run: &Run{Path: path, Header: header}, file: file}
	if err = lock(file); err == nil {
		err = f.write([]Record{{Header: &header}})
	}
	if err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	return f, nil
}

// CheckNew refuses, as Create would, a path that exists.
func CheckNew(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return errExists(path)
	}
	return nil
}

func errExists(path string) error {
	return usage.Errorf("%s exists: choose another --out, or finish that run with --resume", path)
}

// Reopen opens an interrupted run's file, less any last record that was cut short. It refuses the file,
// and leaves it as it is, unless it was started with the header's plan on the header's machine.
func Reopen(path string, header Header) (*File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return nil, usage.Errorf("cannot resume: %w", err)
	}
	f := &File{file: file}
	if err := f.recover(path, header); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return f, nil
}

func (f *File) recover(path string, header Header) error {
	if err := lock(f.file); err != nil {
		return err
	}
	run := &Run{Path: path}
	whole, err := scan(run, f.file, run.add)
	if err != nil {
		return err
	}
	if difference := run.Header.differenceFrom(header); difference != "" {
		return usage.Errorf("cannot resume %s: %s", path, difference)
	}
	// The last whole record may have lost only its line break, so that is always written again.
	f.run, f.size = run, whole
	if err := f.file.Truncate(f.size); err != nil {
		return err
	}
	return f.writeBytes([]byte("\n"))
}

// lock keeps two runs from appending to one file. Some network file systems have no locks, which is no error.
func lock(file *os.File) error {
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return usage.Errorf("another run is writing to %s: wait for it to end", file.Name())
	}
	return nil
}

// Run returns what the file holds. It grows with each Append.
func (f *File) Run() *Run { return f.run }

// Append adds the records in one write. After an error the file holds none of them.
func (f *File) Append(records ...Record) error {
	for _, record := range records {
		if err := record.check(len(f.run.Header.Plan)); err != nil {
			return fmt.Errorf("cannot save a record in %s: %w", f.run.Path, err)
		}
	}
	if err := f.write(records); err != nil {
		return err
	}
	f.run.Records = append(f.run.Records, records...)
	return nil
}

func (f *File) write(records []Record) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, record := range records {
		if err := encoder.Encode(record); err != nil {
			return fmt.Errorf("cannot save a record in %s: %w", f.run.Path, err)
		}
	}
	if f.size+int64(lines.Len()) > MaxBytes {
		return fmt.Errorf("%s has reached the limit of %d MiB: split the run into several", f.run.Path, MaxBytes>>20)
	}
	return f.writeBytes(lines.Bytes())
}

func (f *File) writeBytes(lines []byte) error {
	if _, err := f.file.Write(lines); err != nil {
		// Part of a line would spoil the next record. If it cannot be removed, Reopen does that.
		_ = f.file.Truncate(f.size)
		return fmt.Errorf("cannot save the results: %w; what was saved is intact, so make room and use --resume", err)
	}
	f.size += int64(len(lines))
	return nil
}

// Close puts the file on the disk. Some file systems report only now that they are full.
func (f *File) Close() error {
	if err := errors.Join(f.file.Sync(), f.file.Close()); err != nil {
		return fmt.Errorf("cannot save the results: %w", err)
	}
	return nil
}
