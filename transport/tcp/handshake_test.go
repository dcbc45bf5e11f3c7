package tcp

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"testing"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/remote"
)

func connect(t *testing.T, address string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestStrangersDoNotHarmTheRun(t *testing.T) {
	c, addresses := listen(t, 2)
	if _, err := Dial(t.Context(), "tcp", addresses[0], "another secret"); !errors.Is(err, ErrRejected) || !strings.Contains(err.Error(), "different secrets") {
		t.Errorf("a wrong secret gave %v", err)
	}
	if err := introduce(connect(t, addresses[0]), secret, "1/v0.0.1"); !errors.Is(err, ErrRejected) || !strings.Contains(err.Error(), "v0.0.1") {
		t.Errorf("another version gave %v", err)
	}
	noise, oversized := make([]byte, 4096), newHeader(1<<32-1, 0)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, garbage := range [][]byte{noise, append(oversized[:], noise...), append([]byte(magic), noise...)} {
		conn := connect(t, addresses[0])
		_, _ = conn.Write(garbage)
		if reply, _ := io.ReadAll(conn); len(reply) > len(greeting{}) {
			t.Errorf("garbage got %d bytes in reply", len(reply))
		}
	}
	oldest := connect(t, addresses[0])
	for range mostStrangers {
		connect(t, addresses[0])
	}
	if reply, _ := io.ReadAll(oldest); len(reply) > 0 {
		t.Errorf("a silent connection got %q", reply)
	}
	if err := c.join(t, addresses).Run(2, func(ep transport.Endpoint) { ep.Barrier(0) }); err != nil {
		t.Error(err)
	}
}

// A tap records both directions of a connection.
type tap struct {
	net.Conn
	sent, received bytes.Buffer
}

func (t *tap) Read(p []byte) (int, error)  { return io.TeeReader(t.Conn, &t.received).Read(p) }
func (t *tap) Write(p []byte) (int, error) { return io.MultiWriter(t.Conn, &t.sent).Write(p) }

func TestRecordedHandshakeIsUseless(t *testing.T) {
	_, addresses := listen(t, 1)
	recorded := &tap{Conn: connect(t, addresses[0])}
	if err := introduce(recorded, secret, remote.Version()); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(recorded.sent.String()+recorded.received.String(), secret) {
		t.Error("the secret crossed the network")
	}
	replay := func(recording []byte, half func(net.Conn) error) {
		ours, theirs := net.Pipe()
		defer ours.Close() //nolint:errcheck // A pipe's Close cannot fail.
		go func() { _, _ = io.Copy(io.Discard, theirs) }()
		go func() { _, _ = theirs.Write(recording) }()
		if err := half(ours); !errors.Is(err, ErrRejected) {
			t.Errorf("a replay gave %v", err)
		}
	}
	replay(recorded.sent.Bytes(), func(conn net.Conn) error { return challenge(conn, secret) })
	replay(recorded.received.Bytes(), func(conn net.Conn) error { return introduce(conn, secret, remote.Version()) })
}

func TestEmptySecretIsRefused(t *testing.T) {
	if _, err := Listen("127.0.0.1:0", ""); err == nil {
		t.Error("a node listens with no secret")
	}
}
