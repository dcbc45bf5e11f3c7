package outfile

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/gongbench/gong/internal/usage"
)

func TestCheckLeavesFilesAsTheyAre(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(WriteBytes("old", []byte("kept")), Check("old", "", "", "folder/new")); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat("folder/new"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the trial file: %v", err)
	}
	failure := errors.New("no figure")
	if err := Write("old", func(io.Writer) error { return failure }); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	if content, err := os.ReadFile("old"); string(content) != "kept" {
		t.Errorf("the file holds %q (%v)", content, err)
	}
}

func TestRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(WriteBytes("run", []byte(`{"header":{"for`)), WriteBytes("edited", []byte("\ufeff{ \"header\": {}}\r\n"))); err != nil {
		t.Fatal(err)
	}
	for want, err := range map[string]error{
		"cannot write run: it holds a run's results":    WriteBytes("run", nil),
		"cannot write edited: it holds a run's results": Check("edited"),
		"is a directory":  Check("."),
		"not a directory": Check("run/trace"),
		"two outputs":     Check("same", "./same"),
	} {
		if !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
