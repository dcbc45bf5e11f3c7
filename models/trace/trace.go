// Package trace holds what a program did, operation by operation, and prices it on any machine without running it.
package trace

import "github.com/gongbench/gong/models"

// A Trace is one whole run. It fixes p, and which message each receive took: the oldest from the rank that it names.
type Trace struct {
	// Label says what ran.
	Label string `json:"label,omitempty"`
	// Runner and Transport are those of the run, where they are known.
	Runner    string `json:"runner,omitempty"`
	Transport string `json:"transport,omitempty"`
	// Abstract means that the timestamps and pauses are in an abstract machine's units, not in seconds.
	Abstract bool `json:"abstract,omitempty"`
	// Rate is the number of such units in a second, in a prediction on a machine that says.
	Rate float64 `json:"-"`
	// Ranks has each rank's events, in order.
	Ranks [][]Event `json:"ranks,omitempty"`
}

// An Op is what a rank did.
type Op string

// The operations.
const (
	Compute Op = "compute"
	Send    Op = "send"
	Receive Op = "receive"
	Barrier Op = "barrier"
	Pause   Op = "pause"
	Mark    Op = "mark"
)

// An Event is one operation of one rank.
type Event struct {
	Op Op `json:"op"`
	// Peer is the other end of a Send or a Receive, and Load what a Send carries.
	Peer int         `json:"peer,omitempty"`
	Load models.Load `json:"load,omitzero"`
	// Work belongs to a Compute, Duration to a Pause and Label to a Mark. A Compute whose operations were estimated
	// from its time has that time as its Duration.
	Work     models.Work `json:"work,omitzero"`
	Duration float64     `json:"duration,omitempty"`
	Label    string      `json:"label,omitempty"`
	// Start and End are the rank's clock around the operation. Pricing never reads them.
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}
