/* Registrations and the tag size are collective. Each rank tells all others of its changes, and each checks them, so
   that the table of areas is the same everywhere, slot for slot. */
struct extent {
	char *address;
	int64_t size;
};

struct area {
	struct extent own;
	const char *site;
	/* extents has every rank's part once the registration has taken effect, and is NULL before. */
	struct extent *extents;
	int64_t shortest;
	bool popped;
	/* older links the areas of one bucket, newest first, by slot plus one. */
	uint32_t older;
	/* leaving and named_by serve one sync's pops. */
	bool leaving;
	int named_by;
};

/* Changes are followed by an extent for each push, then a slot for each pop that is not of NULL. */
struct changes {
	int64_t pushes, named_pops, null_pops, tag_settings, tag_size;
};

enum { BUCKET_BITS = 12 };

static struct {
	ARRAY(struct area) areas;
	ARRAY(uint32_t) free_slots, pushed, popped, leaving;
	uint32_t buckets[1 << BUCKET_BITS];
	struct changes changes;
	const char *changed_at;
	/* recent is the area that the last transfer used. A put of 8 bytes fits all ranks at any offset below word_limit,
	   which is 0 if there is no such area. */
	struct {
		const void *address;
		uint32_t slot, word_limit;
	} recent;
	int64_t tag_size;
} registry;

static uint32_t *bucket(const void *address) {
	return &registry.buckets[(uintptr_t)address * 0x9e3779b97f4a7c15u >> (64 - BUCKET_BITS)];
}

static void note_change(const char *site) {
	out.flags |= CHANGING;
	registry.changed_at = site;
}

void gong_bsp_push_reg(const char *site, const void *ident, int64_t size) {
	enter(site, "bsp_push_reg");
	require_size(size, "size");
	uint32_t slot = (uint32_t)registry.areas.count;
	if (registry.free_slots.count > 0) slot = registry.free_slots.at[--registry.free_slots.count];
	else (void)APPEND(registry.areas);
	registry.areas.at[slot] = (struct area){
		.own = {(char *)ident, ident ? size : 0}, .site = site, .older = *bucket(ident)};
	*bucket(ident) = slot + 1;
	*APPEND(registry.pushed) = slot;
	note_change(site);
}

/* Which area a pop of NULL means is known only from the other ranks' pops. */
void gong_bsp_pop_reg(const char *site, const void *ident) {
	enter(site, "bsp_pop_reg");
	note_change(site);
	if (!ident) {
		registry.changes.null_pops++;
		return;
	}
	for (uint32_t link = *bucket(ident); link; link = registry.areas.at[link - 1].older) {
		struct area *area = &registry.areas.at[link - 1];
		if (area->own.address == ident && !area->popped) {
			area->popped = true;
			*APPEND(registry.popped) = link - 1;
			return;
		}
	}
	fail("bsp_pop_reg names the address %p, which is not registered", ident);
}

static const struct area *find_area(const void *address) {
	const struct area *too_new = NULL;
	for (uint32_t link = *bucket(address); link; link = registry.areas.at[link - 1].older) {
		const struct area *area = &registry.areas.at[link - 1];
		if (area->own.address == address && area->extents) {
			int64_t limit = area->shortest < UINT32_MAX ? area->shortest - 7 : UINT32_MAX;
			registry.recent.address = address, registry.recent.slot = link - 1;
			registry.recent.word_limit = limit > 0 ? (uint32_t)limit : 0;
			return area;
		}
		if (area->own.address == address) too_new = area;
	}
	if (too_new)
		fail("%s uses the area that was registered at %s, in this superstep: call bsp_sync first", run.status->call,
		     known(too_new->site));
	fail("%s uses the address %p, which is not registered: name the start of an area from bsp_push_reg, with an offset",
	     run.status->call, address);
}

static void announce_changes(void) {
	struct changes *changes = &registry.changes;
	changes->pushes = (int64_t)registry.pushed.count, changes->named_pops = (int64_t)registry.popped.count;
	size_t size = sizeof *changes + registry.pushed.count * sizeof(struct extent) +
		registry.popped.count * sizeof(uint32_t);
	for (int pid = 0; pid < run.nprocs; pid++) {
		struct changes *told = enqueue(pid, CHANGES, 0, (int64_t)size, size);
		struct extent *extents = (struct extent *)(told + 1);
		*told = *changes;
		for (size_t i = 0; i < registry.pushed.count; i++) *extents++ = registry.areas.at[registry.pushed.at[i]].own;
		copy(extents, registry.popped.at, registry.popped.count * sizeof(uint32_t));
	}
}

#define fail_change(...) fail_at(registry.changed_at, __VA_ARGS__)

static void compare_count(const char *call, int64_t own, int pid, int64_t theirs) {
	if (own != theirs)
		fail_change("unequal calls of %s before the bsp_sync at %s: "
		            "this rank made %" PRId64 " and rank %d made %" PRId64,
		            call, known(run.status->site), own, pid, theirs);
}

static void compare_changes(const struct changes *own, int pid, const struct changes *theirs) {
	compare_count("bsp_push_reg", own->pushes, pid, theirs->pushes);
	compare_count("bsp_pop_reg", own->named_pops + own->null_pops, pid, theirs->named_pops + theirs->null_pops);
	compare_count("bsp_set_tagsize", own->tag_settings, pid, theirs->tag_settings);
	if (own->tag_size != theirs->tag_size)
		fail_change("unequal tag sizes: this rank sets %" PRId64 " bytes and rank %d sets %" PRId64, own->tag_size, pid,
		            theirs->tag_size);
}

static const struct extent *extents_of(const struct changes *changes) { return (const struct extent *)(changes + 1); }

static const uint32_t *pops_of(const struct changes *changes) {
	return (const uint32_t *)(extents_of(changes) + changes->pushes);
}

static void apply_pushes(const struct changes *const *all) {
	for (size_t i = 0; i < registry.pushed.count; i++) {
		struct area *area = &registry.areas.at[registry.pushed.at[i]];
		area->extents = checked(malloc((size_t)run.nprocs * sizeof *area->extents));
		area->shortest = INT64_MAX;
		for (int pid = 0; pid < run.nprocs; pid++) {
			area->extents[pid] = extents_of(all[pid])[i];
			if (area->extents[pid].size < area->shortest) area->shortest = area->extents[pid].size;
		}
	}
}

static void mark_leaving(uint32_t slot) {
	if (!registry.areas.at[slot].leaving) *APPEND(registry.leaving) = slot;
	registry.areas.at[slot].leaving = true;
}

static uint32_t newest_null_area(void) {
	for (uint32_t link = *bucket(NULL); link; link = registry.areas.at[link - 1].older) {
		const struct area *area = &registry.areas.at[link - 1];
		int pid = 0;
		while (pid < run.nprocs && !area->extents[pid].address) pid++;
		if (pid == run.nprocs && !area->leaving) return link - 1;
	}
	fail_change("every rank pops NULL, but no registration has NULL on every rank");
}

/* An area leaves if any rank names it. Each other rank must name it too, or have NULL there and pop NULL. */
static void match_pops(const struct changes *const *all) {
	for (int pid = 0; pid < run.nprocs; pid++)
		for (int64_t i = 0; i < all[pid]->named_pops; i++) mark_leaving(pops_of(all[pid])[i]);
	size_t pops = (size_t)(registry.changes.named_pops + registry.changes.null_pops);
	for (int pid = 0; pid < run.nprocs; pid++) {
		for (int64_t i = 0; i < all[pid]->named_pops; i++) registry.areas.at[pops_of(all[pid])[i]].named_by = pid + 1;
		int64_t null_pops = all[pid]->null_pops;
		for (size_t i = 0; i < registry.leaving.count; i++) {
			const struct area *area = &registry.areas.at[registry.leaving.at[i]];
			if (area->named_by != pid + 1 && (area->extents[pid].address || null_pops-- == 0))
				fail_change("unequal calls of bsp_pop_reg: rank %d keeps the area registered at %s, which "
					"another rank pops",
				            pid, known(area->site));
		}
	}
	while (registry.leaving.count < pops) mark_leaving(newest_null_area());
}

static void remove_area(uint32_t slot) {
	struct area *area = &registry.areas.at[slot];
	uint32_t *link = bucket(area->own.address);
	while (*link != slot + 1) link = &registry.areas.at[*link - 1].older;
	*link = area->older;
	free(area->extents);
	*APPEND(registry.free_slots) = slot;
}

/* all has each rank's changes, or NULL for one that made none. Such a rank leaves it to the others to complain. */
static void apply_changes(const struct changes *const *all) {
	static const struct changes none;
	if (!all[run.pid])
		for (;;) pause();
	for (int pid = 0; pid < run.nprocs; pid++) compare_changes(&registry.changes, pid, all[pid] ? all[pid] : &none);
	apply_pushes(all);
	match_pops(all);
	for (size_t i = 0; i < registry.leaving.count; i++) remove_area(registry.leaving.at[i]);
	registry.pushed.count = registry.popped.count = registry.leaving.count = 0;
	registry.tag_size = registry.changes.tag_size;
	registry.changes = (struct changes){.tag_size = registry.tag_size};
	registry.recent.word_limit = 0;
}
