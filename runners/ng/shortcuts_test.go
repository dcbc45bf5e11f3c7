package ng_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// The same filter is compiled to SIFT when it names the stream of its condition, and to FILTER when that is hidden.
func TestSiftAgreesWithFilter(t *testing.T) {
	random, b := rand.New(rand.NewPCG(1, 2)), newBench(t)
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var number func(depth int) string
	number = func(depth int) string {
		if depth == 0 {
			return pick("s", "s", "x", "y", "3", "5000000000", "(-s)")
		}
		return fmt.Sprintf("(%s %s %s)", number(depth-1), pick("+", "-", "*", "/", "mod"), number(random.IntN(depth)))
	}
	comparison := func() string {
		return number(random.IntN(3)) + pick(" = ", " <> ", " < ", " <= ", " > ", " >= ") + number(random.IntN(2))
	}
	const runs = 400
	sifts, passed := 0, 0
	for range runs {
		condition := pick(comparison(), "not "+comparison(), comparison()+pick(" and ", " or ")+comparison())
		source := func(kept string) string {
			return prelude + "Let Upto(i) = if i > 9 then eod else i : Upto(i + 1) fi in\n" +
				"Let F(s, x, y) = if " + condition + " then " + kept + " fi in\n"
		}
		call := fmt.Sprintf("F(%s, %s, %s)",
			pick("Upto(-6)", "Par||(Upto(-6))", "4", "1 : 2 : 6 / 0 : 4 : eod", "1 : eod : 2", "Upto(1) * 3000000000"),
			pick("2", "-3", "0", "Nat", "1 / 0"), pick("7", "Hd(Par||(Nat + 4))", "eod"))
		s := setting{Take: 12, MaxReductions: 20_000}
		got, want := b.run(source("s")+call, s), b.run(source("Par(s)")+call, s)
		if got.text() != want.text() || (got.err == nil) != (want.err == nil) {
			t.Fatalf("%s\ngives %q and %v\nwant  %q and %v", source("s")+call, got.text(), got.err, want.text(),
				want.err)
		}
		if strings.Contains(mustCompile(t, source("s")+call).GCode(), "SIFT") {
			sifts, passed = sifts+1, passed+min(1, len(got.values))
		}
	}
	if sifts < runs/2 || passed < runs/8 {
		t.Errorf("only %d programs use SIFT, and %d of them give a value", sifts, passed)
	}
}

func TestChainsOfSiftsStopAndGoOnAnywhere(t *testing.T) {
	const drop = prelude + "Let Drop(s, n) = if s mod n <> 0 then s fi in "
	b := newBench(t)
	for _, s := range []setting{{Take: 4}, {Take: 4, P: 2, Buffer: 1}} {
		b.expect(drop+"Drop(Drop(Drop(Par||(Nat), 2), 3), Hd(Par||(Nat + 5)))", s, "1 7 11 13")
		b.expect(drop+"Let All(s, n) = if n = 1 then s else All(Drop(s, n), n - 1) fi in All(Nat, 3000)", s,
			"1 3001 3011 3019")
		b.expectError(drop+"Drop(Drop(Drop(Nat, 2), 0), 3)", s, "division by zero")
		b.expectError(drop+"Let rec x = Drop(Drop(x, 2), 3) in x", s, "black hole")
	}
}

func TestSuperinstructionsTakeEveryKindOfOperand(t *testing.T) {
	const functions = "Let Step(n) = if n <= 2 then Par(n + 1) else Par(n - 2147483647) - 1 fi in "
	b := newBench(t)
	for argument, want := range map[string]string{
		"2":                        "3 3 3 3",
		"3":                        "-2147483645 -2147483645 -2147483645 -2147483645",
		"-9223372036854775807 - 1": strings.TrimSpace(strings.Repeat("-9223372036854775807 ", 4)),
		"Nat":                      "1 2 3 -2147483645",
		"Hd(Par||(Nat))":           "1 1 1 1",
		"eod":                      "",
	} {
		b.expect(prelude+functions+"Step("+argument+")", setting{Take: 4}, want)
	}
}
