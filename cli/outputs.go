package cli

import (
	"os"
	"path/filepath"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/results"
)

// checkOutputs refuses, before anything is measured, the paths that writeFile could not write. Empty ones are skipped.
func checkOutputs(paths ...string) error {
	for _, path := range paths {
		if path == "" {
			continue
		}
		if results.IsFile(path) {
			return usage.Errorf("%s holds a run's results, and is never overwritten: choose another name", path)
		}
		_, absent := os.Lstat(path)
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // If this fails, so does the next line.
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
		if err == nil {
			err = file.Close()
		}
		if err == nil && absent != nil {
			err = os.Remove(path)
		}
		if err != nil {
			return usage.Errorf("cannot write %s: %w", path, err)
		}
	}
	return nil
}
