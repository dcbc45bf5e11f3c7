package tcp

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/gongbench/gong/transport/internal/remote"
)

// ErrRejected means that the other end is not part of this run, so that trying again is useless.
var ErrRejected = errors.New("connection rejected")

// A greeting is the magic, the padded version and a nonce. Everything in the handshake has a fixed size, so a
// stranger decides nothing about memory.
type greeting [len(magic) + versionSize + 32]byte

const (
	magic       = "GONG"
	versionSize = 60
)

func newGreeting(version string) (g greeting) {
	copy(g[:len(magic)+versionSize], magic+version)
	rand.Read(g[len(magic)+versionSize:])
	return g
}

func (g *greeting) version() []byte {
	return bytes.TrimRight(g[len(magic):len(magic)+versionSize], "\x00")
}

func (g *greeting) read(conn net.Conn) error {
	if _, err := io.ReadFull(conn, g[:]); err != nil {
		return err
	}
	if !bytes.HasPrefix(g[:], []byte(magic)) {
		return fmt.Errorf("%w: the other end is not Gong", ErrRejected)
	}
	return nil
}

func (g *greeting) agrees(theirs *greeting) error {
	if !bytes.Equal(g.version(), theirs.version()) {
		return fmt.Errorf("%w: the other end runs Gong %q and this one %q: use one build on every host",
			ErrRejected, theirs.version(), g.version())
	}
	return nil
}

// proof covers both nonces, so it cannot be replayed, and the role, so it cannot be reflected.
func proof(secret, role string, dialer, listener *greeting) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(role))
	mac.Write(dialer[:])
	mac.Write(listener[:])
	return mac.Sum(nil)
}

func expect(conn net.Conn, proof []byte) error {
	var given [sha256.Size]byte
	if _, err := io.ReadFull(conn, given[:]); err != nil {
		return err
	}
	if !hmac.Equal(given[:], proof) {
		return fmt.Errorf("%w: the two ends have different secrets", ErrRejected)
	}
	return nil
}

// introduce is the dialer's half of the handshake.
func introduce(conn net.Conn, secret, version string) error {
	ours, theirs := newGreeting(version), greeting{}
	if _, err := conn.Write(ours[:]); err != nil {
		return err
	}
	if err := theirs.read(conn); err != nil {
		return err
	}
	if err := ours.agrees(&theirs); err != nil {
		return err
	}
	if _, err := conn.Write(proof(secret, "dialer", &ours, &theirs)); err != nil {
		return err
	}
	return expect(conn, proof(secret, "listener", &ours, &theirs))
}

// challenge is the listener's half. It proves itself second, so a stranger gets nothing to guess the secret against.
func challenge(conn net.Conn, secret string) error {
	ours, theirs := newGreeting(remote.Version()), greeting{}
	if err := theirs.read(conn); err != nil {
		return err
	}
	if _, err := conn.Write(ours[:]); err != nil {
		return err
	}
	if err := ours.agrees(&theirs); err != nil {
		return err
	}
	if err := expect(conn, proof(secret, "dialer", &theirs, &ours)); err != nil {
		_, _ = conn.Write(make([]byte, sha256.Size)) // A wrong proof tells the dialer that the secrets differ.
		return err
	}
	_, err := conn.Write(proof(secret, "listener", &theirs, &ours))
	return err
}

// Dial connects to a listener made by Guard. Each end proves that it knows the secret, which never crosses the network.
func Dial(ctx context.Context, network, address, secret string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	if err := during(ctx, conn, func() error { return introduce(conn, secret, remote.Version()) }); err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("connecting to %s: %w", address, err)
	}
	return conn, nil
}

// during cuts an exchange on conn short if the context ends.
func during(ctx context.Context, conn net.Conn, exchange func() error) error {
	stop := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Unix(1, 0)) })
	err := exchange()
	if !stop() {
		return context.Cause(ctx)
	}
	return err
}
