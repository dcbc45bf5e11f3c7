//go:build !linux

package cores

func affinity() []int { return allCPUs() }

func bind(_, _ []int) (release func()) { return func() {} }
