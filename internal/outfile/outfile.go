// Package outfile saves the files that a flag names: tables, figures, traces, profiles and machines.
// It replaces any of those, but never a run's results.
package outfile

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gongbench/gong/internal/usage"
)

// Check refuses as bad input, before anything is measured, paths that Write could not all write.
// It skips empty ones, makes the others' folders, and leaves every file as it is.
func Check(paths ...string) error {
	seen := map[string]bool{}
	for _, path := range paths {
		if path == "" {
			continue
		}
		if seen[filepath.Clean(path)] {
			return usage.Errorf("%s is named for two outputs: give each a file of its own", path)
		}
		seen[filepath.Clean(path)] = true
		if err := check(path); err != nil {
			return usage.Errorf("cannot write %s: %w", path, err)
		}
	}
	return nil
}

func check(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.Mode()&os.ModeNamedPipe != 0:
		return nil // a trial would end its reader
	case info.Mode().IsRegular() && holdsResults(path):
		return usage.Errorf("it holds a run's results, and is never overwritten: choose another name")
	}
	_, absent := os.Lstat(path)
	_ = os.MkdirAll(filepath.Dir(path), 0o777) // if this fails, so does the next line
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if err = file.Close(); err == nil && absent != nil {
		err = os.Remove(path)
	}
	return err
}

// holdsResults recognises a result file of any version, even one that is cut short.
func holdsResults(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // It was only read.
	const enough = 1 << 10
	decoder := json.NewDecoder(transform.NewReader(io.LimitReader(file, enough), unicode.BOMOverride(transform.Nop)))
	opening, _ := decoder.Token()
	key, _ := decoder.Token()
	return opening == json.Delim('{') && key == "header"
}

// Write saves what write produces, unless the path is empty. If write fails, the file stays as it was.
func Write(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return WriteBytes(path, content.Bytes())
}

// WriteBytes saves the content, unless the path is empty.
func WriteBytes(path string, content []byte) error {
	if err := Check(path); path == "" || err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}
