package record

// A run of failed tests or probes may be a wait, which another machine would shorten or lengthen. Or the program may
// only be looking for messages as it works, and would poll as often on any machine.

// passing reports whether the program works its way past this site's polls, which then cost it their own time.
// A loop that waits goes on until a poll succeeds, so moving on from even a small share of them tells the two apart.
func (s *site) passing() bool {
	const oneIn = 10
	return s.passed*oneIn > s.polls
}

// spins reports whether a run of polls looks like an empty loop that waited for one to succeed.
func (a *action) spins() bool {
	// emptyLoop is the longest mean gap in such a loop, in C or in Python, in nanoseconds.
	const emptyLoop = 300
	return !a.void && a.work < (a.count-1)*emptyLoop
}

func (r *rank) countPolls(at *site, run *action) {
	if at.polls += run.count; run.void {
		at.passed += run.count
	}
	if run.spins() {
		r.spinning[at] += run.work
	} else {
		r.work += run.work
	}
}

// settleSpinning completes the rank's work, once all ranks have been read.
func (r *rank) settleSpinning() {
	for at, time := range r.spinning {
		if at.passing() {
			r.work += time
		}
	}
}
