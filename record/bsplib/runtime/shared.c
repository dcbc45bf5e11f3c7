/* Ranks of one host exchange through memory that was mapped before they were forked. It has no name and no file, and
   so cannot outlive them. A rank reads its traffic where the sender wrote it. */

/* A mailbox points to what one rank has for another, in the exchange that it names. */
struct mailbox {
	_Alignas(64) uint64_t exchange;
	const struct chunk *first;
};

struct barrier {
	/* Arrivals and flags share a cache line, so that the last rank to arrive needs no other. */
	_Alignas(LINE) _Atomic uint32_t arrivals;
	_Atomic uint32_t sleepers, flags[3];
	_Alignas(LINE) _Atomic bool failed;
};

static struct {
	struct barrier *barrier;
	struct status *statuses;
	struct mailbox *mailboxes;
	char *arenas;
	uint64_t exchanges;
} shared;

static void *map_shared(size_t size) {
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	return memory == MAP_FAILED ? NULL : memory;
}

/* Arenas take only the memory that is used. They shrink if even the addresses are limited. */
static void share_memory(size_t ranks) {
	shared.barrier = checked(map_shared(sizeof *shared.barrier));
	shared.statuses = checked(map_shared(ranks * sizeof *shared.statuses));
	shared.mailboxes = checked(map_shared(ARENAS * ranks * ranks * sizeof *shared.mailboxes));
	size_t size = (size_t)16 << 30;
	while (!(shared.arenas = map_shared(2 * ARENAS * ranks * size)) && size > 1 << 20) size /= 2;
	/* Half of what was free stays for the program. */
	munmap((char *)checked(shared.arenas) + ARENAS * ranks * size, ARENAS * ranks * size);
	out.arena_size = size;
}

static inline bool crowded(void) { return run.nprocs > run.cores; }

static inline bool reached(uint32_t arrivals, uint32_t goal) { return (int32_t)(arrivals - goal) >= 0; }

/* A rank with a core of its own polls for about a millisecond before it sleeps; a crowded one yields a few times. */
static void await_arrivals(struct barrier *barrier, uint32_t goal) {
	for (int round = 0, rounds = crowded() ? 8 : 100, polls = crowded() ? 1 : 400; round < rounds; round++) {
		for (int poll = 0; poll < polls; poll++) {
			pause_spinning();
			if (reached(atomic_load_explicit(&barrier->arrivals, memory_order_acquire), goal)) return;
		}
		sched_yield();
	}
	barrier->sleepers++;
	for (uint32_t seen; !reached(seen = barrier->arrivals, goal);) sleep_while(&barrier->arrivals, seen);
	barrier->sleepers--;
}

static unsigned shared_barrier(unsigned flags) {
	struct barrier *barrier = shared.barrier;
	uint64_t number = ++shared.exchanges;
	uint32_t goal = (uint32_t)number * (uint32_t)run.nprocs;
	if (flags) barrier->flags[number % 3] |= flags;
	if (++barrier->arrivals != goal) {
		await_arrivals(barrier, goal);
	} else {
		/* Everyone has read the last barrier's flags. */
		if (barrier->flags[(number + 2) % 3])
			atomic_store_explicit(&barrier->flags[(number + 2) % 3], 0, memory_order_relaxed);
		if (barrier->sleepers) wake_sleepers(&barrier->arrivals);
	}
	return flags | barrier->flags[number % 3];
}

static struct mailbox *mailbox(int to, int from) {
	return &shared.mailboxes[((size_t)out.arena * run.nprocs + to) * run.nprocs + from];
}

static unsigned shared_exchange(unsigned flags, const struct chunk **arrived) {
	for (int i = 0; i < out.opened; i++)
		*mailbox(out.open[i], run.pid) = (struct mailbox){shared.exchanges + 1, out.boxes[out.open[i]].first};
	flags = shared_barrier(flags);
	for (int from = 0; flags & SENDING && from < run.nprocs; from++) {
		const struct mailbox *box = mailbox(run.pid, from);
		arrived[from] = box->exchange == shared.exchanges ? box->first : NULL;
	}
	return flags;
}

static void read_rank(int pid, const char *from, char *to, size_t bytes) {
	if (pid == run.pid) memmove(to, from, bytes);
	else if (!read_process(shared.statuses[pid].process, from, to, bytes))
		fail("an hpput or hpget of %zu bytes from rank %d meets memory that does not exist: %s", bytes, pid,
			strerror(errno));
}
