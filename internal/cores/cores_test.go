package cores

import (
	"runtime"
	"slices"
	"testing"
	"testing/fstest"
)

func TestQuota(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  float64
	}{
		"no control groups": {nil, 0},
		"unlimited": {map[string]string{"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/cpu.max": "max 100000\n"},
			0},
		"container": {map[string]string{"proc/self/cgroup": "0::/\n",
			"sys/fs/cgroup/cpu.max": "50000 100000\n"}, 0.5},
		"tighter ancestor": {map[string]string{"proc/self/cgroup": "0::/a/b\n",
			"sys/fs/cgroup/a/cpu.max": "150000 100000\n", "sys/fs/cgroup/a/b/cpu.max": "400000 100000\n"}, 1.5},
		"version 1": {map[string]string{"proc/self/cgroup": "5:memory:/m\n4:cpu,cpuacct:/job\n",
			"sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1\n", "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
			"sys/fs/cgroup/cpu/job/cpu.cfs_quota_us":  "200000\n",
			"sys/fs/cgroup/cpu/job/cpu.cfs_period_us": "100000\n"}, 2},
	} {
		root := fstest.MapFS{}
		for path, text := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := quota(root); got != c.want {
			t.Errorf("%s: the quota is %v, want %v", name, got, c.want)
		}
	}
}

func TestCrowded(t *testing.T) {
	on := func(host string, quota float64, cpus ...int) Share { return Share{host, cpus, quota} }
	for name, c := range map[string]struct {
		shares         []Share
		here, anywhere bool
	}{
		"free":                 {[]Share{on("a", 0, 0, 1), on("a", 0, 0, 1)}, false, false},
		"bound to a core each": {[]Share{on("a", 0, 0), on("a", 0, 1)}, false, false},
		"bound to one core":    {[]Share{on("a", 0, 1), on("a", 0, 1)}, true, true},
		"under a quota":        {[]Share{on("a", 1.5, 0, 1), on("a", 1.5, 0, 1)}, true, true},
		"another host is full": {[]Share{on("a", 0, 0), on("b", 0, 0), on("b", 0, 0)}, false, true},
	} {
		if here, anywhere := Crowded(c.shares, 0); here != c.here || anywhere != c.anywhere {
			t.Errorf("%s: crowded here %v and anywhere %v", name, here, anywhere)
		}
	}
}

func TestBindingsDivideTheCPUs(t *testing.T) {
	all := []int{0, 1, 4, 5, 7}
	shares := []Share{{Host: "a", CPUs: all}, {Host: "b", CPUs: all}, {Host: "a", CPUs: []int{2}},
		{Host: "a", CPUs: all}}
	for self, want := range [][]int{{0, 1}, nil, nil, {4, 5, 7}} {
		if got := Bindings(shares)[self].among(shares[self].CPUs); !slices.Equal(got, want) {
			t.Errorf("process %d is bound to %v, want %v", self, got, want)
		}
	}
	if got := (Binding{Index: 5, Of: 6}).among(all); got != nil {
		t.Errorf("one of more ranks than CPUs is bound to %v", got)
	}
}

func TestReleasingABindingFreesTheThread(t *testing.T) {
	all := Own().CPUs
	if runtime.GOOS != "linux" || len(all) < 2 {
		t.Skip("needs Linux and two CPUs")
	}
	release := Binding{Index: 1, Of: 2}.Apply()
	bound := affinity()
	release()
	if after := affinity(); !slices.Equal(bound, all[len(all)/2:]) || !slices.Equal(after, all) {
		t.Errorf("of %v, the binding has %v, and the thread afterwards %v", all, bound, after)
	}
}
