package dense

import (
	_ "embed"
	"math"
	"strconv"
	"strings"
)

//go:embed loops_amd64.s
var assembly string

// Few test machines have AVX-512, and QEMU does not emulate it. So its loops also run here, through an interpreter
// of their source. That tests their logic and their bounds, though not their encoding or their speed.
func init() {
	l := portable()
	l.name, l.tileCols = "avx512-interpreted", avx512TileCols
	dot, tiles := instructions("dotAVX512"), instructions("tilesAVX512")
	l.dot = func(x, y []float64) float64 {
		m := machine{memory: [][]float64{x, y}}
		return m.run(dot, map[string]int{"x_base": 0, "y_base": segment, "x_len": len(x)})
	}
	l.tiles = func(c, a, b []float64, k, count, stride int) {
		m := machine{memory: [][]float64{c, a, b}}
		m.run(tiles, map[string]int{"c_base": 0, "a_base": segment, "b_base": 2 * segment, "k": k, "count": count, "stride": stride})
	}
	interpreted = append(interpreted, l)
}

// instructions returns the fields of each line of a function.
func instructions(function string) (code [][]string) {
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
		case "MOVSD":
			result = m.words(args[0], 1)[0]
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
	if op == "VMOVSD" || op == "VFMADD231SD" {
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
