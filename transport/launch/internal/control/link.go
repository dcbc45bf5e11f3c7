// Package control is the connection between a supervisor and a worker: typed messages, and heartbeats.
package control

import (
	"bufio"
	"encoding/gob"
	"errors"
	"math"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// ErrSilent ends a link whose other end is frozen or out of reach.
var ErrSilent = errors.New("silent")

const (
	// A link sends so many heartbeats in each silence limit, and gives up after missing tolerated of them in a
	// row. That leaves a tenth of the limit in which to end the run.
	beatsPerLimit = 10
	tolerated     = 8
	// An end that is only starved may miss so many more.
	excusable = 5 * beatsPerLimit
	// flushLimit bounds Close when the other end reads nothing.
	flushLimit = 500 * time.Millisecond
)

// An envelope without a message is a heartbeat.
type envelope[T any] struct{ Message *T }

// A Link receives messages of type In and sends messages of type Out.
type Link[In, Out any] struct {
	conn          net.Conn
	decoder       *gob.Decoder
	heard, silent atomic.Bool
	// missed counts the heartbeats that are overdue.
	missed  atomic.Int64
	starved atomic.Pointer[func() bool]

	mutex  sync.Mutex
	outbox []envelope[Out]
	posted chan struct{}

	closeOnce       sync.Once
	closing, closed chan struct{}
}

// New starts a link that ends within the silence limit if the other end stops. Keep calling its Receive.
func New[In, Out any](conn net.Conn, silence time.Duration) *Link[In, Out] {
	return start[In, Out](conn, silence, tolerated)
}

// NewPatient starts a link that sends heartbeats for the other end's limit, but waits for that end for ever.
func NewPatient[In, Out any](conn net.Conn, silence time.Duration) *Link[In, Out] {
	return start[In, Out](conn, silence, math.MaxInt)
}

func start[In, Out any](conn net.Conn, silence time.Duration, tolerated int) *Link[In, Out] {
	l := &Link[In, Out]{
		conn: conn, posted: make(chan struct{}, 1), closing: make(chan struct{}), closed: make(chan struct{}),
	}
	l.decoder = gob.NewDecoder(activityReader{conn, &l.heard})
	go l.write()
	go l.beat(silence/beatsPerLimit, tolerated)
	return l
}

// An activityReader takes any byte as a sign of life, so that a long message on a slow network is not silence.
type activityReader struct {
	conn  net.Conn
	heard *atomic.Bool
}

func (l activityReader) Read(buffer []byte) (int, error) {
	n, err := l.conn.Read(buffer)
	l.heard.Store(true)
	return n, err
}

// Receive waits for the next message. Any error means that the link has ended.
func (l *Link[In, Out]) Receive() (*In, error) {
	for {
		var received envelope[In]
		err := l.decoder.Decode(&received)
		if err != nil && l.silent.Load() {
			return nil, ErrSilent
		}
		if err != nil || received.Message != nil {
			return received.Message, err
		}
	}
}

// Send queues a message, and never waits. If it cannot be delivered, Receive fails.
func (l *Link[In, Out]) Send(message *Out) {
	l.mutex.Lock()
	l.outbox = append(l.outbox, envelope[Out]{message})
	l.mutex.Unlock()
	select {
	case l.posted <- struct{}{}:
	default:
	}
}

// Close sends what is queued and ends the link.
func (l *Link[In, Out]) Close() {
	l.closeOnce.Do(func() {
		_ = l.conn.SetWriteDeadline(time.Now().Add(flushLimit)) // fails only if the link has already ended
		close(l.closing)
	})
	<-l.closed
}

func (l *Link[In, Out]) write() {
	defer close(l.closed)
	buffered := bufio.NewWriter(l.conn)
	encoder := gob.NewEncoder(buffered)
	var err error
	for open := true; open; {
		select {
		case <-l.posted:
		case <-l.closing:
			open = false
		}
		l.mutex.Lock()
		batch := l.outbox
		l.outbox = nil
		l.mutex.Unlock()
		for i := 0; i < len(batch) && err == nil; i++ {
			if err = encoder.Encode(batch[i]); err != nil && buffered.Flush() == nil {
				// The message is at fault; after a network's fault, Receive may still have messages to read.
				open = false
			}
		}
		err = errors.Join(err, buffered.Flush())
	}
	_ = l.conn.Close() // nothing more is wanted of it
}

// beat counts ticks rather than time, so that a job suspended as a whole does not take the pause for silence.
func (l *Link[In, Out]) beat(interval time.Duration, tolerated int) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for missed := 0; missed < tolerated || missed < tolerated+excusable && l.isStarved(); missed++ {
		select {
		case <-l.closing:
			return
		case <-ticker.C:
		}
		l.Send(nil)
		if l.heard.Swap(false) {
			missed = -1
		}
		l.missed.Store(int64(missed) + 1)
	}
	l.silent.Store(true)
	_ = l.conn.Close() // Receive reports the silence
}

// Excuse gives the link a way to tell that the other end is waiting for a core or a disk, and so is not frozen.
func (l *Link[In, Out]) Excuse(starved func() bool) { l.starved.Store(&starved) }

func (l *Link[In, Out]) isStarved() bool {
	starved := l.starved.Load()
	return starved != nil && (*starved)()
}

// Fading reports whether the other end has missed half of the heartbeats that it may.
func (l *Link[In, Out]) Fading() bool { return l.missed.Load() >= tolerated/2 }

// Adopt takes over the socket with this descriptor, and keeps it from the process's children.
func Adopt(descriptor int) (net.Conn, error) {
	file := os.NewFile(uintptr(descriptor), "socket")
	conn, err := net.FileConn(file)
	return conn, errors.Join(err, file.Close())
}
