package listflag_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gongbench/gong/internal/listflag"
	"github.com/gongbench/gong/internal/usage"
)

func asTyped(text string) (string, error) { return text, nil }

func TestRanges(t *testing.T) {
	for list, want := range map[string]string{
		"1..1024:x4":            "1 4 16 64 256 1024",
		"1..1000:*10, 7":        "1 10 100 1000 7",
		"0..100:+30":            "0 30 60 90",
		"2..5":                  "2 3 4 5",
		"0..0.3:0.1":            "0 0.1 0.2 0.3",
		"-1..1":                 "-1 0 1",
		"lu=1e3..4e3:x2,dot=5":  "lu=1000 lu=2000 lu=4000 dot=5",
		"10us..1ms:x10":         "1e-05s 0.0001s 0.001s",
		"0..2ms:+1ms":           "0s 0.001s 0.002s",
		"../machine.json,ring":  "../machine.json ring",
		"1e15..1e15,3..3:x1.01": "1000000000000000 3",
	} {
		var got []string
		if err := listflag.Of(&got, asTyped).Set(list); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v; want %s", list, got, err, want)
		}
	}
}

func TestCountsAreRoundedOnlyInAGeometricRange(t *testing.T) {
	var got []int
	if err := listflag.Of(&got, strconv.Atoi).Set("1..8:x1.5"); err != nil || !slices.Equal(got, []int{1, 2, 3, 5, 8}) {
		t.Errorf("got %v, %v", got, err)
	}
	if err := listflag.Of(&got, strconv.Atoi).Set("1..8:+1.5"); err == nil {
		t.Error("2.5 passed for a count")
	}
}

func TestBadRanges(t *testing.T) {
	for list, cause := range map[string]string{
		"8..1": "backwards", "0..8:x2": "never ends", "1..8:x1": "never ends", "1..8:+0": "never ends",
		"1..": "not a range", "1..8:": "not a range", "1..inf": "not a range", "1us..8us:x2us": "not a range",
		"1..8us:x2": "needs a unit", "1us..8us": "needs a unit", "1..1e12": "limit",
	} {
		var got []string
		if err := listflag.Of(&got, asTyped).Set(list); !usage.Is(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", list, err, cause)
		}
	}
}
