package profiling

import (
	"strings"
	"testing"
)

func TestSamplesAreClassifiedByTheirInnermostOwner(t *testing.T) {
	for stack, want := range map[string]activity{
		"math.Sqrt main.step ~runners/bsp.Run ~transport/launch.observe": computing,
		"~kernels/internal/dense.Dot ~runners/bsp.AllReduce[...]":        computing,
		"runtime.memmove ~runners/bsp.Put[...] main.step":                communicating,
		"golang.org/x/sys/unix.RawSyscall ~transport/tcp.send " +
			"~transport/internal/remote.(*endpoint).Barrier": communicating,
		"golang.org/x/sys/unix.RawSyscall ~transport/tcp.receive " +
			"~transport/internal/remote.(*endpoint).Receive": idle,
		"runtime.Gosched ~transport/internal/spin.(*Policy).Again ~transport/goroutine.(*endpoint).Barrier " +
			"main.go": idle,
		"runtime.futex runtime.findRunnable runtime.schedule": idle,
	} {
		if got := classify(strings.Fields(strings.ReplaceAll(stack, "~", module))); got != want {
			t.Errorf("%s: got %d, want %d", stack, got, want)
		}
	}
}
