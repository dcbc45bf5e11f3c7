/* Requests, and the messages of matched probes, from their start to their completion. */
#include "recorder.h"

enum { BUCKETS = 8191, LOOKALIKES = 16 };

/* A request's id is its index, from 1. Each bucket is a queue, oldest first. */
static struct request *requests;
static size_t capacity;
static uint32_t used, spare;
static struct bucket {
    uint32_t first, last;
} buckets[BUCKETS];

static struct {
    MPI_Request *handles;
    const MPI_Request *variables;
    MPI_Status *statuses;
    size_t handle_room, status_room;
    int count;
} watched;

struct request *gong_new_request(uintptr_t handle, const void *variable, bool message) {
    uint32_t id = spare;
    if (id) spare = requests[id].next;
    else if (gong_grow(&requests, &capacity, used + 2, sizeof *requests)) id = ++used;
    else return NULL;
    requests[id] = (struct request){.handle = handle, .variable = variable, .message = message, .id = id};
    struct bucket *bucket = &buckets[handle % BUCKETS];
    *(bucket->first ? &requests[bucket->last].next : &bucket->first) = id;
    bucket->last = id;
    return &requests[id];
}

/* Libraries give one handle to all requests that complete at once. The program's variable then tells them apart. */
struct request *gong_find_request(uintptr_t handle, const void *variable, bool message) {
    struct request *oldest = NULL;
    int seen = 0;
    for (uint32_t id = buckets[handle % BUCKETS].first; id && seen < LOOKALIKES; id = requests[id].next) {
        struct request *request = &requests[id];
        if (request->handle != handle || request->message != message) continue;
        if (request->variable == variable) return request;
        if (seen++ == 0) oldest = request;
    }
    return oldest;
}

void gong_drop_request(struct request *request) {
    struct bucket *bucket = &buckets[request->handle % BUCKETS];
    uint32_t previous = 0;
    for (uint32_t id = bucket->first; id != request->id; id = requests[id].next) previous = id;
    *(previous ? &requests[previous].next : &bucket->first) = request->next;
    if (bucket->last == request->id) bucket->last = previous;
    request->next = spare;
    spare = request->id;
}

static bool make_room(size_t count) {
    return gong_grow(&watched.handles, &watched.handle_room, count, sizeof(MPI_Request)) &&
           gong_grow(&watched.statuses, &watched.status_room, count, sizeof(MPI_Status));
}

MPI_Status *gong_watch(int count, const MPI_Request *variables, MPI_Status *statuses, bool ignored) {
    watched.count = 0;
    if (count <= 0 || !variables) return statuses;
    if ((size_t)count > watched.status_room && !make_room((size_t)count)) return statuses;
    /* Most lists are too short for a call of memcpy to pay. */
    for (int i = 0; i < count; i++) watched.handles[i] = ((const volatile MPI_Request *)variables)[i];
    watched.count = count, watched.variables = variables;
    return ignored ? watched.statuses : statuses;
}

/* complete writes the wait, and goes back to the request's start with what only its status tells. */
static void complete(struct request *request, const MPI_Status *status) {
    if (!request->active) return;
    request->active = false;
    int cancelled = 0;
    if (request->cancelled && status) PMPI_Test_cancelled(status, &cancelled);
    request->cancelled = false;
    if (cancelled) {
        gong_mark_void(request->position, true);
        return;
    }
    if (request->transfer.action == WILDCARD_RECEIVE) {
        if (!status || status->MPI_SOURCE < 0) return;
        gong_patch(request->match_position, (uint32_t)status->MPI_SOURCE);
        gong_patch(request->match_position + 4, (uint32_t)status->MPI_TAG);
        gong_mark_void(request->position, false);
    }
    gong_action(WAIT | HAS_REQUEST);
    gong_number(request->id);
}

static void complete_halves(struct request *request, const MPI_Status *status) {
    complete(request, status);
    if (!request->also) return;
    complete(&requests[request->also], NULL);
    gong_drop_request(&requests[request->also]);
    request->also = 0;
}

static struct request *find_watched(int index) {
    if (index < 0 || index >= watched.count || watched.handles[index] == MPI_REQUEST_NULL) return NULL;
    struct request *request = gong_find_request((uintptr_t)watched.handles[index], &watched.variables[index], false);
    if (!request) gong_action(UNMODELLED);
    return request;
}

void gong_completed(int index, const MPI_Status *status) {
    struct request *request = find_watched(index);
    if (!request) return;
    complete_halves(request, status);
    if (!request->persistent) gong_drop_request(request);
}

void gong_completed_all(int count, const int *indices, const MPI_Status *statuses) {
    for (int i = 0; i < count && i < watched.count; i++) gong_completed(indices ? indices[i] : i, &statuses[i]);
}

void gong_found_complete(MPI_Request handle, const MPI_Status *status) {
    struct request *request = gong_find_request((uintptr_t)handle, NULL, false);
    if (request) complete_halves(request, status);
}

/* After an error the statuses are unreliable, but a handle that has been reset may be given out again. */
void gong_completion_failed(void) {
    gong_action(UNMODELLED);
    for (int i = 0; i < watched.count; i++)
        if (watched.variables[i] == MPI_REQUEST_NULL) gong_completed(i, NULL);
}

void gong_cancelled(const MPI_Request *variable) {
    struct request *request = gong_find_request((uintptr_t)*variable, variable, false);
    if (request) request->cancelled = true;
}

void gong_freed(void) {
    struct request *request = find_watched(0);
    if (!request) return;
    /* Nothing will tell whether the cancellation worked, and a receive that takes a later message does more harm. */
    if (request->active && request->cancelled) {
        gong_mark_void(request->position, true);
    } else if (request->active && request->transfer.action != WILDCARD_RECEIVE) {
        gong_action(RELEASE | HAS_REQUEST);
        gong_number(request->id);
    }
    gong_drop_request(request);
}
