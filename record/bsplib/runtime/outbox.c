/* Traffic waits for the sync in an outbox for each rank, as a list of chunks of requests. */
enum operation { WORD_PUT, PUT, LENT_PUT, GET, DIRECT_GET, MESSAGE, CHANGES, LOG, FAREWELL };

/* A request is followed by its data, if it has any, padded to keep the next one aligned for any type. */
struct request {
	uint32_t operation : 4, slot : 28;
	/* A WORD_PUT is a put of 8 bytes in the space of the request alone: its offset is here, its data in size. */
	uint32_t small_offset;
	int64_t size;
};

/* The puts and gets other than WORD_PUT have a place after the request. Only a LENT_PUT has a source. */
struct place {
	int64_t offset;
	const char *source;
};

struct chunk {
	struct chunk *next;
	size_t used;
	char data[];
};

struct outbox {
	char *free, *end;
	struct chunk *first, *last;
	/* These count words that go out, words that gets fetch, and requests. A quick put is a word and a request more. */
	int64_t words, fetch, requests, quick_puts;
};

/* Requests alternate between two arenas, since a rank may be a superstep ahead of one that still reads the last. */
enum arena { EVEN_REQUESTS, ODD_REQUESTS, REPLIES, ARENAS };

static struct {
	char *arenas, *free, *end;
	size_t arena_size;
	enum arena arena;
	struct outbox *boxes;
	/* open lists the ranks whose outboxes hold something. */
	int *open, opened;
	unsigned flags;
} out;

static void use_arena(enum arena arena) {
	out.arena = arena;
	out.free = out.arenas + arena * out.arena_size;
	out.end = out.free + out.arena_size;
}

static void close_chunk(struct outbox *box) { box->last->used = (size_t)(box->free - box->last->data); }

__attribute__((noinline)) static void add_chunk(int pid, size_t needed) {
	struct outbox *box = &out.boxes[pid];
	size_t size = box->last ? 4 * (size_t)(box->end - box->last->data) : 2048;
	if (size > 1 << 20) size = 1 << 20;
	if (size < needed) size = needed;
	size = (sizeof(struct chunk) + size + LINE - 1) / LINE * LINE;
	if (size > (size_t)(out.end - out.free))
		fail("more than %zu MiB leave this rank in one superstep: sync more often", out.arena_size >> 20);
	struct chunk *chunk = (struct chunk *)out.free;
	out.free += size;
	for (int line = 0; line < 4 * LINE; line += 64) prefetch_for_writing((char *)chunk + line);
	chunk->next = NULL;
	if (box->last) {
		close_chunk(box);
		box->last->next = chunk;
	} else {
		box->first = chunk;
		out.open[out.opened++] = pid;
	}
	box->last = chunk, box->free = chunk->data, box->end = out.free;
}

static inline void *reserve(int pid, size_t bytes) {
	struct outbox *box = &out.boxes[pid];
	if ((size_t)(box->end - box->free) < bytes) add_chunk(pid, bytes);
	char *room = box->free;
	box->free += bytes;
	return room;
}

/* enqueue returns the room for so many bytes after the request. */
static inline void *enqueue(int pid, enum operation operation, uint32_t slot, int64_t size, size_t following) {
	struct request *request = reserve(pid, sizeof *request + padded(following));
	*request = (struct request){operation, slot, 0, size};
	return request + 1;
}

static void empty_outboxes(void) {
	while (out.opened > 0) out.boxes[out.open[--out.opened]] = (struct outbox){0};
	out.flags = 0;
}

static inline const struct request *next_request(const struct request *request) {
	size_t following = 0;
	switch ((enum operation)request->operation) {
	case WORD_PUT: break;
	case PUT: following = sizeof(struct place) + padded((size_t)request->size); break;
	case LENT_PUT:
	case GET:
	case DIRECT_GET: following = sizeof(struct place); break;
	case MESSAGE: following = padded(request->slot) + padded((size_t)request->size); break;
	case CHANGES:
	case FAREWELL:
	case LOG: following = padded((size_t)request->size); break;
	}
	return (const struct request *)((const char *)(request + 1) + following);
}

#define EACH_REQUEST(request, first) \
	for (const struct chunk *chunk = (first); chunk; chunk = chunk->next) \
		for (const struct request *request = (const void *)chunk->data, \
		     *end = (const void *)(chunk->data + chunk->used); \
		     request < end; request = next_request(request))
