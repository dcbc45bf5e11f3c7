package pfortran_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A grammar makes random text. In a rule, <name> stands for one of that rule's choices, and <2-9> for a number.
// Where the text is deep already, only a rule's first choice is taken.
type grammar map[string][]string

var hole = regexp.MustCompile(`<([a-z]+|\d+-\d+)>`)

func (g grammar) expand(random *rand.Rand, text string, depth int) string {
	return hole.ReplaceAllStringFunc(text, func(name string) string {
		name = strings.Trim(name, "<>")
		if first, last, isRange := strings.Cut(name, "-"); isRange {
			low, _ := strconv.Atoi(first) // the pattern has matched digits
			high, _ := strconv.Atoi(last)
			return strconv.Itoa(low + random.IntN(high-low+1))
		}
		choices := g[name]
		if depth <= 0 && (name == "int" || name == "real" || name == "test" || name == "text" || name == "stmt") {
			choices = choices[:1]
		}
		return g.expand(random, choices[random.IntN(len(choices))], depth-1)
	})
}

// programs keep their values small, so that nothing overflows, and use only operations that IEEE 754 rounds exactly.
var programs = grammar{
	"ivar": {"i1", "i2", "i3", "m(<1-20>)", "t(<0-2>, <1-3>)", "m(1 + mod(abs(i1), 20))"},
	"rvar": {"x", "y", "d", "e", "a(<1-20>)", "b(<1-20>)"},
	"inum": {"<ivar>", "<ivar>", "<0-99>", "(-<1-9>)"},
	"rnum": {"<rvar>", "<rvar>", "<0-20>.<0-99>", "<1-9>.<0-999>d-<0-2>"},
	"int": {
		"<inum>", "<int> + <int>", "<int> - (<int>)", "mod(<int>, 97)*<inum>", "(<int>)/(1 + abs(<inum>))",
		"max(<int>, <int>, <inum>)", "isign(<int>, <int>)", "dim(<int>, <int>)", "nint(small(dble(<real>)))",
		"int(small(dble(<real>)))", "mod(<int>, 9)**<0-3>", "ieor(<int>, <int>)", "ishft(iand(<int>, 255), <0-8> - 4)",
		"index(<text>, s(<1-3>:4))", "ichar(s(3:3))", "twist(<int>, <int>)", "int(mod(1234567_8*(<int>), 1009_8))",
	},
	"real": {
		"<rnum>", "<real> + <real>", "<real> - (<real>)", "<rnum>*(<real>)", "(<real>)/(0.5 + abs(<real>))",
		"<real> + <int>", "sqrt(abs(<real>))", "amin1(real(<real>), x)", "dmax1(dble(<real>), d)", "(<real>)**2",
		"aint(<real>)", "anint(<real>)", "(-(<real>))", "mod(dble(<real>), 3.7d0)", "float(<int>)", "<rvar>**3",
		"sign(x, real(<real>) + 0.123)", "dprod(x, y)", "mean(real(<real>), y)",
	},
	"test": {
		"<inum> <order> <inum>", "<int> <order> <int>", "<real> <order> <real>", "<text> <order> <text>", "l",
		"<test> .and. <test>", "<test> .or. <test>", "(.not. (<test>))", "((<test>) .neqv. (<test>))",
	},
	"order": {".lt.", ".ge.", "==", "/=", "<=", ">"},
	"text":  {"s(<1-4>:<3-8>)", "'ab<0-99>'", "<text> // <text>", "char(65 + mod(abs(<int>), 26))"},
	"simple": {
		"<ivar> = mod(<int>, 1000)", "<rvar> = small(dble(<real>))", "<rvar> = mod(<int>, 100)", "l = <test>",
		"s(<1-4>:) = <text>", "a(2:20:2) = a(10:1:-1)/2 + b(3:12)/4", "t(:, 1:2) = t(:, 2:3) - m(<1-20>)/9",
		"call swap(i<1-3>, m(<1-20>))", "call halve(b(<1-15>), <0-5>)",
	},
	"each": {
		"a(k) = (a(k<near>) + b(k<near>))/2", "b(k) = b(k<near>)/2 - x*a(k<near>)/200", "d = d + a(k)*b(k<near>)/99999",
		"m(k) = mod(m(k<near>) + k*i1, 100)", "y = max(y, a(k))", "if (a(k) > x) i2 = i2 + 1",
	},
	"near": {"", "", " - 1", " + 1"},
	"stmt": {
		"<simple>", "<simple>", "<simple>", "<stmt>\n<stmt>", "if (<test>) <simple>",
		"if (<test>) then\n<stmt>\nelse if (<test>) then\n<stmt>\nelse\n<stmt>\nend if",
		"do k = <2-6>, <9-19>\n<each>\n<each>\nend do", "do k = 19, 2, -<1-2>\n<each>\nend do",
		"do k = 1, <0-5>\nif (<test>) cycle\n<simple>\nif (<test>) exit\n<simple>\nend do",
		"k = 0\ndo while (k < 3 .and. (<test>))\nk = k + 1\n<simple>\nend do",
	},
}

const (
	routine = `subroutine case%d
implicit real*8 (b, d, e), logical (l)
dimension a(20), b(20), m(20), t(0:2, 3)
integer t, twist
real*8 small
real mean
character*8 s
data i1, i2, i3, k, x, y, d, e, l, s, t /3, -40, 7, 0, 1.5, -0.3, 2.2d0, 1d-3, .true., 'fortran', 4*5, 5*-2/
mean(x, y) = (x + y)/2
do k = 1, 20
m(k) = k*k - 90; a(k) = k/7.0; b(k) = 3 - k/3d0
end do
` + "%send\n"
	report = "\nprint '(6i12, l2, 1x, a, 4es25.16)', " +
		"i1, i2, i3, k, t(1, 2), <int>, l, s, x + 0.5, y + 0.5, d + 0.5, <real> + 0.5\n"
	helpers = `real*8 function small(v)
real*8 v
small = mod(v, 100d0)
end
integer function twist(i, j)
if (i - j) 1, 2, 3
1 twist = i; return
2 twist = 0; return
3 twist = j - i/2
end
subroutine swap(i, j)
k = i; i = j; j = k
end
subroutine halve(v, n)
real*8 v(*)
do 1 i = 1, n
1 v(i) = v(i)/2
end
`
)

func randomProgram(random *rand.Rand) string {
	var main, routines string
	for i := range 10 {
		body := strings.Repeat("<stmt>\n<stmt>"+report, 6) + "print '(20i5/(5es25.16))', m, a + 0.5, b + 0.5\n"
		main += fmt.Sprintf("call case%d\n", i)
		routines += fmt.Sprintf(routine, i, programs.expand(random, body, 4))
	}
	return "program cases\n" + main + "end\n" + routines + helpers
}

var formats = grammar{
	"i": {"<0-9>", "-<1-999>", "<1-999999>", "0", "-<1-999999999>_8*<1-9999>"},
	"r": {"<sign><0-999>.<0-9999><power>", "<sign>0.<0-99>5", "<sign>9.9999<0-9><power>", "<sign>0.0",
		"<sign><0-99>.5"},
	"sign":  {"", "", "-"},
	"power": {"", "", "d0", "e<sign><0-30>", "d<sign><0-9>", "d<sign><90-300>"},
	"iedit": {"i<1-12>", "i0", "i<5-12>.<0-5>", "i0.<1-5>"},
	"redit": {
		"f<1-14>.<0-6>", "f<8-25>.<0-9>", "f0.<1-6>", "e<6-20>.<1-9>", "es<6-20>.<0-9>", "d<8-20>.<1-9>",
		"e<9-20>.<1-5>e<1-4>", "<0-3>p, e<9-20>.<3-8>, 0p", "-<1-2>p, d<9-20>.<3-8>, 0p",
		"<sign><1-3>p, f<5-20>.<0-5>, 0p", "1p, es<9-20>.<1-6>, 0p",
	},
	"move": {"<1-5>x", "t<1-30>", "tl<1-9>", "tr<1-4>", "/", ":", "'it''s'", `"|"`, "sp", "ss"},
	"stmt": {
		"(<iedit>, <move>, <redit>)\n<i>, <r>",
		"(<redit>, <move>, <redit>, <move>, <move>)\n<r>, <r>, <r>",
		"(a, <1-3>(<iedit>, <move>), <move>)\n'n', <i>, <i>, <i>, <i>",
		"(<move>, l<1-4>, a<1-9>, <move>, 2(<redit>, 2(<iedit>)), 'end')\n.true., 'abcde', <r>, <i>, <i>, <r>, <i>",
		"(<2-3>f<6-12>.<0-3>, <move>)\n(k*<0-9>.<1-999>, k = 1, <0-7>)",
		"(<redit>)\n<r>, <r>, <r>",
	},
	"field":  {"<0-99999>", " -<1-99> ", "<0-9>.<0-99>", "<1-9>e<0-9>", "<1-9>.5d-<1-9>", "", "1 2"},
	"fields": {"bn", "bz", "<1-2>p", "<1-2>x", "t1"},
}

func randomFormats(random *rand.Rand) string {
	text := "program formats\ncharacter*20 line\nreal*8 d\n"
	for label := 1; label <= 400; label++ {
		format, items, _ := strings.Cut(formats.expand(random, "<stmt>", 9), "\n")
		text += fmt.Sprintf("print '(i0)', %d\nprint %[1]d, %s\n%[1]d format %[3]s\n", label, items, format)
		if label%8 == 0 {
			text += formats.expand(random, "line = '<field>'\nread (line, '(<fields>, f9.<0-3>)', iostat=k) d\n", 9) +
				"if (k == 0) print '(es25.16)', d\n"
		}
	}
	return text + "end\n"
}

func TestRandomProgramsPrintWhatGfortranPrints(t *testing.T) {
	need(t, "gfortran")
	for name, generate := range map[string]func(*rand.Rand) string{"programs": randomProgram, "formats": randomFormats} {
		for seed := range uint64(2 * *effort) {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				text := generate(rand.New(rand.NewPCG(seed, 0)))
				program := build(t, text, "gfortran", "-std=legacy", "-ffree-line-length-none", "-ffp-contract=off")
				want := output(t, command(t, program), "")
				got, err := written(text).run(t, "goroutine", 1)
				must(t, err)
				expectLines(t, text, got, want)
			})
		}
	}
}

func TestARandomProgramsTranslationPrintsTheSame(t *testing.T) {
	need(t, "gfortran", "mpif90", "mpirun")
	for seed := range uint64(*effort) {
		tr := written(randomProgram(rand.New(rand.NewPCG(seed, 1))))
		want, err := tr.run(t, "goroutine", 1)
		must(t, err)
		expectLines(t, string(tr.Source.Bytes), output(t, mpirun(t, 1, tr.translated(t, "-ffp-contract=off")), ""),
			want)
	}
}

func expectLines(t *testing.T, program, got, want string) {
	t.Helper()
	these, those := strings.Split(got+"\nend", "\n"), strings.Split(want+"\nend", "\n")
	for i := range min(len(these), len(those)) {
		if these[i] != those[i] {
			t.Fatalf("line %d is\n%q, want\n%q, after %q. The program is:\n%s",
				i+1, these[i], those[i], those[max(0, i-3):i], program)
		}
	}
	if len(those) < 50 {
		t.Errorf("the program printed only:\n%s", want)
	}
}
