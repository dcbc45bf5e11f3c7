package transport

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// Interrupted is the panic that unwinds a rank because the run has failed elsewhere.
type Interrupted struct{}

// A Failure is the error, and the panic, with which one rank ends the run.
type Failure struct {
	Rank int
	// Site is the program's file and line, or empty if unknown.
	Site string
	Err  error
}

// NewFailure returns a failure at the place where the running program called into Gong, or panicked.
func NewFailure(rank int, err error) *Failure {
	var stack [64]uintptr
	return &Failure{Rank: rank, Site: Site(stack[:runtime.Callers(2, stack[:])]), Err: err}
}

func (f *Failure) Error() string {
	if f.Site == "" {
		return fmt.Sprintf("rank %d: %v", f.Rank, f.Err)
	}
	return fmt.Sprintf("rank %d at %s: %v", f.Rank, f.Site, f.Err)
}

func (f *Failure) Unwrap() error { return f.Err }

// Site returns the file and line of the innermost frame that is the program's own, not a runner's or a transport's.
func Site(stack []uintptr) string {
	for frames, more := runtime.CallersFrames(stack), len(stack) > 0; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.File != "" && (strings.HasSuffix(frame.File, "_test.go") || !isPlumbing(frame.Function)) {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
	return ""
}

func isPlumbing(function string) bool {
	const module = "github.com/gongbench/gong/"
	for _, prefix := range []string{module + "transport", module + "runners", "runtime.", "internal/", "iter.", "sync."} {
		if strings.HasPrefix(function, prefix) {
			return true
		}
	}
	return false
}
