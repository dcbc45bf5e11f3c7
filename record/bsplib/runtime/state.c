/* What all parts know of the run, and how a mistake ends it. */
enum { MOST_LOCAL_RANKS = 1024, LINE = 128 };

/* A barrier combines these by OR, so that a sync skips the phases that nobody needs. The first two are the relay's. */
enum {
	FAILED = 1 << 0,
	RELAY_ALIVE = 1 << 1,
	ENDING = 1 << 2,
	SENDING = 1 << 3,
	GETTING = 1 << 4,
	LENDING = 1 << 5,
	CHANGING = 1 << 6,
	NO_DIRECT_READS = 1 << 7,
	PROBED_ENOUGH = 1 << 8,
};

/* A rank's status is shared, so that the supervisor can say where the rank was when it died. */
struct status {
	_Alignas(LINE) const char *site;
	const char *call;
	int64_t superstep;
	_Atomic bool ended;
	_Alignas(LINE) pid_t process;
};

static struct status sequential_status;
static _Atomic bool sequential_failure;

static struct {
	enum { BEFORE, INSIDE, AFTER } phase;
	int pid, nprocs, cores;
	/* fixed means that the user chose nprocs; direct, that ranks can read each other's memory. */
	bool fixed, direct;
	/* relay is the socket to gong, which carries the traffic between hosts, or -1 on shared memory. */
	int relay;
	int64_t began;
	struct status *status;
	_Atomic bool *failed;
} run = {.relay = -1, .status = &sequential_status, .failed = &sequential_failure};

static void relay_failure(const char *message);

static const char *known(const char *site) { return site ? site : "an unknown line"; }

static void print_failure(const char *site, const char *text) {
	char message[4096];
	int length = snprintf(message, sizeof message - 1, "%s%srank %d", site ? site : "", site ? ": " : "", run.pid);
	if (run.phase == INSIDE)
		length += snprintf(message + length, 40, ", superstep %" PRId64, run.status->superstep);
	snprintf(message + length, sizeof message - (size_t)length, ": %s", text);
	for (size_t end = strlen(message); message[end - 1] == '\n';) message[--end] = 0;
	if (run.relay >= 0) relay_failure(message);
	else fprintf(stderr, "%s\n", message);
}

/* Only the first rank to fail speaks. The supervisor then ends the others. */
static _Noreturn void vfail(const char *site, const char *format, va_list arguments) {
	char text[2048], place[1024];
	vsnprintf(text, sizeof text, format, arguments);
	snprintf(place, sizeof place, "%s", site ? site : "");
	fflush(NULL);
	if (atomic_exchange(run.failed, true))
		for (;;) pause();
	print_failure(site ? place : NULL, text);
	fflush(stderr);
	_exit(1);
}

__attribute__((cold, format(printf, 2, 3))) static _Noreturn void fail_at(const char *site, const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	vfail(site, format, arguments);
}

#define fail(...) fail_at(run.status->site, __VA_ARGS__)

void gong_bsp_abort(const char *site, const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	vfail(site, format, arguments);
}

void bsp_abort(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	vfail(NULL, format, arguments);
}

static inline void require_spmd(const char *site, const char *call) {
	if (run.phase != INSIDE) fail_at(site, "%s can be called only between bsp_begin and bsp_end", call);
}

static inline void enter(const char *site, const char *call) {
	require_spmd(site, call);
	run.status->site = site;
	run.status->call = call;
}

static inline void require_pid(int64_t pid) {
	if ((uint64_t)pid >= (uint64_t)run.nprocs)
		fail("%s names pid %" PRId64 ", but the pids are 0 to %d", run.status->call, pid, run.nprocs - 1);
}

static inline void require_pointer(const void *pointer, const char *what) {
	if (!pointer) fail("%s has NULL for its %s", run.status->call, what);
}

static inline void require_size(int64_t size, const char *what) {
	if (size < 0) fail("%s has the negative %s %" PRId64, run.status->call, what, size);
}

static void *checked(void *memory) {
	if (!memory) fail("there is no memory left for BSPlib's own tables");
	return memory;
}

/* APPEND adds an element to a growing array that has the fields at, count and room, and gives its address. */
#define ARRAY(type) struct { type *at; size_t count, room; }
#define APPEND(array) \
	((array).at = (array).count < (array).room ? (array).at \
		: checked(realloc((array).at, ((array).room = 2 * (array).room + 16) * sizeof *(array).at)), \
	 &(array).at[(array).count++])

static inline size_t padded(size_t bytes) { return (bytes + 15) & ~(size_t)15; }

static inline int64_t words(int64_t bytes) { return (bytes + 7) >> 3; }

/* This is memcpy without a call for the commonest sizes. */
static inline void copy(void *to, const void *from, size_t bytes) {
	if (bytes == 8) memcpy(to, from, 8);
	else if (bytes == 4) memcpy(to, from, 4);
	else if (bytes > 0) memcpy(to, from, bytes);
}
