package remote

// A step is one frame of a barrier, sent to the peer or awaited from it. Beside the flags it carries counts of the
// messages sent since the last barrier, which are summed on their way to the rank that must wait for them.
type step struct {
	peer int
	send bool
	// carries says whether the count for a destination leaves in this frame.
	carries func(destination int) bool
}

// dissemination takes the fewest rounds, and so suits ranks that each have a core.
func dissemination(rank, size int) (steps []step) {
	for distance := 1; distance < size; distance *= 2 {
		carries := func(destination int) bool { return (destination-rank+size)%size&distance != 0 }
		steps = append(steps,
			step{peer: (rank + distance) % size, send: true, carries: carries},
			step{peer: (rank - distance + size) % size})
	}
	return steps
}

const arity = 4

func parent(rank int) int { return (rank - 1) / arity }

func descends(rank, ancestor int) bool {
	for rank > ancestor {
		rank = parent(rank)
	}
	return rank == ancestor
}

// tree sends the fewest frames, and so suits ranks that share cores.
func tree(rank, size int) []step {
	var gather, release []step
	for child := arity*rank + 1; child < min(size, arity*rank+arity+1); child++ {
		gather = append(gather, step{peer: child})
		release = append(release, step{peer: child, send: true, carries: func(to int) bool { return descends(to, child) }})
	}
	if rank > 0 {
		gather = append(gather,
			step{peer: parent(rank), send: true, carries: func(to int) bool { return !descends(to, rank) }},
			step{peer: parent(rank)})
	}
	return append(gather, release...)
}
