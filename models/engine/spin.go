package engine

// A spin recognises a loop that polls while no time passes, which would otherwise never see its message.
// The zero value is a rank that has just made progress.
type spin struct {
	suspicion int
	// worked says that the rank has done work that costs nothing since its last poll. An interpreter does so
	// for long stretches, and gets far more patience than a bare loop.
	worked bool
	since  Time
}

const (
	patience     = 1 << 16
	barePollCost = 1 << 6
	// A pause starts at about the time of a real poll (10 ns), and grows to a fraction of the spin so far.
	shortestPause Time = 10_000
	longestPause       = shortestPause << 16
	pauseFraction      = 256
)

func (s *spin) computed(duration Time) {
	if duration > 0 {
		*s = spin{}
	}
	s.worked = true
}

// polled notes a poll that found nothing, and returns the longest that the rank should now wait for a message.
func (s *spin) polled(now Time) Time {
	if s.suspicion >= patience {
		return min(max(shortestPause, (now-s.since)/pauseFraction), longestPause)
	}
	if s.worked {
		s.suspicion++
	} else {
		s.suspicion += barePollCost
	}
	s.worked, s.since = false, now
	return 0
}
