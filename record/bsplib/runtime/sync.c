/* The end of a superstep: all gets read, then gets write, then puts write in rank order, messages arrive, and
   registrations take effect. */
static struct {
	/* Each has an element for each rank. */
	const struct chunk **requests, **replies;
	const struct changes **changes;
	const struct request **logs;
	bool odd;
} in;

static void make_tables(void) {
	size_t ranks = (size_t)run.nprocs;
	out.boxes = checked(calloc(ranks, sizeof *out.boxes));
	out.open = checked(calloc(ranks, sizeof *out.open));
	in.requests = checked(calloc(ranks, sizeof *in.requests));
	in.replies = checked(calloc(ranks, sizeof *in.replies));
	in.changes = checked(calloc(ranks, sizeof *in.changes));
	in.logs = checked(calloc(ranks, sizeof *in.logs));
	use_arena(EVEN_REQUESTS);
}

/* exchange delivers the outboxes and waits for all ranks. arrived is set if the flags that it returns have SENDING. */
static unsigned exchange(unsigned flags, const struct chunk **arrived) {
	for (int i = 0; i < out.opened; i++) close_chunk(&out.boxes[out.open[i]]);
	if (out.opened > 0) flags |= SENDING;
	flags = run.relay >= 0 ? relay_exchange(flags, arrived) : shared_exchange(flags, arrived);
	empty_outboxes();
	return flags;
}

/* This applies a run of word puts into one area, and returns the last. */
static inline const struct request *apply_word_puts(const struct request *request, const struct request *end) {
	const struct request first = *request;
	char *address = registry.areas.at[first.slot].own.address;
	do {
		__builtin_prefetch(request + 32);
		memcpy(address + request->small_offset, &request->size, 8);
	} while (++request < end && request->operation == WORD_PUT && request->slot == first.slot);
	return request - 1;
}

static void apply_requests(int from) {
	int64_t received = 0, served = 0, requests = 0;
	for (int line = 0; line < 4 * LINE && in.requests[from]; line += 64)
		__builtin_prefetch((const char *)in.requests[from] + line);
	size_t first_message = queue.messages.count;
	in.changes[from] = NULL;
	EACH_REQUEST(request, in.requests[from]) {
		if (request->operation == WORD_PUT) {
			const struct request *last = apply_word_puts(request, end);
			received += last - request + 1, requests += last - request + 1, request = last;
			continue;
		}
		requests++;
		const struct place *place = (const struct place *)(request + 1);
		switch ((enum operation)request->operation) {
		case WORD_PUT:
		case PUT:
			copy(target_of(request), place + 1, (size_t)request->size);
			received += words(request->size);
			break;
		case LENT_PUT:
			read_rank(from, place->source, target_of(request), (size_t)request->size);
			received += words(request->size);
			break;
		case GET:
		case DIRECT_GET: served += words(request->size); break;
		case MESSAGE:
			*APPEND(queue.messages) = request;
			queue.bytes += request->size;
			received += words(request->slot + request->size);
			break;
		case CHANGES: in.changes[from] = (const struct changes *)(request + 1), requests--; break;
		case FAREWELL: break;
		case LOG: in.logs[from] = request, requests--; break;
		}
	}
	reverse_messages(first_message);
	if (from != run.pid) record.now.in += received, record.now.out += served, record.requests_in += requests;
}

/* A rank that ends tells all others where, in last_superstep. */
static _Noreturn void fail_for_ended_rank(void) {
	int pid = 0;
	while (!in.requests[pid] || ((const struct request *)in.requests[pid]->data)->operation != FAREWELL) pid++;
	fail("this rank calls bsp_sync, but rank %d has ended at %s: all ranks must sync equally often", pid,
	     in.requests[pid]->data + sizeof(struct request));
}

static void next_arena(void) {
	in.odd = !in.odd;
	use_arena(in.odd ? ODD_REQUESTS : EVEN_REQUESTS);
}

static unsigned end_superstep(unsigned flags) {
	queue.messages.count = queue.next = 0, queue.bytes = 0;
	if (out.flags & CHANGING) announce_changes();
	flags = exchange(flags | out.flags, in.requests);
	if (flags & ENDING) fail_for_ended_rank();
	if (flags & GETTING) {
		use_arena(REPLIES);
		serve_gets(in.requests);
		exchange(0, in.replies);
		finish_gets(in.replies);
	}
	for (int from = 0; flags & SENDING && from < run.nprocs; from++) apply_requests(from);
	reverse_messages(0);
	/* A rank that has lent memory must not go on while another reads it. */
	if (flags & LENDING) shared_barrier(0);
	if (flags & CHANGING) apply_changes(in.changes);
	next_arena();
	return flags;
}

void gong_bsp_sync(const char *site) {
	enter(site, "bsp_sync");
	fflush(stdout); /* so that output comes in the order of the supersteps */
	if (!record.on) {
		end_superstep(0);
	} else {
		bool due = record.noted == BLOCK;
		note_outgoing();
		if (due) send_notes();
		end_superstep(0);
		if (due && run.pid == 0) add_notes(in.logs);
		note_superstep();
	}
	run.status->superstep++;
}

static void collect_notes(void) {
	struct note now = record.now;
	send_notes();
	end_superstep(0);
	if (run.pid == 0) add_notes(in.logs);
	record.now = now;
}

/* What was put, sent or registered after the last sync is dropped, as BSPlib says. */
static void last_superstep(void) {
	empty_outboxes();
	gets_due.count = registry.pushed.count = registry.popped.count = 0;
	registry.changes = (struct changes){.tag_size = registry.tag_size};
	if (record.on) note_outgoing();
	const char *site = known(run.status->site);
	size_t size = strlen(site) + 1;
	for (int pid = 0; pid < run.nprocs; pid++) copy(enqueue(pid, FAREWELL, 0, (int64_t)size, size), site, size);
	exchange(ENDING, in.requests);
	next_arena();
	record.totals.elapsed = nanoseconds(CLOCK_MONOTONIC) - run.began;
	/* A rank that has called bsp_sync instead has failed by now, and never comes to this exchange. */
	if (!record.on) exchange(0, in.requests);
	else {
		if (record.noted == BLOCK) collect_notes();
		note_superstep();
		collect_notes();
	}
}
