package pfortran

import (
	"hash/crc32"
	"reflect"
	"runtime"

	"github.com/gongbench/gong/transport"
)

// A site is a place in the program, relative to a fixed one, since the ranks' binaries may load at different addresses.
type site int32

var origin = reflect.ValueOf(runtime.Callers).Pointer()

func (s site) String() string { return transport.Site([]uintptr{origin + uintptr(s)}) }

// A place is where a statement stands.
type place struct {
	site site
	// line is a digest of its file and line: inlining gives one line several sites.
	line uint32
}

// A trail is the return addresses of the three innermost frames. It reaches the program's own frame even through a
// wrapper that the compiler made, and so decides the place.
type trail struct{ first, second, third uintptr }

// places remembers where trails lead, because runtime.Callers takes as long as a whole reduction.
type places struct {
	known map[trail]place
	// latest answers without hashing all of a trail.
	latest [16]struct {
		trail
		place
	}
}

// caller returns the place from which its own caller was called.
//
//go:noinline
func (p *places) caller() place {
	var t trail
	t.first, t.second, t.third = returnAddresses()
	latest := &p.latest[(t.first^t.second)%uintptr(len(p.latest))]
	if latest.trail == t {
		return latest.place
	}
	at, ok := p.known[t]
	if !ok {
		var stack [1]uintptr
		runtime.Callers(3, stack[:])
		at = place{site(stack[0] - origin), crc32.ChecksumIEEE([]byte(transport.Site(stack[:])))}
		if p.known == nil {
			p.known = make(map[trail]place)
		}
		p.known[t] = at
	}
	latest.trail, latest.place = t, at
	return at
}
