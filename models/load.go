package models

// The labels that bound a program's timed region.
const (
	RegionStart = "region start"
	RegionStop  = "region stop"
)

// A Load says what a message carries, for counting and pricing.
type Load struct {
	Kind Kind `json:"kind,omitempty"`
	// Words is the payload in 8-byte words, rounded up. Headers are not payload.
	Words int `json:"words,omitempty"`
	// Requests is the number of the program's puts, gets and sends that the message combines. 0 means 1.
	Requests int `json:"requests,omitempty"`
	// Fetch is the words that the message asks for, and that will come back in a Reply.
	Fetch int `json:"fetch,omitempty"`
}

// A Kind says how a message is counted and priced. Saved traces hold these numbers.
type Kind uint8

// The kinds of message.
const (
	// Payload is counted and priced.
	Payload Kind = iota
	// Reply is payload that answers a Fetch. The BSP model charged its words to the superstep of the request.
	Reply
	// Signal is protocol traffic: it crosses the network and costs its delay, but is not counted.
	Signal
	// Creation and Termination are signals with software overheads of their own.
	Creation
	Termination
	// Bookkeeping is neither counted nor priced.
	Bookkeeping
)
