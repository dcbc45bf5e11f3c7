package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestSpinnerShowsOnlyOnALongRunAndThenStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		s := newSpinner(&terminal, 2*time.Second)
		shownAfter := func(wait time.Duration) int {
			time.Sleep(wait)
			synctest.Wait()
			return strings.Count(terminal.String(), "Working")
		}
		early, late := shownAfter(1900*time.Millisecond), shownAfter(time.Second)
		s.end()
		if ended := shownAfter(time.Second); early != 0 || late == 0 || ended != late {
			t.Errorf("it was drawn %d times by 1.9 s, %d by 2.9 s and %d in all", early, late, ended)
		}
	})
}
