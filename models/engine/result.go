package engine

import "github.com/gongbench/gong/models"

// A Result is what a run's timed region cost. Its times are in the machine's unit.
type Result struct {
	models.Simulation
	// Finish is the time at which each rank left the region, from the region's start.
	Finish []float64 `json:"finish"`
	// BusiestRank is the rank with the most computation and communication.
	BusiestRank int `json:"busiest_rank"`
	// Supersteps is set under the bsp model, unless a message was delivered early.
	Supersteps *Supersteps `json:"supersteps,omitempty"`
	// Choices are the algorithms by which collectives ran, and Library names the rules that chose them.
	Choices []Choice `json:"choices,omitempty"`
	Library string   `json:"library,omitempty"`

	// CriticalPath is the chain of operations that set the time, summed by label, with the longest first. Its parts add
	// up to Time. It and BusiestLink need Config.Explain.
	CriticalPath []Stretch `json:"critical_path,omitempty"`
	BusiestLink  *Traffic  `json:"busiest_link,omitempty"`
}

// Supersteps is the terms of W + H·g + S·l.
type Supersteps struct {
	// W is in operations, and leaves out work that is known only by its time. WorkTime is the time of all of it.
	W        float64 `json:"w"`
	WorkTime float64 `json:"work_time"`
	// H is in words.
	H float64 `json:"h"`
	S float64 `json:"s"`
}

// A Choice counts the calls of a collective that ran by one algorithm, over all ranks.
type Choice struct {
	Collective string `json:"collective"`
	Algorithm  string `json:"algorithm"`
	Calls      int64  `json:"calls"`
	// MinBytes and MaxBytes bound the sizes by which it was chosen.
	MinBytes int64 `json:"min_bytes"`
	MaxBytes int64 `json:"max_bytes"`
}

// A Stretch is the time that the critical path spends in the operations of one label.
type Stretch struct {
	Label string `json:"label"`
	models.Activity
}

// Total returns the stretch's time.
func (s Stretch) Total() float64 { return s.Computation + s.Communication + s.Synchronisation }

// Traffic is what one link carried in one direction.
type Traffic struct {
	// From and To are neighbours in the topology: ranks, or nodes of a cluster if Nodes is set.
	From     int   `json:"from"`
	To       int   `json:"to"`
	Nodes    bool  `json:"nodes,omitempty"`
	Messages int64 `json:"messages"`
	Bytes    int64 `json:"bytes"`
}
