package pfortran_test

import (
	"strings"
	"testing"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/languages/pfortran"
)

// brief makes a program of lines that are joined by " | ", and gives it its last END.
func brief(lines string) trial { return written(strings.ReplaceAll(lines, " | ", "\n") + "\nend\n") }

func TestCompileErrors(t *testing.T) {
	const sum = " | end | subroutine mysum(in1, in2, out)"
	for program, want := range map[string]string{
		"x = (1 + 2":            `1:11: expected "\)".*\n    x = \(1 \+ 2\n              \^`,
		"x = 'abc":              `1:5: this string has no closing '`,
		"implicit none | x = 1": `2:1: X has no type`,
		"logical l | x = l + 1": `2:7: \+ needs numbers`,
		"go to 10":              `1:7: no executable statement .* label 10`,
		"go to 10 | do i = 1, 2 | 10 x = 1 | enddo": `1:7: the label 10.* is inside a DO`,
		"do i = 1, 2 | i = 3 | end do":              `2:1: I counts the DO of line 1`,
		"if (x > 0) then":                           `1:1: this IF has no END IF`,
		"real a(2) | a(1, 2) = 0":                   `2:1: A has 1 dimension, but here has 2`,
		"call s(1) | end | subroutine s(x)":         `1:8: argument 1 of S \(line 3\), X, is REAL, but this is INTEGER`,
		"call s | end | subroutine s(x)":            `1:6: S \(line 3\) takes 1 argument`,
		"call s | end | subroutine s | call s":      `4:6: .*no recursion`,
		"end | subroutine s | s = 1":                `3:1: S is the name of this SUBROUTINE`,
		"call absent":                               `1:6: this file has no subroutine`,
		"myProc = 1":                                `1:1: myProc is read-only`,
		"read *, nProc":                             `1:9: nProc is read-only`,
		"print *, x@0":                              `1:11: misplaced @`,
		"do i = 1, +{n} | end do":                   `1:11: misplaced {}`,
		"x = sqrt(+{y})":                            `1:10: misplaced {}`,
		"x = +{y@0}":                                `1:8: misplaced @`,
		"x = .and.{y}":                              `1:5: unfit operator`,
		"i = mod{j}":                                `1:5: unfit operator: MOD is not a commutative`,
		"x = mysum{y}" + sum:                        `1:11: unfit operator: argument 1 of MYSUM.* is INTEGER`,
		"x = f{y} | end | function f(a, b) | f=a@0": `1:5: unfit operator: F communicates`,
		"print '(i3, q)', 1":                        `1:13: .* does not start with an edit descriptor`,
		"equivalence (a, b)":                        `1:1: EQUIVALENCE is not supported`,
		"complex z":                                 `1:1: COMPLEX is not supported`,
		"entry e":                                   `1:1: ENTRY is not supported`,
		"assign 10 to i":                            `1:1: ASSIGN is not supported`,
		"block data":                                `1:1: BLOCK DATA is not supported`,
		"use m":                                     `1:1: USE is not supported`,
		"x = 2hab":                                  `1:5: Hollerith`,
		"return 1":                                  `1:8: alternate returns`,
		"write (8) x":                               `1:1: .*binary and direct files`,
		"real a(100000, 100000)":                    `1:6: A has 10000000000 elements`,
		"x = " + strings.Repeat("(", 1000):          `1:\d+: this expression is nested more than 100 deep`,
	} {
		_, err := pfortran.Compile(brief(program).Source, pfortran.Free)
		if expectError(t, err, want); !usage.Is(err) {
			t.Errorf("%s is not refused as bad input", program)
		}
	}
}

func TestRunErrors(t *testing.T) {
	const (
		callee  = " | end | subroutine s(b, n) | real b(n)"
		wrapper = " | end | subroutine total(v) | v = +{v}"
		modular = " | end | function k(i, j, m) | k = mod(i + j, m)"
		differ  = ".* rank \\d has .* at line"
	)
	for program, want := range map[string]string{
		"real a(3) | a(myProc + 2) = 0":                        `2: rank 2: bad subscript: .* A is 4, outside its bounds 1 to 3`,
		"real a(99) | do i = 1, 100 | a(i) = i | end do":       `3: rank \d: bad subscript: .* A is 100`,
		"real a(3) | call s(a(2), 3)" + callee + " | b(3) = 0": `6: rank \d: .* outside the array that was passed`,
		"real a(3) | call s(a, 4)" + callee + " | b = 0":       `6: rank \d: .* outside the array that was passed`,
		"real a(3, 3) | n = 4 | a(1, 2:n) = 0":                 `3: rank \d: bad section: subscript 2 of A runs from 2 to 4`,
		"real a(3) | a(1:3:n) = 0":                             `2: rank \d: bad section: its stride is 0`,
		"character*3 c | c(n:2) = 'x'":                         `2: rank \d: bad substring: C\(0:2\)`,
		"real a(3), b(4) | a = b + 1":                          `2: rank \d: lengths differ`,
		"real a(3), b(4) | a = a*b":                            `2: rank \d: lengths differ`,
		"i = 1/(myProc - 1)":                                   `1: rank 1: division by zero`,
		"do i = 1, 2, n | end do":                              `1: rank \d: the step of the loop is 0`,
		"if (myProc == 0) read *, i":                           `1: rank 0: READ: bad input: "word" is not an INTEGER`,
		"if (myProc == 0) read '(/i3)', i":                     `1: rank 0: READ: missing input`,
		"if (myProc == 1) read *, i":                           `1: rank 1: READ: .*only rank 0 has standard input`,
		"print '(i3)', x":                                      `1: rank \d: WRITE: the item is REAL`,
		"open (8, file='absent', status='old')":                `1: rank \d: OPEN: .*absent`,
		"x = y@nProc":                                          `1: rank \d: the address @3 is outside 0 to 2`,
		"x@(-1) = 1":                                           `1: rank \d: the address @-1 is outside 0 to 2`,
		"x@3 = +{y}":                                           `1: rank \d: the address @3`,
		"x@(myProc + 1) = y@7":                                 `1: rank \d: the address @7`,
		"x@(myProc/2) = y@myProc":                              `1: rank 0: ranks 0 and 1 both send to rank 0`,
		"real a(3) | a(1:2)@0 = a@1":                           `2: rank 0: lengths differ: the value from rank 1 has 3 .* 2`,
		"real a(3) | a(1:1 + myProc/2) = +{a(1:1 + myProc/2)}": `2: lengths differ` + differ,
		"real a(3) | a(1:myProc) = +{a(1:myProc)}":             `2: (lengths differ|deadlock)`,
		"i = myProc | x = y@i":                                 `2: addresses differ` + differ,
		"i = myProc | x@myProc = y@(mod(myProc + i, 3))":       `2: (addresses differ|deadlock)`,
		"i = k{j, myProc + 1}" + modular:                       `1: the operator's further arguments differ`,
		"if (myProc > 0) x = +{y} | z = +{y}":                  `1: statements differ` + differ,
		"if (myProc == 1) x@0 = y@1":                           `1: statements differ` + differ,
		"if (myProc == 2) stop | x = +{y}":                     `2: deadlock.*rank 2: is at the end of the program`,
		"do i = 0, myProc | call Synchronize | end do":         `2: statements differ`,

		"if (myProc == 0) call total(x) | if (myProc > 0) call total(y)" + wrapper: `5: statements differ.*called from`,
	} {
		for _, on := range []string{"goroutine", "sim"} {
			t.Run(on+"/"+program, func(t *testing.T) {
				tr := brief(program)
				tr.Input = "word\n"
				_, err := tr.run(t, on, 3)
				expectError(t, err, want)
			})
		}
	}
}
