package dense

import (
	_ "embed"
	"math"
	"strconv"
	"strings"
	"unsafe"
)

//go:embed loops_amd64.s
var assembly string

// Few test machines have AVX-512, and QEMU does not emulate it. So its loops also run here, through an interpreter
// of their source. That tests their logic and their bounds, though not their encoding or their speed.
func init() {
	l := portable()
	l.name, l.tileCols = "avx512-interpreted", avx512TileCols
	// call runs a function of slices, which are named as in its source, and other arguments.
	call := func(function string, arguments map[string]int, names string, memory ...[]float64) float64 {
		for i, name := range strings.Fields(names) {
			arguments[name+"_base"], arguments[name+"_len"] = i*segment, len(memory[i])
		}
		m := machine{memory: memory}
		return m.run(instructions(function+"AVX512"), arguments)
	}
	l.dot = func(x, y []float64) float64 { return call("dot", map[string]int{}, "x y", x, y) }
	l.maxAbs = func(x []float64) float64 { return call("maxAbs", map[string]int{}, "x", x) }
	l.swap = func(x, y []float64) { call("swap", map[string]int{}, "x y", x, y) }
	l.axpy = func(y, x []float64, a float64) { call("axpy", map[string]int{"a": bitsOf(a)}, "y x", y, x) }
	l.scale = func(x []float64, a float64) { call("scale", map[string]int{"a": bitsOf(a)}, "x", x) }
	l.addInts = func(dst, src []int64) { call("addInts", map[string]int{}, "dst src", asReals(dst), asReals(src)) }
	l.combine = func(y, c, x []float64, k, inc, stride int) {
		call("combine", map[string]int{"k": k, "inc": inc, "stride": stride}, "y c x", y, c, x)
	}
	l.tiles = func(c, a, b []float64, k, count, stride int) {
		call("tiles", map[string]int{"k": k, "count": count, "stride": stride}, "c a b", c, a, b)
	}
	interpreted = append(interpreted, l)
}

func bitsOf(x float64) int { return int(math.Float64bits(x)) }

func asReals(x []int64) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(x))), len(x))
}

var parsed = map[string][][]string{}

// instructions returns the fields of each line of a function.
func instructions(function string) (code [][]string) {
	if code, known := parsed[function]; known {
		return code
	}
	defer func() { parsed[function] = code }()
	_, body, _ := strings.Cut(assembly, "TEXT ·"+function)
	body, _, _ = strings.Cut(body, "\tRET")
	for _, line := range strings.Split(body, "\n")[1:] {
		if fields := strings.Fields(strings.ReplaceAll(line, ",", "")); len(fields) > 0 && fields[0] != "//" {
			code = append(code, fields)
		}
	}
	return code
}

// segment is the distance between the addresses of a function's slices.
const segment = 1 << 32

type machine struct {
	memory   [][]float64
	integers map[string]int
	vectors  [32][8]float64
}

func (m *machine) integer(operand string) int {
	if text, immediate := strings.CutPrefix(operand, "$"); immediate {
		value, _ := strconv.ParseInt(text, 0, 64)
		return int(value)
	}
	name, _, _ := strings.Cut(operand, "+")
	return m.integers[name]
}

// words returns the first n words of a vector register, or those at an address.
func (m *machine) words(operand string, n int) []float64 {
	if offset, register, inMemory := strings.Cut(strings.TrimSuffix(operand, ")"), "("); inMemory {
		displacement, _ := strconv.Atoi(offset)
		address := m.integers[register] + displacement
		return prefix(m.memory[address/segment][address%segment/8:], n)
	}
	number, _ := strconv.Atoi(operand[1:])
	return m.vectors[number][:n]
}

func (m *machine) run(code [][]string, arguments map[string]int) (result float64) {
	m.integers = arguments
	for i := range m.vectors {
		for j := range m.vectors[i] {
			m.vectors[i][j] = math.NaN()
		}
	}
	labels, flags := map[string]int{}, 0
	for at, line := range code {
		labels[line[0]] = at
	}
	for at := 0; at < len(code); at++ {
		switch op, args := code[at][0], code[at][1:]; op {
		case "MOVQ":
			m.integers[args[1]] = m.integer(args[0])
		case "ADDQ":
			m.integers[args[1]] += m.integer(args[0])
		case "SUBQ":
			m.integers[args[1]] -= m.integer(args[0])
		case "SHLQ":
			m.integers[args[1]] <<= m.integer(args[0])
		case "DECQ":
			m.integers[args[0]]--
			flags = m.integers[args[0]]
		case "CMPQ":
			flags = m.integer(args[0]) - m.integer(args[1])
		case "JL", "JGE", "JNZ":
			if op == "JL" && flags < 0 || op == "JGE" && flags >= 0 || op == "JNZ" && flags != 0 {
				at = labels[args[0]+":"]
			}
		case "MOVSD", "VMOVQ":
			if strings.HasPrefix(args[1], "ret") {
				result = m.words(args[0], 1)[0]
			} else {
				m.words(args[1], 1)[0] = math.Float64frombits(uint64(m.integer(args[0])))
			}
		case "PREFETCHT0", "VZEROUPPER":
		default:
			if !strings.HasSuffix(op, ":") {
				m.vector(op, args)
			}
		}
	}
	return result
}

func (m *machine) vector(op string, args []string) {
	target := args[len(args)-1]
	lanes := map[byte]int{'X': 2, 'Y': 4}[target[0]]
	if strings.HasSuffix(op, "SD") && op != "VBROADCASTSD" {
		lanes = 1
	} else if lanes == 0 {
		lanes = 8
	}
	in := func(operand, lane int) float64 { return m.words(args[operand], lane+1)[lane] }
	var out [8]float64
	for i := range lanes {
		switch op {
		case "VXORPD":
			out[i] = math.Float64frombits(math.Float64bits(in(0, i)) ^ math.Float64bits(in(1, i)))
		case "VMOVUPD", "VMOVSD":
			out[i] = in(0, i)
		case "VBROADCASTSD":
			out[i] = in(0, 0)
		case "VADDPD":
			out[i] = in(1, i) + in(0, i)
		case "VSUBPD":
			out[i] = in(1, i) - in(0, i)
		case "VFMADD231PD", "VFMADD231SD":
			out[i] = math.FMA(in(0, i), in(1, i), in(2, i))
		case "VFNMADD231PD", "VFNMADD231SD":
			out[i] = math.FMA(-in(0, i), in(1, i), in(2, i))
		case "VMULPD", "VMULSD":
			out[i] = in(1, i) * in(0, i)
		case "VMAXPD":
			out[i] = max(in(1, i), in(0, i))
		case "VANDPD":
			out[i] = math.Float64frombits(math.Float64bits(in(0, i)) & math.Float64bits(in(1, i)))
		case "VPADDQ":
			out[i] = math.Float64frombits(math.Float64bits(in(0, i)) + math.Float64bits(in(1, i)))
		case "VEXTRACTF64X4", "VEXTRACTF128":
			out[i] = in(1, m.integer(args[0])*lanes+i)
		case "VUNPCKHPD":
			out[i] = in(1-i, 1)
		default:
			panic("the interpreter lacks " + op)
		}
	}
	copy(m.words(target, lanes), out[:])
}
