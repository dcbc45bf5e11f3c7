// Package cores says how many processors ranks may really use.
package cores

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"strings"
	"sync"
)

// Available returns how many goroutines of this process can compute at once, for as long as they like.
func Available() int {
	return Count([]Share{Own()}, runtime.GOMAXPROCS(0))
}

// A Share is what one process may use of its host.
type Share struct {
	Host string
	// CPUs are the processors that it may run on.
	CPUs []int
	// Quota is its control group's limit in processors, or 0 if there is none.
	Quota float64
}

// Own returns this process's share.
var Own = sync.OnceValue(func() Share {
	host, _ := os.Hostname() // Hosts with no name count as one, which only makes their ranks poll less.
	return Share{Host: host, CPUs: affinity(), Quota: quota(os.DirFS("/"))}
})

// Count returns the whole processors that processes of one host have between them, from 1 to most.
func Count(shares []Share, most int) int {
	cpus := make(map[int]bool)
	for _, share := range shares {
		for _, cpu := range share.CPUs {
			cpus[cpu] = true
		}
		if share.Quota > 0 {
			most = min(most, int(share.Quota))
		}
	}
	return max(1, min(most, len(cpus)))
}

// Crowded reports whether processes outnumber processors on the host of shares[self], and on any host.
func Crowded(shares []Share, self int) (here, anywhere bool) {
	hosts := make(map[string][]Share)
	for _, share := range shares {
		hosts[share.Host] = append(hosts[share.Host], share)
	}
	for host, processes := range hosts {
		if Count(processes, len(processes)) < len(processes) {
			here, anywhere = here || host == shares[self].Host, true
		}
	}
	return here, anywhere
}

func allCPUs() []int {
	cpus := make([]int, runtime.NumCPU())
	for i := range cpus {
		cpus[i] = i
	}
	return cpus
}

// quota returns the tightest limit on this process's control group and its ancestors. GOMAXPROCS is no substitute:
// Go rounds the limit up, and never goes below 2.
func quota(root fs.FS) (tightest float64) {
	read := func(elements ...string) string {
		text, _ := fs.ReadFile(root, path.Join(elements...)) // A missing file sets no limit.
		return strings.TrimSpace(string(text))
	}
	for line := range strings.Lines(read("proc/self/cgroup")) {
		_, group, _ := strings.Cut(strings.TrimSpace(line), ":/")
		for group = "/" + group; ; group = path.Dir(group) {
			version2 := read("sys/fs/cgroup", group, "cpu.max")
			version1 := read("sys/fs/cgroup/cpu", group, "cpu.cfs_quota_us") + " " +
				read("sys/fs/cgroup/cpu", group, "cpu.cfs_period_us")
			for _, limit := range []string{version2, version1} {
				var allowed, period float64
				if _, err := fmt.Sscan(limit, &allowed, &period); err == nil && allowed > 0 &&
					(tightest == 0 || allowed/period < tightest) {
					tightest = allowed / period
				}
			}
			if group == "/" {
				break
			}
		}
	}
	return tightest
}
