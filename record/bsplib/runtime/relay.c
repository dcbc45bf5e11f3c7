/* On other transports, gong starts each rank and relays its exchanges. Both directions of their socket carry frames:
   a header, then for each message a header and its bytes. relay.go is the other end. */
struct frame_header {
	uint64_t flags, messages;
};

struct message_header {
	uint64_t peer, bytes;
};

static FILE *relay_input, *relay_output;

static void open_relay(void) {
	relay_input = checked(fdopen(run.relay, "r"));
	relay_output = checked(fdopen(fcntl(run.relay, F_DUPFD_CLOEXEC, 0), "w"));
}

static void relay_failure(const char *message) {
	struct frame_header frame = {FAILED, 1};
	struct message_header header = {0, strlen(message)};
	fwrite(&frame, sizeof frame, 1, relay_output);
	fwrite(&header, sizeof header, 1, relay_output);
	fputs(message, relay_output);
	fflush(relay_output);
}

/* The socket closes when the run has failed elsewhere, which gong reports. */
static void relay_read(void *to, size_t bytes) {
	for (size_t done; (done = fread(to, 1, bytes, relay_input)) < bytes; to = (char *)to + done, bytes -= done) {
		if (feof(relay_input) || errno != EINTR) {
			*run.failed = true;
			fflush(NULL);
			_exit(1);
		}
		clearerr(relay_input);
	}
}

static unsigned relay_exchange(unsigned flags, const struct chunk **arrived) {
	struct frame_header frame = {flags, (uint64_t)out.opened};
	fwrite(&frame, sizeof frame, 1, relay_output);
	for (int i = 0; i < out.opened; i++) {
		struct message_header header = {(uint64_t)out.open[i], 0};
		const struct chunk *first = out.boxes[out.open[i]].first;
		for (const struct chunk *chunk = first; chunk; chunk = chunk->next) header.bytes += chunk->used;
		if (header.bytes > 1000 << 20)
			fail("more than 1000 MiB go to pid %d in one superstep: sync more often", out.open[i]);
		fwrite(&header, sizeof header, 1, relay_output);
		for (const struct chunk *chunk = first; chunk; chunk = chunk->next)
			fwrite(chunk->data, 1, chunk->used, relay_output);
	}
	fflush(relay_output);
	relay_read(&frame, sizeof frame);
	for (int from = 0; from < run.nprocs; from++) {
		free((void *)arrived[from]);
		arrived[from] = NULL;
	}
	while (frame.messages-- > 0) {
		struct message_header header;
		relay_read(&header, sizeof header);
		struct chunk *chunk = checked(malloc(sizeof *chunk + header.bytes));
		chunk->next = NULL, chunk->used = header.bytes;
		relay_read(chunk->data, header.bytes);
		arrived[header.peer] = chunk;
	}
	return (unsigned)frame.flags;
}
