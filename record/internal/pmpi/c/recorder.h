/* What the wrappers of modelled calls say about them. Each of these follows a call that has succeeded. */
#ifndef GONG_RECORDER_H
#define GONG_RECORDER_H

#include <mpi.h>

#include "call.h"

/* life.c */

void gong_initialising(void);
void gong_initialised(const char *function, void *caller);
void gong_finalise(void *caller);

/* communicator.c */

struct communicator {
    MPI_Comm handle;
    uint32_t id;
    int rank, size;
    /* A foreign communicator has members outside MPI_COMM_WORLD. */
    bool inter, foreign;
    struct communicator *next;
};

/* gong_communicator returns NULL, and marks the call as not modelled, if the communicator is foreign. */
const struct communicator *gong_communicator(MPI_Comm handle);
/* gong_created notes a new communicator, which has the same members as `like`. */
void gong_created(MPI_Comm handle, MPI_Comm like);
void gong_forget_communicator(MPI_Comm handle);

/* datatype.c */

uint64_t gong_bytes(MPI_Count count, MPI_Datatype type);
/* gong_packing returns the nanoseconds that it takes to pack the elements: 0 if they are contiguous. */
uint64_t gong_packing(const void *buffer, MPI_Count count, MPI_Datatype type);
void gong_forget_datatype(MPI_Datatype type);

/* request.c */

/* A transfer is one send or receive. Its action is NOTHING if no message travels. */
struct transfer {
    int action, peer, tag;
    uint32_t communicator;
    uint64_t bytes, packing;
    uintptr_t buffer;
};

struct request {
    uintptr_t handle;
    const void *variable;
    /* These are the places in the file of the action that started it, and of a wildcard's match. */
    uint64_t position, match_position;
    bool active, persistent, cancelled, message;
    struct transfer transfer;
    /* `also` is the second half of an MPI_Isendrecv. */
    uint32_t id, next, also;
};

/* The pointers that these return last until the next request is made. They are NULL if there is none. */
struct request *gong_new_request(uintptr_t handle, const void *variable, bool message);
struct request *gong_find_request(uintptr_t handle, const void *variable, bool message);
void gong_drop_request(struct request *request);
/* gong_watch keeps the handles, which the call may reset, and supplies statuses if the program ignores its own. */
MPI_Status *gong_watch(int count, const MPI_Request *requests, MPI_Status *statuses, bool ignored);
void gong_completed(int index, const MPI_Status *status);
void gong_completed_all(int count, const int *indices, const MPI_Status *statuses);
void gong_found_complete(MPI_Request handle, const MPI_Status *status);
void gong_completion_failed(void);
void gong_cancelled(const MPI_Request *request);
void gong_freed(void);

/* point.c */

struct transfer gong_transfer(int action, const void *buffer, MPI_Count count, MPI_Datatype type, int peer, int tag,
                              MPI_Comm comm);
void gong_blocking(struct transfer transfer, const MPI_Status *status);
void gong_immediate(struct transfer transfer, const MPI_Request *request);
void gong_persistent(struct transfer transfer, const MPI_Request *request);
void gong_immediate_pair(struct transfer receive, struct transfer send, const MPI_Request *request);
void gong_started(int count, const MPI_Request *requests);
void gong_probed(MPI_Comm comm, const MPI_Status *status, const MPI_Message *message);
struct transfer gong_matched(MPI_Message message, const void *buffer, MPI_Count count, MPI_Datatype type);

/* resend.c */

/* gong_resent notes a send, and reports whether the same data have just gone to the same peer. */
bool gong_resent(struct transfer send);
void gong_overwritten(struct transfer receive);
void gong_all_overwritten(void);

/* collective.c */

enum collective {
    BARRIER, BCAST, GATHER, GATHERV, SCATTER, SCATTERV, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, REDUCE, ALLREDUCE,
    REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, SCAN, EXSCAN, NEIGHBOURS
};

/* Blocks are one side of a collective, as its arguments give it. Nothing in them is read until it is known to count. */
struct blocks {
    MPI_Count count;
    const void *counts;
    size_t count_size;
    MPI_Datatype type;
    const MPI_Datatype *types;
};
#define EQUAL(n, t) ((struct blocks){.count = n, .type = t})
#define VARYING(ns, t) ((struct blocks){.counts = ns, .count_size = sizeof *ns, .type = t})
#define TYPED(ns, ts) ((struct blocks){.counts = ns, .count_size = sizeof *ns, .types = ts})
#define NO_BLOCKS EQUAL(0, MPI_BYTE)

void gong_collective(enum collective kind, bool in_place, struct blocks sent, struct blocks received, int root,
                     MPI_Comm comm, const MPI_Request *request);
void gong_neighbours(struct blocks sent, MPI_Comm comm, const MPI_Request *request);
/* gong_agreed stands for the collective by which the ranks agree on a new communicator. */
void gong_agreed(MPI_Comm comm, const MPI_Request *request);

#endif
