package goal

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
)

// CalcUnit returns the duration of "calc 1" on a machine: a nanosecond, or one abstract unit.
func CalcUnit(machine *models.Machine) float64 { return engine.CalcUnit(machine) }

// Replay prices the schedule under any model. It is an error if a message or a receive stays unmatched, or if
// operations wait for each other.
func (s *Schedule) Replay(ctx context.Context, config engine.Config) (engine.Result, error) {
	result, err := s.graph.Replay(ctx, config)
	if unfinished, ok := errors.AsType[*engine.Unfinished](err); ok {
		err = s.explain(unfinished)
	}
	return result, err
}

// Finish returns the time at which each rank finishes under the machine's LogGP parameters, in the machine's unit.
func (s *Schedule) Finish(ctx context.Context, machine *models.Machine) ([]float64, error) {
	result, err := s.Replay(ctx, engine.Config{Machine: machine, Model: "loggp"})
	return result.Finish, err
}

func (s *Schedule) explain(u *engine.Unfinished) error {
	faults := s.appendFault(nil, "operations require each other in a cycle", u.Cycle)
	faults = s.appendFault(faults, "no message matches", u.Receives)
	faults = s.appendFault(faults, "no receive matches", u.Sends)
	if u.Blocked > 0 {
		faults = append(faults, fmt.Sprintf("operations that therefore never start: %d", u.Blocked))
	}
	return models.InputErrorf("the schedule cannot finish:\n  %s", strings.Join(faults, "\n  "))
}

func (s *Schedule) appendFault(faults []string, fault string, ids []engine.TaskID) []string {
	const shown = 4
	if len(ids) == 0 {
		return faults
	}
	var names []string
	for _, id := range ids[:min(shown, len(ids))] {
		t := s.graph.Task(id)
		name := fmt.Sprintf("rank %d's %q", t.Rank, s.operation(id))
		if t.Line > 0 {
			name += fmt.Sprintf(" on line %d", t.Line)
		}
		names = append(names, name)
	}
	if len(ids) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(ids)-shown))
	}
	return append(faults, fault+": "+strings.Join(names, ", "))
}
