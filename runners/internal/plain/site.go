package plain

import (
	"runtime"

	"github.com/gongbench/gong/transport"
)

// Site returns the file and line at which the program called the runner, as text that can travel.
func Site() string {
	var stack [8]uintptr
	return transport.Site(stack[:runtime.Callers(2, stack[:])])
}
