package engine

import (
	"cmp"
	"fmt"
)

// labels names what ranks do. A program's own labels are positive, and the names of steps, phases and kinds of
// operation get negative ones.
type labels struct {
	own     func(label int32) string
	numbers map[string]int32
	names   []string
}

var kindNames = [...]string{
	Compute: "compute", Timed: "compute", Unmodelled: "not modelled", Pause: "pause", Send: "send", Receive: "receive",
	Probe: "probe", Wait: "wait", Collective: "collective", Barrier: "barrier", RegionStart: "start",
	RegionStop: "stop",
}

func (l *labels) name(label int32) string {
	switch {
	case label < 0:
		return l.names[-1-label]
	case label == 0:
		return kindNames[RegionStart]
	case l.own != nil:
		return l.own(label)
	}
	return fmt.Sprintf("label %d", label)
}

func (l *labels) number(name string) int32 {
	if l.numbers[name] == 0 {
		if l.numbers == nil {
			l.numbers = map[string]int32{}
		}
		l.names = append(l.names, name)
		l.numbers[name] = -int32(len(l.names))
	}
	return l.numbers[name]
}

func (l *labels) of(op *Op) int32 {
	switch {
	case op.Label > 0:
		return op.Label
	case op.Kind == Collective:
		return l.number(op.Collective.Kind.String())
	}
	return l.number(cmp.Or(op.Work.Step, kindNames[op.Kind]))
}
