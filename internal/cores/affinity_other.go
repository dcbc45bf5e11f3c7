//go:build !linux

package cores

func affinity() []int { return allCPUs() }
