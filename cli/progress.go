package cli

import (
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// newProgress returns a bar of so many stages, which shows only on a terminal. Its errors are those of a terminal
// that has gone, and may be ignored.
func newProgress(description string, stages int) *progressbar.ProgressBar {
	return progressbar.NewOptions(stages,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionSetDescription(description),
		progressbar.OptionThrottle(200*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)
}

// quietCommands print nothing until they are done, and leave the terminal to no program of the user's.
var quietCommands = []string{"run", "predict", "report", "compare", "inspect", "timeline"}

// A spinner shows on a terminal how long a command has been at work, from its third second until its first output.
type spinner struct {
	sync.Mutex
	bar   *progressbar.ProgressBar
	timer *time.Timer
	ended bool
}

// spinWhileQuiet gives a quiet command a spinner, which the returned function ends.
func spinWhileQuiet(command *cobra.Command) (end func()) {
	if !slices.Contains(quietCommands, command.Name()) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return func() {}
	}
	const patience = 2 * time.Second
	s := newSpinner(os.Stderr, patience)
	command.SetErr(writerFunc(func(text []byte) (int, error) { return s.interrupt(os.Stderr, text) }))
	command.SetOut(writerFunc(func(text []byte) (int, error) {
		s.end()
		return os.Stdout.Write(text)
	}))
	return s.end
}

func newSpinner(terminal io.Writer, after time.Duration) *spinner {
	const period = 200 * time.Millisecond
	s := &spinner{bar: progressbar.NewOptions(-1, progressbar.OptionSetWriter(terminal),
		progressbar.OptionSetDescription("Working"), progressbar.OptionSetSpinnerChangeInterval(0))}
	s.Lock()
	defer s.Unlock()
	s.timer = time.AfterFunc(after, func() {
		s.Lock()
		defer s.Unlock()
		if !s.ended {
			_ = s.bar.Add(1)
			s.timer.Reset(period)
		}
	})
	return s
}

// interrupt writes a warning in the spinner's place.
func (s *spinner) interrupt(w io.Writer, text []byte) (int, error) {
	s.Lock()
	defer s.Unlock()
	if !s.ended {
		_ = s.bar.Clear()
	}
	return w.Write(text)
}

func (s *spinner) end() {
	s.Lock()
	defer s.Unlock()
	if s.timer.Stop(); !s.ended {
		_ = s.bar.Clear()
	}
	s.ended = true
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(text []byte) (int, error) { return f(text) }
