package transport

import "bytes"

// LongBody is the bytes from which a message's body skips the buffers. Shorter ones stay in cache, and copy cheaply.
const LongBody = 512 << 10

// A Direct endpoint can spare a long body its copies into and out of buffers. Runners use it through SendFrom and
// ReceiveInto, which work on every endpoint.
type Direct interface {
	// SendFrom is Send for the message that is head followed by body. Both stay the caller's.
	SendFrom(to int, head, body []byte, load Load)
	// ReceiveInto is Receive, but a message that fits the landing may go there. That one is returned without bytes.
	ReceiveInto(landing *Landing) (m Message, landed bool)
}

// A Landing is where a rank wants the body of a message that it waits for.
type Landing struct {
	// Prefix is how the message's head starts, and Head is the head's length.
	Prefix []byte
	Head   int
	Body   []byte
}

// Fits reports whether a message that has this length and start is the awaited one.
func (l *Landing) Fits(start []byte, length int) bool {
	return length == l.Head+len(l.Body) && len(start) >= l.Head && bytes.HasPrefix(start, l.Prefix)
}

// SendFrom sends a copy of head followed by body, as one message.
func SendFrom(ep Endpoint, to int, head, body []byte, load Load) {
	if direct, ok := ep.(Direct); ok && len(body) >= LongBody && len(head)+len(body) <= MaxMessage {
		direct.SendFrom(to, head, body, load)
		return
	}
	ep.Send(to, Join(ep, head, body), load)
}

// Join returns a buffer that holds head followed by body.
func Join(ep Endpoint, head, body []byte) []byte {
	buffer := ep.Allocate(len(head) + len(body))
	copy(buffer[copy(buffer, head):], body)
	return buffer
}

// ReceiveInto waits for a message from any rank, and reports whether its body has gone to the landing.
func ReceiveInto(ep Endpoint, landing *Landing) (m Message, landed bool) {
	if direct, ok := ep.(Direct); ok {
		return direct.ReceiveInto(landing)
	}
	return ep.Receive(), false
}
