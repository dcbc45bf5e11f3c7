/* Under gong bsprun each rank notes its supersteps, and now and then sends the notes to rank 0, which adds them up.
   For a profile or a trace, rank 0 also writes them all to the log. log.go reads it. */
enum detail { TOTALS_ONLY, SUPERSTEPS, TRAFFIC };
enum record { START_RECORD, SITE_RECORD, SUPERSTEP_RECORD, TRAFFIC_RECORD, TOTALS_RECORD, LOG_VERSION = 1 << 8 };
enum { BLOCK = 256 };

/* Times are in nanoseconds, and sizes in words of 8 bytes. */
struct note {
	int64_t work, entered, left, out, in, requests;
};

struct traffic {
	int64_t superstep, from, to, words, fetch, requests;
};

struct totals {
	int64_t ranks, cores, elapsed, supersteps;
	/* shared_work is work, but for supersteps in which the ranks had to take turns on the cores. */
	int64_t work, shared_work, h, requests, supersteps_with_traffic;
	/* The probe gives these: a sync that is empty, and one that moves so many words. */
	int64_t empty_sync, full_sync, probed_h;
};

static struct {
	bool on;
	enum detail detail;
	FILE *file;
	struct note notes[BLOCK], now;
	const char *sites[BLOCK], *written_site;
	size_t noted, sent;
	ARRAY(struct traffic) traffic;
	int64_t requests_out, requests_in, work_began;
	struct totals totals;
} record;

static void write_record(enum record kind, size_t bytes) {
	int64_t header[2] = {kind | LOG_VERSION, (int64_t)bytes};
	fwrite(header, sizeof header, 1, record.file);
}

/* Ranks that share cores count only the time for which they ran. */
static int64_t work_clock(int64_t now) { return crowded() ? nanoseconds(CLOCK_THREAD_CPUTIME_ID) : now; }

static void note_outgoing(void) {
	int64_t now = nanoseconds(CLOCK_MONOTONIC);
	record.now = (struct note){.work = work_clock(now) - record.work_began, .entered = now - run.began};
	record.requests_out = record.requests_in = 0;
	for (int i = 0; i < out.opened; i++) {
		int to = out.open[i];
		struct outbox *box = &out.boxes[to];
		box->words += box->quick_puts, box->requests += box->quick_puts;
		if (to == run.pid || box->requests == 0) continue;
		record.now.out += box->words, record.now.in += box->fetch, record.requests_out += box->requests;
		if (record.detail == TRAFFIC)
			*APPEND(record.traffic) = (struct traffic){run.status->superstep, run.pid, to, box->words, box->fetch,
				box->requests};
	}
}

static void note_superstep(void) {
	int64_t now = nanoseconds(CLOCK_MONOTONIC);
	record.now.left = now - run.began;
	record.now.requests = record.requests_out > record.requests_in ? record.requests_out : record.requests_in;
	record.sites[record.noted] = run.status->site;
	record.notes[record.noted++] = record.now;
	record.work_began = work_clock(now);
}

static void send_notes(void) {
	size_t notes = record.noted * sizeof *record.notes, traffic = record.traffic.count * sizeof *record.traffic.at;
	char *room = enqueue(0, LOG, 0, (int64_t)(notes + traffic), notes + traffic);
	copy(room, record.notes, notes);
	copy(room + notes, record.traffic.at, traffic);
	record.sent = record.noted;
	record.noted = record.traffic.count = 0;
}

static inline int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

static void write_superstep(const struct request *const *logs, size_t i) {
	if (record.sites[i] != record.written_site) {
		const char *site = record.sites[i] ? record.sites[i] : "";
		write_record(SITE_RECORD, strlen(site));
		fputs(site, record.file);
		record.written_site = record.sites[i];
	}
	write_record(SUPERSTEP_RECORD, (size_t)run.nprocs * sizeof(struct note));
	for (int pid = 0; pid < run.nprocs; pid++)
		fwrite((const struct note *)(logs[pid] + 1) + i, sizeof(struct note), 1, record.file);
}

/* logs has the request that each rank sent. */
static void add_notes(const struct request *const *logs) {
	struct totals *totals = &record.totals;
	for (size_t i = 0; i < record.sent; i++) {
		int64_t work = 0, all_work = 0, h = 0, requests = 0;
		for (int pid = 0; pid < run.nprocs; pid++) {
			const struct note *note = (const struct note *)(logs[pid] + 1) + i;
			work = larger(work, note->work), all_work += note->work;
			h = larger(h, larger(note->out, note->in)), requests = larger(requests, note->requests);
		}
		totals->work += work, totals->shared_work += crowded() ? larger(work, all_work / run.cores) : work;
		totals->h += h, totals->requests += requests, totals->supersteps_with_traffic += h > 0;
		if (record.detail >= SUPERSTEPS) write_superstep(logs, i);
	}
	for (int pid = 0; pid < run.nprocs && record.detail == TRAFFIC; pid++) {
		size_t notes = record.sent * sizeof(struct note), traffic = (size_t)logs[pid]->size - notes;
		write_record(TRAFFIC_RECORD, traffic);
		fwrite((const char *)(logs[pid] + 1) + notes, 1, traffic, record.file);
	}
}

static void write_totals(void) {
	write_record(TOTALS_RECORD, sizeof record.totals);
	fwrite(&record.totals, sizeof record.totals, 1, record.file);
	fclose(record.file);
}
