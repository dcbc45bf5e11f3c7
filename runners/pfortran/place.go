package pfortran

import (
	"fmt"
	"hash/crc32"
	"math"
	"reflect"
	"runtime"

	"github.com/gongbench/gong/transport"
)

// A site is a place in the program, relative to a fixed one, since the ranks' binaries may load at different addresses.
type site int32

var origin = reflect.ValueOf(runtime.Callers).Pointer()

// The lowest sites are the lines of a source program. No Go code lies so far from the origin.
const (
	lineZero site = math.MinInt32
	maxLine       = 1 << 24
)

// A Place is the identity of a statement: ranks agree on a statement only if they have it at the same Place.
// By default it is the line of Go that calls this package.
type Place struct {
	site site
	// digest sums up the file and line: inlining gives one line several sites.
	digest uint32
	// calledFrom is the source line that called the statement's routine, or 0.
	calledFrom uint16
}

// Caller returns the Place of a call: 0 is the call of Caller itself, 1 that of the function around it, and so on.
func Caller(skip int) Place {
	var stack [1]uintptr
	runtime.Callers(2+skip, stack[:])
	return Place{site: site(stack[0] - origin), digest: crc32.ChecksumIEEE([]byte(transport.Site(stack[:])))}
}

// Line returns the Place of a line in the file that [Process.SetSource] names.
func Line(line int) Place {
	return Place{site: lineZero + site(min(max(line, 0), maxLine)), digest: uint32(line)}
}

// With returns a Place that is also told apart by a value on which all ranks must agree.
func (p Place) With(value uint64) Place {
	p.digest = uint32(mix(mix(uint64(p.digest), uint32(value)), uint32(value>>32)) >> 32)
	return p
}

// CalledFrom returns a Place that is also told apart by the source line that called its routine.
func (p Place) CalledFrom(line int) Place {
	if line <= math.MaxUint16 {
		p.calledFrom = uint16(line)
	}
	return p.With(uint64(line))
}

// At gives the next statement an explicit Place, and returns f. A function that wraps a statement needs it to keep
// its callers' statements apart: pfortran.Sum(f.At(pfortran.Caller(1)), x).
func (f *Process) At(place Place) *Process {
	f.next, f.explicit = place, true
	return f
}

// SetSource names the file of the Places that [Line] returns.
func (f *Process) SetSource(file string) { f.sourceFile = file }

func (s site) isLine() bool { return s <= lineZero+maxLine }

// inSource returns the "FILE:LINE" with which an error at a line begins.
func (p *places) inSource(s site) string { return fmt.Sprintf("%s:%d", p.sourceFile, s-lineZero) }

func (p *places) name(s site) string {
	if s.isLine() {
		return fmt.Sprintf("line %d", s-lineZero)
	}
	return transport.Site([]uintptr{origin + uintptr(s)})
}

// A trail is the return addresses of the three innermost frames. It reaches the program's own frame even through a
// wrapper that the compiler made, and so decides the place.
type trail struct{ first, second, third uintptr }

// places remembers where trails lead, because runtime.Callers takes as long as a whole reduction.
type places struct {
	sourceFile string
	// next is the Place of the next statement, if that is explicit.
	next     Place
	explicit bool
	known    map[trail]Place
	// latest answers without hashing all of a trail.
	latest [16]struct {
		trail
		Place
	}
}

// caller returns the place from which its own caller was called.
//
//go:noinline
func (p *places) caller() Place {
	if p.explicit {
		p.explicit = false
		return p.next
	}
	var t trail
	t.first, t.second, t.third = returnAddresses()
	latest := &p.latest[(t.first^t.second)%uintptr(len(p.latest))]
	if latest.trail == t {
		return latest.Place
	}
	at, ok := p.known[t]
	if !ok {
		at = Caller(2)
		if p.known == nil {
			p.known = make(map[trail]Place)
		}
		p.known[t] = at
	}
	latest.trail, latest.Place = t, at
	return at
}
