/* Known traffic on 3 ranks. Each rank's right-hand neighbour gets the bytes that the comments add up. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define IGNORED MPI_STATUS_IGNORE

static int rank, left, right;
static char out[1 << 17], in[1 << 17], attached[4096];
static MPI_Request requests[8];
static MPI_Status statuses[8];

static void post(int tag) { MPI_Irecv(in + 1000 * tag, 1000, MPI_BYTE, left, tag, WORLD, &requests[tag]); }

/* 8 messages, 36 bytes. */
static void modes(void) {
    MPI_Request sends[4];
    MPI_Buffer_attach(attached, sizeof attached);
    for (int tag = 0; tag < 8; tag++) post(tag);
    MPI_Barrier(WORLD);
    MPI_Send(out, 1, MPI_BYTE, right, 0, WORLD);
    MPI_Ssend(out, 2, MPI_BYTE, right, 1, WORLD);
    MPI_Bsend(out, 3, MPI_BYTE, right, 2, WORLD);
    MPI_Rsend(out, 4, MPI_BYTE, right, 3, WORLD);
    MPI_Isend(out, 5, MPI_BYTE, right, 4, WORLD, &sends[0]);
    MPI_Issend(out, 6, MPI_BYTE, right, 5, WORLD, &sends[1]);
    MPI_Ibsend(out, 7, MPI_BYTE, right, 6, WORLD, &sends[2]);
    MPI_Irsend(out, 8, MPI_BYTE, right, 7, WORLD, &sends[3]);
    MPI_Waitall(4, sends, statuses);
    for (int i = 0, index; i < 9; i++) MPI_Waitany(8, requests, &index, IGNORED);
    MPI_Send(out, 99, MPI_BYTE, MPI_PROC_NULL, 0, WORLD);
    MPI_Recv(in, 99, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, IGNORED);
}

/* 3 messages, 100,030 bytes. */
static void wildcards(void) {
    MPI_Request never;
    MPI_Message message;
    MPI_Irecv(in, 1, MPI_BYTE, left, 42, WORLD, &never);
    MPI_Cancel(&never);
    MPI_Wait(&never, IGNORED);
    MPI_Barrier(WORLD);
    MPI_Irecv(in, 100000, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[0]);
    MPI_Send(out, 100000, MPI_BYTE, right, 42, WORLD);
    MPI_Wait(&requests[0], IGNORED);
    MPI_Isend(out, 10, MPI_BYTE, right, 43, WORLD, &requests[0]);
    MPI_Request_free(&requests[0]);
    MPI_Probe(MPI_ANY_SOURCE, 43, WORLD, IGNORED);
    MPI_Recv(in, 10, MPI_BYTE, MPI_ANY_SOURCE, 43, WORLD, IGNORED);
    MPI_Isend(out, 20, MPI_BYTE, right, 44, WORLD, &requests[0]);
    MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &message, IGNORED);
    MPI_Mrecv(in, 20, MPI_BYTE, &message, IGNORED);
    MPI_Wait(&requests[0], IGNORED);
    for (int i = 0, found; i < 50; i++) MPI_Iprobe(left, 999, WORLD, &found, IGNORED);
    MPI_Barrier(WORLD);
}

/* 3 messages, 240 bytes. */
static void persistent(void) {
    MPI_Datatype column;
    MPI_Type_vector(10, 1, 16, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    MPI_Recv_init(in, 1, column, MPI_ANY_SOURCE, 50, WORLD, &requests[0]);
    MPI_Send_init(out, 1, column, right, 50, WORLD, &requests[1]);
    MPI_Type_free(&column);
    for (int i = 0; i < 3; i++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, statuses);
    }
    MPI_Waitall(2, requests, statuses);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

/* 2 messages, 1,004 bytes; and 7 bytes from rank 0 to rank 1 over an intercommunicator. */
static void communicators(void) {
    MPI_Comm reversed, copy, ring, half, bridge;
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    MPI_Comm_dup(reversed, &copy);
    MPI_Sendrecv(out, 1000, MPI_BYTE, 2 - right, 0, in, 1000, MPI_BYTE, 2 - left, 0, copy, IGNORED);
    MPI_Bcast(in, 3, MPI_INT, 0, copy);
    MPI_Comm_free(&copy);
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){1}, 0, &ring);
    MPI_Sendrecv_replace(in, 1, MPI_INT, right, 0, left, 0, ring, IGNORED);
    MPI_Neighbor_alltoall(out, 2, MPI_INT, in, 2, MPI_INT, ring);
    MPI_Ineighbor_allgather(out, 1, MPI_INT, in, 1, MPI_INT, ring, &requests[0]);
    MPI_Wait(&requests[0], IGNORED);
    MPI_Comm_split(WORLD, rank > 0, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank == 0, 60, &bridge);
    if (rank == 0) MPI_Send(out, 7, MPI_BYTE, 0, 0, bridge);
    if (rank == 1) MPI_Recv(in, 7, MPI_BYTE, 0, 0, bridge, IGNORED);
}

/* Arguments that the standard ignores are null. */
static void collectives(void) {
    int counts[] = {1, 2, 3}, own[] = {rank + 1, rank + 1, rank + 1}, places[] = {0, 16, 32}, root = rank == 1;
    MPI_Datatype none = MPI_DATATYPE_NULL, types[] = {MPI_INT, MPI_INT, MPI_INT};
    MPI_Gather(root ? MPI_IN_PLACE : out, 2, root ? none : MPI_INT, in, 2, root ? MPI_INT : none, 1, WORLD);
    MPI_Gatherv(out, rank + 1, MPI_INT, in, root ? counts : NULL, places, root ? MPI_INT : none, 1, WORLD);
    MPI_Scatter(out, 2, root ? MPI_INT : none, root ? MPI_IN_PLACE : in, 2, root ? none : MPI_INT, 1, WORLD);
    MPI_Scatterv(out, root ? counts : NULL, places, root ? MPI_INT : none, in, rank + 1, MPI_INT, 1, WORLD);
    MPI_Allgather(MPI_IN_PLACE, 0, none, in, 5, MPI_INT, WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, 0, none, in, counts, places, MPI_INT, WORLD);
    MPI_Alltoall(out, 4, MPI_INT, in, 4, MPI_INT, WORLD);
    MPI_Alltoallv(out, counts, places, MPI_INT, in, own, places, MPI_INT, WORLD);
    MPI_Alltoallw(out, counts, places, types, in, own, places, types, WORLD);
    MPI_Reduce(out, in, 6, MPI_INT, MPI_SUM, 2, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, in, 7, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter_block(out, in, 2, MPI_INT, MPI_SUM, WORLD);
    MPI_Scan(out, in, 1, MPI_INT, MPI_SUM, WORLD);
    MPI_Exscan(out, in, 1, MPI_INT, MPI_SUM, WORLD);
    MPI_Ibarrier(WORLD, &requests[0]);
    MPI_Iallreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, WORLD, &requests[1]);
    MPI_Ialltoallv(out, counts, places, MPI_INT, in + 1000, own, places, MPI_INT, WORLD, &requests[2]);
    MPI_Waitall(3, requests, statuses);
}

/* The library's own calls, of which opening a file makes several, are not the program's. */
static void unmodelled(void) {
    MPI_File file;
    MPI_File_open(WORLD, "scratch", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, (MPI_Offset)rank << 8, out, 8, MPI_BYTE, IGNORED);
    MPI_File_close(&file);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    left = (rank + 2) % 3, right = (rank + 1) % 3;
    modes();
    wildcards();
    persistent();
    communicators();
    collectives();
    unmodelled();
    MPI_Finalize();
    if (rank == 0) puts("done");
    return 0;
}
