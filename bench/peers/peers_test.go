package main

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/transport/launch"
)

func TestMain(m *testing.M) {
	launch.Serve()
	launch.Exit(m.Run())
}

// scripted returns a side that gives the times in turn, and notes its name when it runs.
func scripted(log *strings.Builder, name string, times ...float64) side {
	calls := 0
	return func(context.Context, *workshop) (float64, error) {
		log.WriteString(name)
		calls++
		return times[(calls-1)%len(times)], nil
	}
}

func TestTable(t *testing.T) {
	var order, ignored, out strings.Builder
	fixed := func(times ...float64) side { return scripted(&ignored, "", times...) }
	absent := func(context.Context, *workshop) (float64, error) {
		_, err := find("some-package", "no-such-program")
		return 0, err
	}
	rows := []row{
		{name: "faster", gong: scripted(&order, "g", 1), peer: scripted(&order, "p", 2), target: 0.9},
		{name: "slower", gong: fixed(4), peer: fixed(2), target: 1},
		{name: "noisy", gong: fixed(1, 1, 3), peer: fixed(2), target: 1},
		{name: "rate", gong: fixed(4), peer: fixed(2), flops: 8, target: 0.9},
		{name: "close", gong: fixed(3), peer: fixed(4), tolerance: 0.3},
		{name: "low", gong: fixed(2), peer: fixed(4), tolerance: 0.3},
		{name: "absent", gong: fixed(1), peer: absent, target: 1},
	}
	if err := run(t.Context(), rows, []string{"--pairs", "6", "--format", "csv"}, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"faster,,1,2,0.5,0.5,0.5,≤ 0.9,met\n", "slower,,4,2,2,2,2,≤ 1,missed\n", "noisy,,1,2,0.5,0.5,1.5,≤ 1,met?\n",
		"rate,,2,4,0.5,0.5,0.5,≥ 0.9,missed\n", "absent,,,,,,,≤ 1,not run\n",
		"close,,3,4,0.75,0.75,0.75,1 ± 0.3,met\n", "low,,2,4,0.5,0.5,0.5,1 ± 0.3,missed\n",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no row %q in\n%s", want, &out)
		}
	}
	if order.String() != "pggppggppggp" {
		t.Errorf("the sides ran in the order %s", &order)
	}
	if err := run(t.Context(), rows, []string{"--rows", "absent"}, &out, io.Discard); err != nil ||
		!strings.Contains(out.String(), "no-such-program is missing: install Debian's some-package") {
		t.Errorf("a missing peer gave %v and\n%s", err, &out)
	}
}

func TestWrongAnswerFails(t *testing.T) {
	wrong := twin{"testdata/hugs_primes", 3, "7"}
	err := run(t.Context(), []row{{name: "wrong", gong: wrong.onNG, peer: wrong.onNG}}, nil, io.Discard, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "wrong: the last value is not 7") {
		t.Errorf("got %v", err)
	}
}

func TestBadFlags(t *testing.T) {
	for _, arguments := range []string{"--rows (", "--rows nothing", "--pairs 0", "--format xml", "--unknown", "stray"} {
		if err := run(t.Context(), allRows(), strings.Fields(arguments), io.Discard, io.Discard); !usage.Is(err) {
			t.Errorf("%s gave %v", arguments, err)
		}
	}
}

// Each side checks its own answer.
func TestBothSidesOfEachOperation(t *testing.T) {
	w, quick := &workshop{dir: t.TempDir()}, timing{Words: 100, Repetitions: 2}
	for operation := range operations {
		t.Run(operation, func(t *testing.T) {
			if _, err := onGong(operation, "tcp", 2, quick)(t.Context(), w); err != nil {
				t.Error(err)
			}
			if testing.Short() {
				return
			}
			if _, err := onOpenMPI(operation, "goroutine", 2, quick)(t.Context(), w); errors.As(err, new(missing)) {
				t.Skip(err)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}
