package cli

import (
	"io"
	"os"

	"github.com/gongbench/gong/internal/usage"
)

// readInput opens a file for a reader, and names it in any error.
func readInput[T any](path string, read func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, usage.Errorf("%w", err)
	}
	defer file.Close() //nolint:errcheck // only read
	if value, err = read(file); err != nil {
		return value, usage.Errorf("%s: %w", path, err)
	}
	return value, nil
}
