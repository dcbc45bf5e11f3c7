package cores

import "slices"

// A Seat is a rank's place among so many that share this process's CPUs. The zero value binds nothing.
type Seat struct{ Place, Of int }

// SeatOf returns the seat of shares[self], among the processes of its host that have the same CPUs.
func SeatOf(shares []Share, self int) (seat Seat) {
	for i, share := range shares {
		if i == self {
			seat.Place = seat.Of
		}
		if share.Host == shares[self].Host && slices.Equal(share.CPUs, shares[self].CPUs) {
			seat.Of++
		}
	}
	return seat
}

// Take keeps the calling goroutine on the seat's part of the CPUs until it calls leave. A virtual machine's scheduler
// otherwise wakes a rank on its waker's CPU, where the two take turns for milliseconds while another CPU is idle.
func (s Seat) Take() (leave func()) {
	all := Own().CPUs
	if own := s.among(all); len(own) > 0 {
		return bind(own, all)
	}
	return func() {}
}

func (s Seat) among(cpus []int) []int {
	if s.Of < 2 || s.Of > len(cpus) {
		return nil
	}
	return cpus[s.Place*len(cpus)/s.Of : (s.Place+1)*len(cpus)/s.Of]
}
