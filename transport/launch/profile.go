package launch

import "github.com/gongbench/gong/transport/launch/internal/profiling"

// A Split says where a run's time went, in seconds added over the ranks. It rests on 100 samples a second.
type Split struct {
	// Computation is the program's own code, and the NG-machine's reduction.
	Computation float64 `json:"computation"`
	// Communication is the runner's and the transport's work: packing, copying and sending.
	Communication float64 `json:"communication"`
	// Waiting is the rest: polling or sleeping in a receive or a barrier, or having no core to run on.
	Waiting float64 `json:"waiting"`
}

// SplitProfile splits the time of an Observations.Profile.
func SplitProfile(profile []byte) (Split, error) {
	computation, communication, waiting, err := profiling.Split(profile)
	return Split{computation.Seconds(), communication.Seconds(), waiting.Seconds()}, err
}
