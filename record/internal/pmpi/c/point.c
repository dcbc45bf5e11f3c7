/* Point-to-point calls. */
#include "recorder.h"

struct transfer gong_transfer(int action, const void *buffer, MPI_Count count, MPI_Datatype type, int peer, int tag,
                              MPI_Comm comm) {
    const struct communicator *c = peer == MPI_PROC_NULL ? NULL : gong_communicator(comm);
    if (!c) return (struct transfer){.action = NOTHING};
    if (action == RECEIVE && (peer == MPI_ANY_SOURCE || tag == MPI_ANY_TAG)) action = WILDCARD_RECEIVE;
    uint64_t bytes = gong_bytes(count, type), packing = gong_packing(buffer, count, type);
    return (struct transfer){action, peer, tag, c->id, bytes, packing, (uintptr_t)buffer};
}

static void write_packing(struct transfer t) {
    if (t.packing == 0) return;
    gong_action(PACK);
    gong_number(t.packing);
}

/* A wildcard's match has a fixed width, and it is void until its completion fills the match in. */
static void write_transfer(struct transfer t, struct request *request) {
    int head = t.action | (t.communicator ? HAS_COMMUNICATOR : 0) | (request ? HAS_REQUEST : 0);
    uint64_t position = gong_action(head | (request && t.action == WILDCARD_RECEIVE ? VOID : 0));
    if (t.communicator) gong_number(t.communicator);
    if (request) {
        gong_number(request->id);
        request->position = position, request->match_position = gong_position();
        request->active = true;
    }
    if (t.action == RECEIVE || t.action == WILDCARD_RECEIVE) gong_overwritten(t);
    if (t.action == WILDCARD_RECEIVE) {
        gong_fixed((uint32_t)t.peer);
        gong_fixed((uint32_t)t.tag);
        return;
    }
    gong_number((uint64_t)t.peer);
    gong_number((uint64_t)t.tag);
    if (t.action != RECEIVE && t.action != PROBE) gong_number(t.bytes << 1 | gong_resent(t));
}

void gong_blocking(struct transfer t, const MPI_Status *status) {
    if (t.action == NOTHING) return;
    if (t.action == WILDCARD_RECEIVE) t.peer = status->MPI_SOURCE, t.tag = status->MPI_TAG;
    write_packing(t);
    write_transfer(t, NULL);
}

static void start(struct request *request) {
    if (request->transfer.action == NOTHING) return;
    write_packing(request->transfer);
    write_transfer(request->transfer, request);
}

static struct request *new_request(struct transfer t, const MPI_Request *variable) {
    struct request *request = gong_new_request((uintptr_t)*variable, variable, false);
    if (request) request->transfer = t;
    return request;
}

void gong_immediate(struct transfer t, const MPI_Request *variable) {
    struct request *request = new_request(t, variable);
    if (request) start(request);
}

void gong_persistent(struct transfer t, const MPI_Request *variable) {
    struct request *request = new_request(t, variable);
    if (request) request->persistent = true;
}

void gong_immediate_pair(struct transfer receive, struct transfer send, const MPI_Request *variable) {
    MPI_Request hidden = MPI_REQUEST_NULL;
    struct request *request = new_request(send, &hidden);
    if (!request) return;
    uint32_t second = request->id;
    start(request);
    if (!(request = new_request(receive, variable))) return;
    request->also = second;
    start(request);
}

void gong_started(int count, const MPI_Request *variables) {
    for (int i = 0; i < count; i++) {
        struct request *request = gong_find_request((uintptr_t)variables[i], &variables[i], false);
        if (request) start(request);
        else gong_action(UNMODELLED);
    }
}

void gong_probed(MPI_Comm comm, const MPI_Status *status, const MPI_Message *message) {
    struct transfer t = gong_transfer(PROBE, NULL, 0, MPI_BYTE, status->MPI_SOURCE, status->MPI_TAG, comm);
    if (t.action == NOTHING) return;
    write_transfer(t, NULL);
    struct request *matched = message ? gong_new_request((uintptr_t)*message, NULL, true) : NULL;
    if (matched) matched->transfer = t;
}

struct transfer gong_matched(MPI_Message message, const void *buffer, MPI_Count count, MPI_Datatype type) {
    struct request *matched = gong_find_request((uintptr_t)message, NULL, true);
    if (!matched) return (struct transfer){.action = NOTHING};
    struct transfer t = matched->transfer;
    gong_drop_request(matched);
    t.action = RECEIVE, t.buffer = (uintptr_t)buffer;
    t.bytes = gong_bytes(count, type), t.packing = gong_packing(buffer, count, type);
    return t;
}
