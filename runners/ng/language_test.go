package ng_test

import (
	"strings"
	"testing"

	"github.com/gongbench/gong/runners/ng"
)

const prelude = "Let Par(x) = x in Let rec Nat = 0 : (Nat + 1) in\n"

// TestLanguage has what the random programs lack. A final "..." says that the stream goes on.
func TestLanguage(t *testing.T) {
	b := newBench(t)
	for source, want := range map[string]string{
		"LET Été = 1 IN été -- a comment\n + NAT": "1 2 3 ...",
		"Par‖(Nat)": "0 1 ...",
		"-7 / 2 : -7 mod 2 : 9223372036854775807 + 1 : eod":                               "-3 -1 -9223372036854775808",
		"Let least = -9223372036854775807 - 1 in least / -1 : least mod -1 : eod":         "-9223372036854775808 0",
		"1.5 * 2.0 : Sqrt(2.25) : Real(1) / 4.0 : -1e3 : 1e300 * 1e300 : eod":             "3.0 1.5 0.25 -1000.0 +Inf",
		"Floor(-0.5) : Floor(2.5) : eod":                                                  "-1 2",
		"(1.0 < 2.0) : (true = false) : (true <> false) : eod":                            "true false true",
		"Let Twice(x) = x + x in Real(Twice(1)) : Twice(0.25) : eod":                      "2.0 0.5",
		"Par||(halves * Real(ten))":                                                       "5.0 15.0",
		"IsEod(Par||(1 : eod))":                                                           "false true true ...",
		"Par||(if Nat < (2 : 2 : 2 : eod) then Nat fi)":                                   "0 1",
		"Let Loop(k, sum) = if k = 0 then sum else Loop(k - 1, sum + k) fi in Loop(9, 0)": "45 45 ...",
		"Let Hd(x) = 7 in Hd(Nat)":                                                        "7 ...",
		"Let x = 1 in Let x = x + 1 in x":                                                 "2 ...",

		"Let rec Fib[k < 91] = if k < 2 then k else Fib[k - 1] + Fib[k - 2] fi in " +
			"Fib[90]": "2880067194370816120 ...",
		"Let rec F||[k < 3, s < 4] = if k = 0 then Nat + s else F[k - 1, s] + F[k - 1, 3 - s] fi in " +
			"F[2, 1]": "6 10 14 ...",
		"Let rec Ring||[s < 3] for 2 = if s = 0 then 0 : " +
			"Ring[2] else Ring[s - 1] + 1 fi in Ring[0]": "0 2 4 6 ...",
		"Let rec x = 1 : Par||(Par||(x * 2 @ 1) + 1 @ 2) in x":                                                "1 3 7 15 ...",
		"Let f(n) = if n < 2 then n else Let Add(a, b) = a + b in Add||(f(n - 1), f(n - 2)) fi in f(8) : eod": "21",
		// The producers run ahead into an error, and into a loop, that nobody needs.
		"Par||(6 / (3 - Nat))":          "2 3 6 ...",
		"Par||(if Nat < 3 then Nat fi)": "0 1 2 ...",
	} {
		want, endless := strings.CutSuffix(want, " ...")
		settings := []setting{{Mode: ng.Sequential}, {Buffer: 1}}
		for _, on := range transports {
			settings = append(settings, setting{Transport: on, P: 3})
		}
		for _, s := range settings {
			if endless {
				s.Take = int64(len(strings.Fields(want)))
			}
			b.expect(prelude+source, s, want)
		}
	}
}

func TestAnalysisFindsGaps(t *testing.T) {
	for source, safe := range map[string]bool{
		"Par||(Nat) + 1":                                         true,
		"Hd(Par||(Nat))":                                         true,
		"Tl(Par||(Nat))":                                         false,
		"Tl(Par||(ten))":                                         true,
		"Let x = Par||(Nat) in x + Tl(x)":                        true,
		"if Nat > 2 then Par||(Nat) fi":                          false,
		"Let x = Par||(Nat) in if x > 2 then x fi":               true,
		"if Nat > 2 then Par||(Nat) else 0 fi":                   false,
		"if ten > 2 then Par||(Nat) else 0 fi":                   true,
		"Let Skip(y) = Tl(y) in Let g(z) = Skip(z) in g||(Nat)":  false,
		"Let F||[i < 2] = Nat + i in Tl(F[0])":                   false,
		"Let x = Par||(Nat) in Let Later(y) = Tl(x) in Later(0)": false,
	} {
		if a := mustCompile(t, prelude+source).Annotations()[0]; a.Safe != safe || a.Spawned != safe {
			t.Errorf("%s: %+v", source, a)
		}
	}
}

func TestConsumersAreCounted(t *testing.T) {
	for source, want := range map[string]int{
		"Let x = Par||(Nat) in 1":                               0,
		"Let x = Par||(Nat) in x + x":                           1,
		"Let x = Par||(Nat) in x + Par||(x + 1) + Par||(x * 2)": 3,
	} {
		if a := mustCompile(t, prelude+source).Annotations()[0]; a.Consumers != want || a.Spawned != (want > 0) {
			t.Errorf("%s: %+v, want %d consumers", source, a, want)
		}
	}
}

func TestWarningsAreFew(t *testing.T) {
	warnings := mustCompile(t, prelude+strings.Repeat("Tl(Par||(Nat)) + ", 100)+"0").Warnings()
	if len(warnings) != 21 || !strings.Contains(warnings[20], "more annotations") {
		t.Errorf("the warnings are %q", warnings)
	}
}
