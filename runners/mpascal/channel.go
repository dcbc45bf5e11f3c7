package mpascal

import (
	"fmt"
	"math"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

// A Channel carries Ts from any process to the one whose port it is, in order from each writer.
// It is a plain value, which can be a parameter or be written to another channel.
type Channel[T any] struct{ array, index int32 }

// Channels is an array of channels, or a part of one.
type Channels[T any] struct{ array, first, count int32 }

// NewChannel declares a channel whose writers never wait.
func NewChannel[T any](m *Program, name string) Channel[T] {
	return declareChannels[T](m, &array{name: name, length: 1}).At(0)
}

// NewChannels declares an array of n such channels. Those never used take no memory.
func NewChannels[T any](m *Program, name string, n int) Channels[T] {
	return declareChannels[T](m, &array{name: name, length: n, indexed: true})
}

// NewSyncChannel declares a channel whose writer waits until all that it wrote has been read.
func NewSyncChannel[T any](m *Program, name string) Channel[T] {
	return declareChannels[T](m, &array{name: name, length: 1, synchronous: true}).At(0)
}

// NewSyncChannels declares an array of n synchronous channels.
func NewSyncChannels[T any](m *Program, name string, n int) Channels[T] {
	return declareChannels[T](m, &array{name: name, length: n, indexed: true, synchronous: true})
}

func declareChannels[T any](m *Program, a *array) Channels[T] {
	m.declare(plain.Check[T]())
	m.declare(checkDeclarations(len(m.arrays)))
	if a.length < 0 || a.length > math.MaxInt32 {
		m.declare(fmt.Errorf("%s has %d channels: an array has 0 to %d", a.name, a.length, math.MaxInt32))
	}
	a.used = map[int]*channel{}
	m.arrays = append(m.arrays, a)
	return Channels[T]{array: int32(len(m.arrays)), count: int32(a.length)}
}

// Len returns the number of channels.
func (c Channels[T]) Len() int { return int(c.count) }

// At returns channel i, from 0.
func (c Channels[T]) At(i int) Channel[T] {
	if i < 0 || i >= c.Len() {
		panic(fmt.Sprintf("channel %d of an array of %d", i, c.count))
	}
	return Channel[T]{c.array, c.first + int32(i)}
}

// Slice returns the channels from i up to, but not including, j: such as a row of a two-dimensional array.
func (c Channels[T]) Slice(i, j int) Channels[T] {
	if i < 0 || j < i || j > c.Len() {
		panic(fmt.Sprintf("channels %d up to %d of an array of %d", i, j, c.count))
	}
	return Channels[T]{c.array, c.first + int32(i), int32(j - i)}
}

func (c Channels[T]) span() span { return span{int(c.array), int(c.first), int(c.count)} }
func (c Channel[T]) span() span  { return span{int(c.array), int(c.index), 1} }

// Write sends a copy of the values, which may be none, as one message.
func (c Channel[T]) Write(p *Process, values ...T) { p.write(c.span(), transport.Bytes(values)) }

// Read waits for the next value.
func (c Channel[T]) Read(p *Process) (value T) {
	p.read(c.span(), transport.Bytes(plain.One(&value)))
	return value
}

// ReadInto waits for enough values to fill into, however they were written.
func (c Channel[T]) ReadInto(p *Process, into []T) { p.read(c.span(), transport.Bytes(into)) }

// Take waits for the next write, which may be empty, and returns what is unread of it without copying.
// The values are the caller's until it next reads or tests this channel.
func (c Channel[T]) Take(p *Process) []T { return transport.Values[T](p.take(c.span())) }

// Ready reports whether a write has arrived. If none has, the rank's other processes get a turn.
func (c Channel[T]) Ready(p *Process) bool { return p.isReady(c.span()) }
