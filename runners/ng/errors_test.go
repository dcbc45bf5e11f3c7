package ng_test

import (
	"strings"
	"testing"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/runners/ng"
)

func TestCompileErrors(t *testing.T) {
	for source, want := range map[string]string{
		"":                                 `1:1: expected an expression, found the end of the program`,
		"1 +\n-- nothing\n":                `1:4: expected an expression, found the end of the program`,
		"Let x = 1\nx":                     `2:1: expected "in", found "x"`,
		"if true then 1":                   `1:15: expected "fi"`,
		"Let 1 = 2 in 3":                   `1:5: expected a name, found "1"`,
		"Hd(1 2)":                          `1:6: expected "," or ")", found "2"`,
		"1 2":                              `1:3: expected an operator or the end of the program, found "2"`,
		"Let é = 1 in é $":                 `1:16: unexpected character '$'`,
		"Let caf\xe9 = 1 in 2":             `1:8: this is not UTF-8 text`,
		"1 < 2 < 3":                        `1:7: comparisons do not chain`,
		"Hd(1 @ 2)":                        `1:6: "@" places a process, so it needs a call with "||"`,
		"Let F[i < 1, j < 1, k < 1] = 0":   `1:21: a family has one index or two`,
		"9223372036854775808":              `1:1: the number is too large for a 64-bit integer`,
		"1e999":                            `1:1: the number is too large for a 64-bit real`,
		"y":                                `1:1: y is not defined`,
		"Let x = 0 : x in x":               `1:13: x is not defined: a definition that uses itself starts with Let rec`,
		"Let f(a, A) = a in 1":             `1:10: A is named twice`,
		"Let f(a) = a in f":                `1:17: f is a function, not a stream: write f(...)`,
		"Hd(1, 2)":                         `1:1: Hd takes 1, not 2, in its brackets`,
		"1 + true":                         `1:5: this operand of "+" must be integers, not booleans`,
		"1 : 2.0":                          `1:5: this operand of ":" must be integers, not reals (Real and Floor convert)`,
		"if 1 then 2 fi":                   `1:4: the condition must be booleans, not integers`,
		"if true then 1 else false fi":     `1:21: like the first branch, the second must be integers, not booleans`,
		"Let f(a) = a mod 2 in\n\tf(true)": `2:4: argument 1 of f must be integers, not booleans`,
		"Total(ten)":                       `1:7: argument 1 of Total must be blocks, not integers`,
	} {
		if _, err := compile(source, ng.Parallel); !usage.Is(err) || !strings.HasPrefix(err.Error(), "test.kap:"+want) {
			t.Errorf("%q gives the error %v\nwant %s", source, err, want)
		}
	}
}

func TestErrorsMarkTheStartOfTheFaultAndGiveHints(t *testing.T) {
	for _, c := range []struct{ source, mark, hint string }{
		{"if 1 + 2 then 3 fi", "   ^", "must be booleans"},
		{"1 + (true and false)", "    ^", "must be integers"},
		{"if Let z = 3 in z then 1 fi", "   ^", "must be booleans"},
		{"Sqrt(-1 * 2)", "     ^", "must be reals"},
		{"Let 数 = 1 in 数 + y", "                   ^", "y is not defined"},
		{"Let e\u0301 = 1 in y", "             ^", "y is not defined"},
		{"\t1 +\ty", "     ^", "y is not defined"},
		{"if 1 == 2 then 3 fi", "     ^", `compare with "="`},
		{"1 != 2", "  ^", `write "<>"`},
		{"true && false", "     ^", `write "and"`},
		{"true || false", "     ^", `with "or"`},
		{"Let a = true in a || a", "                  ^", `with "or"`},
		{"7 % 2", "  ^", `write "mod"`},
		{"Let f(x) = g(x) in Let g(x) = f(x) in f(1)", "           ^", "define the second inside the first"},
	} {
		_, err := compile(c.source, ng.Parallel)
		if err == nil || !strings.HasSuffix(err.Error(), "\n    "+c.mark) || !strings.Contains(err.Error(), c.hint) {
			t.Errorf("want %q and the mark\n    %s\ngot %v", c.hint, c.mark, err)
		}
	}
}

func TestRunawayProducerIsRefusedByDefault(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	out := newBench(t).expectError(prelude+"Par||(if Nat < 0 then Nat fi)", setting{}, "runaway", "--max-reductions")
	if out.report.Reductions > ng.DefaultMaxReductions/2 {
		t.Errorf("it took %d reductions on streams", out.report.Reductions)
	}
}

func TestUnneededLoopsLeaveTheRankToNeededOnes(t *testing.T) {
	const source = "Let f(n) = f(n + 1) in Let Add(a, b, c, d) = a + b + c + d in Add||(f(0), f(1), f(2), f(3))"
	const limit = 20_000_000
	out := newBench(t).expectError(source, setting{MaxReductions: limit}, "argument 1 of Add")
	if out.report.Reductions > 1.5*limit {
		t.Errorf("it took %d reductions to pass a limit of %d", out.report.Reductions, limit)
	}
}

func TestNestingIsLimited(t *testing.T) {
	b := newBench(t)
	for _, nest := range [][2]string{{"(", ")"}, {"", "+0"}, {"1:", ""}, {"Hd(", ")"}, {"Let x=1 in ", ""},
		{"Let f(x)=", " in f(1)"}, {"if true then ", " fi"}} {
		nested := func(depth int) string {
			return strings.Repeat(nest[0], depth) + "1" + strings.Repeat(nest[1], depth)
		}
		b.expect(nested(990), setting{Take: 1}, "1")
		b.expectError(nested(10_000), setting{Take: 1}, "nested more than 1000 deep")
	}
	b.expectError("1"+strings.Repeat(" ", ng.MaxSourceBytes), setting{Take: 1}, "at most 256 KiB")
}

func TestRunErrors(t *testing.T) {
	b := newBench(t)
	for _, c := range []struct{ source, values, message string }{
		{"Par||(6 / (2 - Nat))", "3 6", "2:9: division by zero"},
		{"Par||(1 mod 0)", "", "2:9: division by zero"},
		{"1.0 / 0.0", "", "2:5: division by zero"},
		{"Sqrt(-1.0)", "", "2:1: square root of a negative number"},
		{"Floor(1e19)", "", "2:1: the real does not fit"},
		{"if false then 1 fi", "", "2:1: no element can ever pass"},
		{"Let rec x = 1 : Tl(x) in x", "1", "black hole in the root process"},
		{"Let rec x = x + 1 in Par||(x)", "", "black hole in process"},
		{"Let rec F||[i < 2] = F[1 - i] in F[0]", "", "waits for element 0 of process"},
		{"Let f(n) = f(n + 1) in Par||(f(0))", "", "no value after 1000000 reductions"},
		{"Par||(if Nat < 2 then Nat fi)", "0 1", "no value after 1000000 reductions"},
		{"Let f(n) = 1 + Par||(f(n + 1)) in f(0)", "", "runaway process creation"},
		{"Let f(n) = Par||(f(n)) + Par||(f(n)) in f(0)", "", "runaway process creation"},
		{"Let F||[i < 2] = i in F[2]", "", "the index is 2, but must be at least 0 and less than 2"},
		{"Let F||[i < 1000000] = i in F[2]", "", "a family must have from 0 to 300 members"},
		{"Let F||[i < 1] for 1 = Nat in F[0] + F[0]", "", `has more readers than the 1 that its "for" declares`},
	} {
		for _, s := range []setting{{}, {P: 3}, {P: 3, Transport: "sim"}, {P: 3, Transport: "tcp"}} {
			s.MaxReductions, s.MaxProcesses = 1_000_000, 300
			if out := b.expectError(prelude+c.source, s, c.message); out.text() != c.values {
				t.Errorf("%s with %+v gives %q before its error, want %q", c.source, s, out.text(), c.values)
			}
		}
	}
}

func TestDeepRecursionNeedsNoGoStack(t *testing.T) {
	if testing.Short() {
		t.Skip("fills a stack of two million calls")
	}
	b := newBench(t)
	b.expect("Let Sum(n) = if n = 0 then 0 else n + Sum(n - 1) fi in Sum(1000000)", setting{Take: 1}, "500000500000")
	b.expectError("Let f(n) = 1 + f(n + 1) in f(0)", setting{},
		"runaway recursion in the root process: the stack is more than 2000000 calls")
}
