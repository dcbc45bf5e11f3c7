/* Messages stay where they arrived. A MESSAGE request has its tag's size in the place of a slot. */
static struct {
	ARRAY(const struct request *) messages;
	size_t next;
	int64_t bytes;
} queue;

static const char *tag_of(const struct request *message) { return (const char *)(message + 1); }

static const char *payload_of(const struct request *message) { return tag_of(message) + padded(message->slot); }

static const struct request *first_message(void) {
	return queue.next < queue.messages.count ? queue.messages.at[queue.next] : NULL;
}

static void remove_message(void) { queue.bytes -= queue.messages.at[queue.next++]->size; }

/* BSPlib leaves the order open. This one is BSPonMPI's: the highest sender first, and each sender's as it sent them.
   Messages come from the lowest sender first, so each sender's are reversed, and then all. */
static void reverse_messages(size_t first) {
	for (size_t last = queue.messages.count; first + 1 < last; first++) {
		const struct request *swapped = queue.messages.at[--last];
		queue.messages.at[last] = queue.messages.at[first], queue.messages.at[first] = swapped;
	}
}

static void store_size(void *to, size_t width, int64_t size) {
	if (width == sizeof(int) && size > INT_MAX)
		fail("%s cannot give %" PRId64 " in an int: build with gong bspcc --size-t", run.status->call, size);
	if (width == sizeof(int)) *(int *)to = (int)size;
	else *(size_t *)to = (size_t)size;
}

void gong_bsp_set_tagsize(const char *site, size_t width, void *tag_nbytes) {
	enter(site, "bsp_set_tagsize");
	require_pointer(tag_nbytes, "size");
	int64_t size = width == sizeof(int) ? *(int *)tag_nbytes : (int64_t)*(size_t *)tag_nbytes;
	require_size(size, "size");
	if (size > 1 << 27) fail("a tag of %" PRId64 " bytes is over the limit of 128 MiB", size);
	store_size(tag_nbytes, width, registry.changes.tag_size);
	registry.changes.tag_size = size;
	registry.changes.tag_settings++;
	note_change(site);
}

void gong_bsp_send(const char *site, int64_t pid, const void *tag, const void *payload, int64_t nbytes) {
	enter(site, "bsp_send");
	require_pid(pid);
	require_size(nbytes, "size");
	size_t tag_size = (size_t)registry.tag_size;
	if (tag_size > 0) require_pointer(tag, "tag");
	if (nbytes > 0) require_pointer(payload, "payload");
	char *room = enqueue((int)pid, MESSAGE, (uint32_t)tag_size, nbytes, padded(tag_size) + (size_t)nbytes);
	copy(room, tag, tag_size);
	copy(room + padded(tag_size), payload, (size_t)nbytes);
	out.boxes[pid].words += words(registry.tag_size + nbytes);
	out.boxes[pid].requests++;
}

void gong_bsp_qsize(const char *site, size_t width, void *nmessages, void *accum_nbytes) {
	enter(site, "bsp_qsize");
	require_pointer(nmessages, "number of messages");
	require_pointer(accum_nbytes, "number of bytes");
	store_size(nmessages, sizeof(int), (int64_t)(queue.messages.count - queue.next));
	store_size(accum_nbytes, width, queue.bytes);
}

void gong_bsp_get_tag(const char *site, size_t width, void *status, void *tag) {
	enter(site, "bsp_get_tag");
	require_pointer(status, "status");
	const struct request *message = first_message();
	store_size(status, width, message ? message->size : -1);
	if (message && message->slot > 0) {
		require_pointer(tag, "tag");
		copy(tag, tag_of(message), message->slot);
	}
}

void gong_bsp_move(const char *site, void *payload, int64_t reception_nbytes) {
	enter(site, "bsp_move");
	require_size(reception_nbytes, "size");
	if (reception_nbytes > 0) require_pointer(payload, "payload");
	const struct request *message = first_message();
	if (!message) fail("bsp_move finds the queue empty: ask bsp_qsize first; messages last one superstep");
	copy(payload, payload_of(message), (size_t)(message->size < reception_nbytes ? message->size : reception_nbytes));
	remove_message();
}

int64_t gong_bsp_hpmove(const char *site, void **tag, void **payload) {
	enter(site, "bsp_hpmove");
	require_pointer(tag, "tag");
	require_pointer(payload, "payload");
	const struct request *message = first_message();
	if (!message) return -1;
	*tag = (void *)tag_of(message), *payload = (void *)payload_of(message);
	remove_message();
	return message->size;
}
