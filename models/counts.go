package models

// Counts is what a program was counted to do in its timed region, or in its whole run if it marks none.
type Counts struct {
	// Messages, Words and Hops count payload between different ranks.
	Messages int64 `json:"messages"`
	Words    int64 `json:"words"`
	Hops     int64 `json:"hops"`
	// Supersteps has an entry for each barrier, and one for any work after the last.
	Supersteps BSPCost `json:"supersteps,omitempty"`
	// Work is all ranks' work together, an entry for each step and working-set class (a power of two), with
	// the class's mean Bytes weighted by operations.
	Work []Work `json:"work,omitempty"`
	// Sizes counts the payload messages (Y) by size class (X: the mean words in the class).
	Sizes []Point `json:"sizes,omitempty"`
	// Creations counts the messages that create a process.
	Creations int64 `json:"creations,omitempty"`
	// Chain is the most payload messages in a row of which each was sent after the one before had been received.
	Chain int `json:"chain,omitempty"`
	// OneWay is the words that ranks sent beyond those that they received.
	OneWay int64 `json:"one_way,omitempty"`
}

// A Simulation is the outcome of a run in virtual time: of its timed region, if it marks one.
type Simulation struct {
	// Time is the parallel time, and Sequential the sum of all ranks' work, in the machine's unit.
	Time       float64 `json:"time"`
	Sequential float64 `json:"sequential"`
	// Ranks says how each rank spent Time.
	Ranks []Activity `json:"ranks"`
}

// An Activity splits one rank's time.
type Activity struct {
	Computation     float64 `json:"computation"`
	Communication   float64 `json:"communication"`
	Synchronisation float64 `json:"synchronisation"`
}
