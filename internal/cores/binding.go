package cores

import "fmt"

// A Binding gives a rank one of so many equal parts of its process's CPUs. The zero value binds nothing.
type Binding struct{ Index, Of int }

// Bindings divides CPUs among the processes of a host that have the same ones. It binds nothing on a host whose
// processes outnumber its processors.
func Bindings(shares []Share) []Binding {
	hosts, groups := map[string][]Share{}, map[string][]int{}
	for i, share := range shares {
		group := fmt.Sprint(share.Host, share.CPUs)
		hosts[share.Host], groups[group] = append(hosts[share.Host], share), append(groups[group], i)
	}
	bindings := make([]Binding, len(shares))
	for _, group := range groups {
		if host := hosts[shares[group[0]].Host]; Count(host, len(host)) == len(host) {
			for index, i := range group {
				bindings[i] = Binding{index, len(group)}
			}
		}
	}
	return bindings
}

// Apply keeps the calling goroutine on its part of the CPUs until it calls release. A virtual machine's scheduler
// otherwise wakes a rank on its waker's CPU, where the two take turns for milliseconds while another CPU is idle.
func (b Binding) Apply() (release func()) {
	all := Own().CPUs
	if own := b.among(all); len(own) > 0 {
		return bind(own, all)
	}
	return func() {}
}

func (b Binding) among(cpus []int) []int {
	if b.Of < 2 || b.Of > len(cpus) {
		return nil
	}
	return cpus[b.Index*len(cpus)/b.Of : (b.Index+1)*len(cpus)/b.Of]
}
