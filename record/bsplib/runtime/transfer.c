/* Puts and gets. A shorter hp transfer than this is buffered after all, since two copies cost less than a
   system call. */
enum { SHORTEST_DIRECT = 16 << 10 };

struct get {
	int pid;
	/* source is set if this rank reads it itself. */
	const char *source;
	char *destination;
	size_t size;
};

static ARRAY(struct get) gets_due;

/* admit checks a transfer and returns its area, which is then the recent one, or NULL if there is nothing to do. */
static inline const struct area *admit(int64_t pid, const void *local, const void *remote, int64_t offset,
	int64_t size) {
	require_size(size, "size");
	/* An empty transfer does nothing, so its pid may be a neighbour that does not exist. */
	if (size == 0) return NULL;
	require_pid(pid);
	require_size(offset, "offset");
	require_pointer(local, "local memory");
	const struct area *area = find_area(remote);
	if (size > area->extents[pid].size - offset)
		fail("%s of %" PRId64 " bytes at offset %" PRId64 " is out of bounds: rank %" PRId64 " registered %" PRId64
		     " bytes at %s", run.status->call, size, offset, pid, area->extents[pid].size, known(area->site));
	out.boxes[pid].requests++;
	return area;
}

static inline struct request word_put(const void *source, int64_t offset) {
	struct request request = {WORD_PUT, registry.recent.slot, (uint32_t)offset, 0};
	memcpy(&request.size, source, 8);
	return request;
}

/* This is the whole of most puts, and reports whether it was. It does all of its loads before its stores, since
   virtual machines commonly keep a load from overtaking a store. */
static inline bool put_word_quickly(int64_t pid, const void *source, const void *remote, int64_t offset, int64_t size) {
	if (size != 8 || remote != registry.recent.address || (uint64_t)offset >= registry.recent.word_limit ||
	    (uint64_t)pid >= (uint64_t)run.nprocs || !source)
		return false;
	struct outbox *box = &out.boxes[pid];
	char *room = box->free;
	int64_t count = box->quick_puts;
	if (room == box->end) return false;
	*(struct request *)room = word_put(source, offset);
	box->free = room + sizeof(struct request), box->quick_puts = count + 1;
	prefetch_for_writing(room + 4 * LINE);
	return true;
}

static inline void put(int64_t pid, const void *source, const void *remote, int64_t offset, int64_t size, bool lend) {
	if (!admit(pid, source, remote, offset, size)) return;
	out.boxes[pid].words += words(size);
	if (size == 8 && offset <= UINT32_MAX) {
		*(struct request *)reserve((int)pid, sizeof(struct request)) = word_put(source, offset);
		return;
	}
	size_t buffered = lend ? 0 : (size_t)size;
	struct place *place =
		enqueue((int)pid, lend ? LENT_PUT : PUT, registry.recent.slot, size, sizeof *place + buffered);
	*place = (struct place){offset, source};
	copy(place + 1, source, buffered);
	if (lend) out.flags |= LENDING;
}

static void get(int64_t pid, const void *remote, int64_t offset, void *destination, int64_t size, bool direct) {
	const struct area *area = admit(pid, destination, remote, offset, size);
	if (!area) return;
	out.boxes[pid].fetch += words(size);
	struct place *place = enqueue((int)pid, direct ? DIRECT_GET : GET, registry.recent.slot, size, sizeof *place);
	*place = (struct place){offset, NULL};
	const char *source = direct ? area->extents[pid].address + offset : NULL;
	*APPEND(gets_due) = (struct get){(int)pid, source, destination, (size_t)size};
	out.flags |= GETTING;
}

/* Keeping this apart spares the quick way from saving registers. */
__attribute__((noinline)) static void buffered_put(const char *site, int64_t pid, const void *src, const void *dst,
                                                   int64_t offset, int64_t nbytes) {
	enter(site, "bsp_put");
	put(pid, src, dst, offset, nbytes, false);
}

void gong_bsp_put(const char *site, int64_t pid, const void *src, const void *dst, int64_t offset, int64_t nbytes) {
	if (!put_word_quickly(pid, src, dst, offset, nbytes)) buffered_put(site, pid, src, dst, offset, nbytes);
}

void gong_bsp_hpput(const char *site, int64_t pid, const void *src, const void *dst, int64_t offset, int64_t nbytes) {
	if (put_word_quickly(pid, src, dst, offset, nbytes)) return;
	enter(site, "bsp_hpput");
	put(pid, src, dst, offset, nbytes, run.direct && nbytes >= SHORTEST_DIRECT);
}

void gong_bsp_get(const char *site, int64_t pid, const void *src, int64_t offset, void *dst, int64_t nbytes) {
	enter(site, "bsp_get");
	get(pid, src, offset, dst, nbytes, false);
}

void gong_bsp_hpget(const char *site, int64_t pid, const void *src, int64_t offset, void *dst, int64_t nbytes) {
	enter(site, "bsp_hpget");
	get(pid, src, offset, dst, nbytes, run.direct && nbytes >= SHORTEST_DIRECT);
}

static inline char *target_of(const struct request *request) {
	return registry.areas.at[request->slot].own.address + ((const struct place *)(request + 1))->offset;
}

/* All gets read before anything is written. */
static void serve_gets(const struct chunk *const *arrived) {
	for (int from = 0; from < run.nprocs; from++)
		EACH_REQUEST(request, arrived[from])
			if (request->operation == GET)
				copy(reserve(from, (size_t)request->size), target_of(request), (size_t)request->size);
	for (size_t i = 0; i < gets_due.count; i++) {
		const struct get *get = &gets_due.at[i];
		if (get->source) read_rank(get->pid, get->source, get->destination, get->size);
	}
}

/* Gets write in the order in which the program asked. read has how much of each rank's reply is used up. */
static void finish_gets(const struct chunk *const *replies) {
	static struct cursor {
		const struct chunk *chunk;
		size_t read;
	} *cursors;
	if (!cursors) cursors = checked(calloc((size_t)run.nprocs, sizeof *cursors));
	for (size_t i = 0; i < gets_due.count; i++)
		cursors[gets_due.at[i].pid] = (struct cursor){replies[gets_due.at[i].pid], 0};
	for (size_t i = 0; i < gets_due.count; i++) {
		const struct get *get = &gets_due.at[i];
		struct cursor *cursor = &cursors[get->pid];
		if (get->source) continue;
		if (cursor->read == cursor->chunk->used) *cursor = (struct cursor){cursor->chunk->next, 0};
		copy(get->destination, cursor->chunk->data + cursor->read, get->size);
		cursor->read += get->size;
	}
	gets_due.count = 0;
}
