package cli

import (
	"github.com/spf13/cobra"

	"github.com/gongbench/gong/bench"
	"github.com/gongbench/gong/internal/usage"
)

// hostFlags say how probe and bench deal with what a virtual machine's host does to the cores.
type hostFlags struct{ noGather, fullSpeed bool }

func (f *hostFlags) register(command *cobra.Command) {
	command.Flags().BoolVar(&f.noGather, "no-gather", false,
		"measure wherever a virtual machine's host puts the cores, and never wait for them to share a cache")
	command.Flags().BoolVar(&f.fullSpeed, "full-speed", false,
		"measure the cores as they are while no other virtual machine slows them; samples wait for that")
}

func (f *hostFlags) values() (noGather, fullSpeed bool, err error) {
	if f.noGather && f.fullSpeed {
		return false, false, usage.Errorf("--full-speed does not apply with --no-gather, which never waits")
	}
	return f.noGather, f.fullSpeed, nil
}

// waitingNote qualifies an estimate of the suite's time.
func waitingNote(suite bench.Suite) string {
	if suite.WaitsForFullSpeed() {
		return ", and up to ten times that if other virtual machines slow the cores"
	}
	return ""
}
