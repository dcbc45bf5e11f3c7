package control

import (
	"errors"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"
)

const silence = 30 * time.Second

func TestQuietLinkLivesAndDeliversItsLastWords(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		a, b := New[int, string](near, silence), New[string, int](far, silence)
		defer b.Close()
		go a.Receive() //nolint:errcheck // It only hears heartbeats.
		time.AfterFunc(10*silence, func() {
			a.Send(new("goodbye"))
			a.Close()
		})
		if message, err := b.Receive(); err != nil || *message != "goodbye" {
			t.Fatal(message, err)
		}
		if _, err := b.Receive(); !errors.Is(err, io.EOF) {
			t.Errorf("after the close: %v", err)
		}
	})
}

func TestFrozenEndIsFoundWithinTheLimitAndBlocksNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := net.Pipe()
		link, start := New[int, []byte](near, silence), time.Now()
		for range 100 {
			link.Send(new(make([]byte, 1<<16)))
		}
		_, err := link.Receive()
		link.Close()
		if took := time.Since(start); !errors.Is(err, ErrSilent) || took < silence*8/10 || took > silence*9/10 {
			t.Errorf("%v after %v", err, took)
		}
	})
}

func TestStarvedEndGetsLongerButNotForEver(t *testing.T) {
	for starvedFor, want := range map[time.Duration]time.Duration{
		0: silence * 8 / 10, 2 * silence: 2 * silence, 100 * silence: silence * 58 / 10,
	} {
		synctest.Test(t, func(t *testing.T) {
			near, _ := net.Pipe()
			link, start := New[int, int](near, silence), time.Now()
			defer link.Close()
			link.Excuse(func() bool { return time.Since(start) < starvedFor })
			if _, err := link.Receive(); !errors.Is(err, ErrSilent) || time.Since(start) != want {
				t.Errorf("starved for %v: %v after %v, want %v", starvedFor, err, time.Since(start), want)
			}
		})
	}
}
