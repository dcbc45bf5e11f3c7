package predict

import (
	"fmt"
	"sync"

	"github.com/shirou/gopsutil/v4/cpu"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/internal/version"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

// BusyShare is the share of the cores that other programs may take before a probe counts as disturbed.
const BusyShare = 0.1

// Here returns the part of a probe's record that identifies this computer and this build.
var Here = sync.OnceValue(func() models.Probed {
	here := models.Probed{Gong: version.String(), Cores: cores.Available()}
	if processors, err := cpu.Info(); err == nil && len(processors) > 0 {
		here.CPU = processors[0].ModelName
	}
	return here
})

// Differences warns of each way in which a saved machine is not this computer, this build and the transport, if one is
// named, and of a probe that was disturbed.
func Differences(saved *models.Machine, transport string) (warnings []string) {
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	if transport != "" && saved.Transport != "" && transport != saved.Transport {
		warn("the machine was probed on the %s transport, not on %s", excerpt.Of(saved.Transport), transport)
	}
	probed, here := saved.Probed, Here()
	if probed == nil {
		if saved.Runner != "" && len(saved.Steps) > 0 {
			warn("the machine was saved by an earlier Gong, from one launch of ping-pongs: " +
				"probe again for a better forecast")
		}
		return warnings
	}
	if probed.CPU != here.CPU {
		warn("the machine was probed on another CPU, %s: this one is %s", excerpt.Quote(probed.CPU),
			excerpt.Quote(here.CPU))
	}
	if probed.Cores != here.Cores {
		warn("the machine was probed with another number of cores, %d: here it is %d", probed.Cores, here.Cores)
	}
	if probed.Gong != here.Gong {
		warn("the machine was probed by another build, Gong %s: this one is %s", excerpt.Of(probed.Gong), here.Gong)
	}
	if probed.Busy > BusyShare {
		warn("the machine was busy when it was probed: other programs took %.0f%% of its cores", 100*probed.Busy)
	}
	return warnings
}
