package mpascal_test

import (
	"strings"
	"testing"

	"github.com/gongbench/gong/models"
)

func inProgram(architecture, statements string) trial {
	return ofText(`PROGRAM p; ARCHITECTURE ` + architecture + `;
TYPE row = ARRAY [1..12] OF INTEGER;
VAR a, b: row; i, x, y: INTEGER; r: RECORD f: INTEGER END; t: REAL; c: CHANNEL OF INTEGER; rows: CHANNEL OF row;
PROCEDURE Nothing; BEGIN END;
PROCEDURE Take(r: row; VAR v: INTEGER); BEGIN END;
PROCEDURE Give(VAR v: INTEGER); BEGIN v := 1 END;
BEGIN i := 1; ` + statements + ` END.`)
}

// The first statement of inProgram costs so much.
const opening = 3

func TestCosts(t *testing.T) {
	for statement, want := range map[string]float64{
		"x := y + 1": 5, "a[i] := 0": 5, "x := a[i]": 6, "x := r.f": 5, "x := 2 * 3": 5, "x := ABS(y)": 4,
		"a := b": 2 + 1 + 12/5, "Nothing": 6, "Take(a, x)": 6 + 2 + 1 + 12/5,
		"IF x = 0 THEN y := 1 ELSE y := 2": 4 + 3 + 1, "IF x = 1 THEN y := 1": 4,
		"WHILE x < 2 DO x := x + 1": 3*4 + 2*(5+1), "REPEAT x := x + 1 UNTIL x = 2": 2 * (5 + 4),
		"FOR i := 1 TO 3 DO x := 0": 3 + 3*(1+3), "FOR i := 1 TO 12 DO a[i] := 0": 3 + 12*(1+5),
		"c := 1; x := c": (2 + 3) + (3 + 3), "%SEQOFF; x := 1; %SEQON; x := 1": 3, "DURATION(100)": 2,
		"FORK Nothing": 5 + 6 + 5, "FORALL i := 1 TO 4 DO x := 0": 2 + 4*(1+3+5),
	} {
		if got := inProgram("SHARED(8)", statement).run(t).Sequential - opening; got != want {
			t.Errorf("%s costs %v, want %v", statement, got, want)
		}
	}
}

func TestParallelTime(t *testing.T) {
	const creation, call, termination, delay = 5, 6, 5, 10
	for _, c := range []struct {
		architecture, statements string
		time                     float64
		processors               int
	}{
		{"SHARED(2)", "DURATION(100)", 2 + 100, 1},
		{"SHARED(2)", "FORK Nothing", creation + call + termination, 2},
		{"SHARED(9)", "FORALL i := 1 TO 3 DO DURATION(100)", 2 + 3*creation + 1 + 2 + 100 + termination, 4},
		{"LINE(4)", "FORK (@3) Nothing", 1 + creation + 3*delay + call + termination + 3*delay, 2},
		{"RING(4)", "FORK (@3) Nothing", 1 + creation + delay + call + termination + delay, 2},
		// The 13 words of the arguments are 5 packets.
		{"LINE(2)", "FORK (@1) Take(a, x)", 1 + 5 + creation + (1+2)*delay + call + termination + delay, 2},
		{"LINE(2)", "FORK (@1) Give(x)", 2 + creation + delay + call + 3 + termination + delay, 2},
	} {
		if r := inProgram(c.architecture, c.statements).run(t); r.Parallel != opening+c.time ||
			r.Processors != c.processors {
			t.Errorf("%s on %s takes %v on %d processors, want %v on %d",
				c.statements, c.architecture, r.Parallel-opening, r.Processors, c.time, c.processors)
		}
	}
}

func TestOverheadsAreChargedOnce(t *testing.T) {
	trial := inProgram("LINE(2)", "FORK (@1) c := 1; x := c; JOIN")
	plain := trial.run(t)
	for _, machine := range models.Presets() {
		if machine.Name == "multi-pascal" {
			trial.Machine = &machine
		}
	}
	// The machine charges a read when its message arrives, and so gives the same or a little less.
	if got := trial.run(t); got.Sequential != plain.Sequential || got.Parallel > plain.Parallel ||
		trial.Machine == nil {
		t.Errorf("the preset gives %+v, and no machine %+v", got.Summary, plain.Summary)
	}
}

func TestProcessesOfOneProcessorTakeTurns(t *testing.T) {
	r := inProgram("SHARED(1)", "FORK WHILE x = 0 DO; FORK x := 1; JOIN; JOIN").run(t)
	if r.Parallel <= r.Sequential {
		t.Errorf("changing process costs nothing: %+v", r.Summary)
	}
	const work = 2 * 100_000 * 6
	r = inProgram("SHARED(1)", "FORALL x := 1 TO 2 DO FOR i := 1 TO 100000 DO y := y + 1").run(t)
	if changes := r.Parallel - r.Sequential; changes < 0.08*work || changes > 0.1*work {
		t.Errorf("changing process takes %v, want about a tenth of %d", changes, work)
	}
}

func TestVariationExposesALostUpdate(t *testing.T) {
	trial := inProgram("SHARED(5)", "FORALL y := 1 TO 4 DO FOR i := 1 TO 50 DO x := x + 1; WRITE(x)")
	if got := trial.run(t).out; got != "200" {
		t.Errorf("without variation the count is %s", got)
	}
	counts := map[string]bool{}
	for seed := range uint64(4) {
		trial.Settings.Variation = &seed
		first, again := trial.run(t), trial.run(t)
		if counts[first.out] = true; first.out == "200" || first.out != again.out || first.Parallel != again.Parallel {
			t.Errorf("seed %d counts %s, and then %s", seed, first.out, again.out)
		}
	}
	if len(counts) == 1 {
		t.Error("all seeds give one count")
	}
}

func TestAJoinTooManyWarnsOnce(t *testing.T) {
	if r := inProgram("LINE(2)", "JOIN; JOIN; WRITE(1)").run(t); r.out != "1" ||
		strings.Count(r.warnings, "t.mp:7: warning") != 1 {
		t.Errorf("the program prints %q and %q", r.out, r.warnings)
	}
}

func TestProfileAddsUp(t *testing.T) {
	trial := ofFile(t, "testdata/programs/aggregate.mp")
	plain := trial.run(t)
	trial.Settings.Profile = true
	r, total := trial.run(t), 0.0
	for _, line := range r.Profile.Lines() {
		total += float64(line.Operations)
	}
	// A FORALL's own creations are no sequential work: each has an @, a PORT and the creation itself.
	if want := r.Sequential + 8*(1+3+5); total != want || r.Parallel != plain.Parallel {
		t.Errorf("the lines have %v operations, want %v; the time is %v, want %v", total, want, r.Parallel,
			plain.Parallel)
	}
}
