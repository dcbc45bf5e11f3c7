/* Once the program has ended, its ranks measure this machine's l and g. The probe takes from the program only the mean
   sizes of its h-relations and requests, and no time. It times the sync alone, since the copy that a put makes
   is in w. */
enum { MOST_PROBES = 201, PROBE_NANOSECONDS = 10 * 1000 * 1000, LEAST_PROBED_H = 256, MOST_PROBED_H = 1 << 20 };

static int compare_times(const void *a, const void *b) {
	return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static int64_t median_sync(int64_t *memory, int64_t h, int64_t piece) {
	int64_t times[MOST_PROBES], began = nanoseconds(CLOCK_MONOTONIC);
	size_t count = 0;
	for (bool enough = false; !enough;) {
		for (int64_t at = 0, turn = 0; at + piece <= h; at += piece, turn++)
			put((run.pid + 1 + turn % (run.nprocs - 1)) % run.nprocs, memory + at, memory, 8 * at, 8 * piece, false);
		int64_t start = nanoseconds(CLOCK_MONOTONIC);
		bool late = count + 1 == MOST_PROBES || (count >= 4 && start - began > PROBE_NANOSECONDS);
		enough = end_superstep(late ? PROBED_ENOUGH : 0) & PROBED_ENOUGH;
		times[count++] = nanoseconds(CLOCK_MONOTONIC) - start;
	}
	qsort(times, count, sizeof *times, compare_times);
	return times[count / 2];
}

static void probe(void) {
	struct totals *totals = &record.totals;
	totals->empty_sync = median_sync(NULL, 0, 1);
	static int64_t shape[2];
	gong_bsp_push_reg(NULL, shape, sizeof shape);
	end_superstep(0);
	if (run.pid == 0 && totals->h > 0) {
		int64_t h = larger(totals->h / totals->supersteps_with_traffic, LEAST_PROBED_H);
		int64_t piece = larger(1, totals->h / totals->requests), most = MOST_PROBED_H / larger(1, run.nprocs / 8);
		shape[0] = h < most ? h : most, shape[1] = piece < shape[0] ? piece : shape[0];
		for (int pid = 1; pid < run.nprocs; pid++) put(pid, shape, shape, 0, sizeof shape, false);
	}
	end_superstep(0);
	if (shape[0] == 0) return;
	int64_t *memory = checked(calloc((size_t)shape[0], sizeof *memory));
	gong_bsp_push_reg(NULL, memory, 8 * shape[0]);
	end_superstep(0);
	totals->full_sync = median_sync(memory, shape[0], shape[1]);
	totals->probed_h = shape[0] / shape[1] * shape[1];
	free(memory);
}
