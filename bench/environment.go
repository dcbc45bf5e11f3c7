package bench

import (
	"os"
	"runtime"

	"github.com/shirou/gopsutil/v4/cpu"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/internal/version"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

// Environment describes this machine and this build. What the system will not say is left empty.
func Environment() results.Environment {
	e := results.Environment{
		Gong: version.String(), Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH,
		Cores: cores.Available(), GOMAXPROCS: runtime.GOMAXPROCS(0),
	}
	e.Host, _ = os.Hostname()
	if processors, err := cpu.Info(); err == nil && len(processors) > 0 {
		e.CPU = processors[0].ModelName
	}
	if cluster := launch.Allocation(); cluster != nil {
		e.Launcher, e.Hosts = cluster.Launcher, cluster.Hosts
	}
	return e
}
