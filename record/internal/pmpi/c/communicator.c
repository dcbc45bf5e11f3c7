/* Communicators. Each is written once with its members, from which the reader finds it on the other ranks. */
#include "recorder.h"

#include <stdlib.h>

enum { BUCKETS = 251 };

static struct communicator *buckets[BUCKETS];

static struct communicator **slot_of(MPI_Comm handle) {
    struct communicator **slot = &buckets[(uintptr_t)handle % BUCKETS];
    while (*slot && (*slot)->handle != handle) slot = &(*slot)->next;
    return slot;
}

void gong_forget_communicator(MPI_Comm handle) {
    struct communicator **slot = slot_of(handle), *known = *slot;
    if (!known) return;
    *slot = known->next;
    free(known);
}

struct members {
    int *ranks, count;
    size_t capacity;
};

/* translate lists a group's world ranks, frees the group, and reports whether all of them have one. */
static bool translate(MPI_Group group, struct members *members) {
    MPI_Group world;
    PMPI_Group_size(group, &members->count);
    bool known = gong_grow(&members->ranks, &members->capacity, 2 * (size_t)members->count, sizeof(int));
    if (known) {
        int *own = members->ranks + members->count;
        for (int i = 0; i < members->count; i++) own[i] = i;
        PMPI_Comm_group(MPI_COMM_WORLD, &world);
        PMPI_Group_translate_ranks(group, members->count, own, world, members->ranks);
        PMPI_Group_free(&world);
        for (int i = 0; i < members->count; i++) known = known && members->ranks[i] != MPI_UNDEFINED;
    }
    PMPI_Group_free(&group);
    return known;
}

/* Members are written as runs of evenly spaced ranks: a length, the first rank and the step. A 0 ends them. */
static void write_members(const struct members *members) {
    const int *ranks = members->ranks;
    for (int first = 0, end; first < members->count; first = end) {
        int step = first + 1 < members->count ? ranks[first + 1] - ranks[first] : 0;
        for (end = first + 1; end < members->count && ranks[end] - ranks[end - 1] == step;) end++;
        gong_number((uint64_t)(end - first));
        gong_number((uint64_t)ranks[first]);
        gong_number((uint32_t)step);
    }
    gong_number(0);
}

static struct communicator *define(MPI_Comm handle, MPI_Comm like) {
    static struct members local, remote;
    static uint32_t defined;
    struct communicator *c = NULL;
    size_t none = 0;
    if (!gong_grow(&c, &none, 1, sizeof *c)) return NULL;
    *c = (struct communicator){.handle = handle};
    PMPI_Comm_rank(like, &c->rank);
    PMPI_Comm_size(like, &c->size);
    if (handle != MPI_COMM_WORLD) {
        MPI_Group group;
        int inter;
        PMPI_Comm_test_inter(like, &inter);
        PMPI_Comm_group(like, &group);
        c->inter = inter, c->foreign = !translate(group, &local), remote.count = 0;
        if (inter) {
            PMPI_Comm_remote_group(like, &group);
            c->foreign |= !translate(group, &remote);
        }
        if (!c->foreign) {
            c->id = ++defined;
            gong_action(COMMUNICATOR);
            write_members(&local);
            write_members(&remote);
        }
    }
    return *slot_of(handle) = c;
}

void gong_created(MPI_Comm handle, MPI_Comm like) {
    if (handle == MPI_COMM_NULL) return;
    gong_forget_communicator(handle);
    define(handle, like);
}

const struct communicator *gong_communicator(MPI_Comm handle) {
    struct communicator *c = *slot_of(handle);
    if (!c) c = define(handle, handle);
    if (c && !c->foreign) return c;
    gong_action(UNMODELLED);
    return NULL;
}
