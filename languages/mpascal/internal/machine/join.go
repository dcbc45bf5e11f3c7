package machine

import (
	"fmt"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
)

// A Join waits for one forked child.
type Join struct {
	ir.At
	Suspends bool
}

// Compile implements interp.Statement.
func (s *Join) Compile(*interp.Compiler) interp.Step {
	return func(f interp.Frame) interp.Jump {
		p := processOf(f)
		if p.pause(s.Line); p.runner.Unjoined() == 0 {
			p.warned.Do(func() {
				fmt.Fprintf(p.console.Err, "%s:%d: warning: a JOIN with no forked child left to wait for "+
					"does nothing here, but waits for ever in the original\n", p.name, s.Line)
			})
		} else if !p.tryJoin() {
			return p.await(s.Suspends, p.tryJoin, func() interp.Jump { p.resume(); return 0 })
		}
		p.resume()
		return 0
	}
}

func (p *process) tryJoin() bool {
	if !p.runner.TryJoin() {
		return false
	}
	if p.history != nil {
		p.history.join()
	}
	if !p.runner.HasChildren() {
		p.thread.Unpin()
	}
	return true
}
