package models

import "time"

// Probed is what gong probe measures beyond a machine's plain parameters, and what a forecast needs. Copies of a
// machine share it, and never change it: a forecast scales it by however far the plain parameters have been changed.
type Probed struct {
	// When, Gong, CPU and Cores say when, by which build and on what the machine was measured.
	When  time.Time `json:"when"`
	Gong  string    `json:"gong"`
	CPU   string    `json:"cpu"`
	Cores int       `json:"cores"`
	// Launches is the number of times that the ranks were started.
	Launches int `json:"launches"`
	// Busy is the share of the cores' time that other programs took meanwhile.
	Busy float64 `json:"busy,omitempty"`
	// Gate is the time of an empty timed region: how far apart the ranks start.
	Gate float64 `json:"gate"`
	// Links has the cost of a message in each kind of traffic. The first is the machine's plain link.
	Links []ProbedLink `json:"links,omitempty"`
	// Steps has each step's shapes, in ascending order.
	Steps map[string][]ProbedStep `json:"steps,omitempty"`
	// ComputeScatter and LinkScatter are the standard deviations, between launches, of the logarithm of a step's
	// time and of a message's.
	ComputeScatter float64 `json:"compute_scatter"`
	LinkScatter    float64 `json:"link_scatter"`
}

// A Traffic is how a program's messages flow, which changes what they cost: two that cross load both ends at once,
// and one that is never answered finds no warm buffer.
type Traffic struct {
	// Pattern is "ping-pong", "exchange" or "stream", and Rounds the number of such messages in a row.
	Pattern string `json:"pattern"`
	Rounds  int    `json:"rounds"`
	// InPlace says that messages are read where they arrive, and not copied out.
	InPlace bool `json:"in_place,omitempty"`
}

// A ProbedLink is the parts of a message's time in one kind of traffic, at each of the sizes in Words.
type ProbedLink struct {
	Traffic
	// WithinNode marks the link between ranks of one node of a cluster.
	WithinNode bool      `json:"within_node,omitempty"`
	Words      []float64 `json:"words"`
	Send       []float64 `json:"send"`
	Wire       []float64 `json:"wire"`
	Receive    []float64 `json:"receive"`
}

// A ProbedStep is the time of one of a step's operations at one shape, such as LU's block, and at each of the
// working sets in Bytes.
type ProbedStep struct {
	Shape float64 `json:"shape,omitempty"`
	// Plain marks the shape that is also among the machine's Steps.
	Plain   bool      `json:"plain,omitempty"`
	Bytes   []float64 `json:"bytes"`
	Seconds []float64 `json:"seconds"`
}
