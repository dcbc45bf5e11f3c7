package bench

import (
	"os"
	"runtime"

	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

// Environment describes this machine and this build. What the system will not say is left empty.
func Environment() results.Environment {
	here := predict.Here()
	e := results.Environment{
		Gong: here.Gong, Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH,
		CPU: here.CPU, Cores: here.Cores, GOMAXPROCS: runtime.GOMAXPROCS(0),
	}
	e.Host, _ = os.Hostname()
	if cluster := launch.Allocation(); cluster != nil {
		e.Launcher, e.Hosts = cluster.Launcher, cluster.Hosts
	}
	return e
}
