package excerpt_test

import (
	"strings"
	"testing"

	"github.com/gongbench/gong/models/excerpt"
)

func TestExcerpts(t *testing.T) {
	long := strings.Repeat("µ", 1<<16)
	for _, c := range [][2]string{
		{excerpt.Of("a\x1b[2J\nb"), `a\x1b[2J\nb`},
		{excerpt.Of(long), long[:120] + "…"},
		{excerpt.Quote(`2 "µs"`), `"2 \"µs\""`},
		{excerpt.Quote(long), `"` + long[:120] + `…"`},
		{excerpt.List([]string{"p", "n"}), `"p", "n"`},
		{excerpt.List(make([]string, 100)), strings.Repeat(`"", `, 12) + "and 88 more"},
		{excerpt.Message("line 1:\n\tx\a\n\t^"), "line 1:\n\tx\\a\n\t^"},
		{excerpt.Message("bad" + long + "fix"), "bad" + long[:660] + "…" + long[:660] + "fix"},
		{excerpt.Message(strings.Repeat("x\n", 999)), strings.Repeat("x\n", 200) + "…"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %.200q, want %.200q", c[0], c[1])
		}
	}
}
