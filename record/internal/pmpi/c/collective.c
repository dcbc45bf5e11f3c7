/* Collective calls. An argument that the standard ignores on this rank is never read: it may hold anything. */
#include "recorder.h"

static uint64_t block(struct blocks b, int index) {
    MPI_Count count = b.count;
    if (b.counts)
        count = b.count_size == sizeof(int) ? ((const int *)b.counts)[index] : ((const MPI_Count *)b.counts)[index];
    return gong_bytes(count, b.types && count > 0 ? b.types[index] : b.type);
}

static void write_blocks(struct blocks b, int count) {
    for (int i = 0; i < count; i++) gong_number(block(b, i));
}

static struct request *new_request(const MPI_Request *variable) {
    return variable ? gong_new_request((uintptr_t)*variable, variable, false) : NULL;
}

/* The head is followed by a list of `listed` numbers. */
static void write_head(enum collective kind, const struct communicator *c, const MPI_Request *variable, int root,
                       uint64_t bytes, int listed) {
    if (kind != BARRIER) gong_all_overwritten();
    struct request *request = new_request(variable);
    uint64_t position = gong_action(COLLECTIVE | (c->id ? HAS_COMMUNICATOR : 0) | (request ? HAS_REQUEST : 0));
    if (c->id) gong_number(c->id);
    if (request) {
        gong_number(request->id);
        request->active = true, request->position = position;
    }
    gong_number(kind);
    gong_number((uint64_t)root);
    gong_number(bytes);
    gong_number((uint64_t)listed);
}

void gong_collective(enum collective kind, bool in_place, struct blocks sent, struct blocks received, int root,
                     MPI_Comm comm, const MPI_Request *request) {
    const struct communicator *c = gong_communicator(comm);
    if (!c) return;
    if (c->inter) {
        gong_action(UNMODELLED);
        return;
    }
    bool scatters = kind == SCATTER || kind == SCATTERV;
    struct blocks own = scatters != in_place ? received : sent;
    int listed = 0;
    if (kind == ALLGATHERV || kind == REDUCE_SCATTER || ((kind == GATHERV || kind == SCATTERV) && c->rank == root))
        listed = c->size;
    if (kind == ALLTOALLV) listed = 2 * c->size;

    write_head(kind, c, request, root, block(own, c->rank), listed);
    if (kind == ALLTOALLV) write_blocks(own, c->size);
    if (listed) write_blocks(scatters ? sent : received, c->size);
}

void gong_agreed(MPI_Comm comm, const MPI_Request *request) {
    if (comm != MPI_COMM_NULL) gong_collective(ALLREDUCE, false, EQUAL(1, MPI_INT), NO_BLOCKS, 0, comm, request);
}

static struct neighbours {
    int *sources, *destinations, in, out;
    size_t capacity;
} neighbours;

static bool make_room(int in, int out) {
    /* The second half of the array takes the weights, which are not used. */
    if (!gong_grow(&neighbours.sources, &neighbours.capacity, 2 * (size_t)(in + out) + 1, sizeof(int))) return false;
    neighbours.in = in, neighbours.out = out, neighbours.destinations = neighbours.sources + in;
    return true;
}

static bool find_neighbours(MPI_Comm comm, int rank) {
    struct neighbours *n = &neighbours;
    int topology, in, out, weighted;
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(comm, &in, &out, &weighted);
        if (!make_room(in, out)) return false;
        PMPI_Dist_graph_neighbors(comm, in, n->sources, n->sources + in + out, out, n->destinations,
                                  n->sources + 2 * in + out);
        return true;
    }
    if (topology == MPI_CART) {
        PMPI_Cartdim_get(comm, &in);
        if (!make_room(2 * in, 2 * in)) return false;
        for (int axis = 0; axis < in; axis++)
            PMPI_Cart_shift(comm, axis, 1, &n->sources[2 * axis], &n->sources[2 * axis + 1]);
    } else {
        PMPI_Graph_neighbors_count(comm, rank, &in);
        if (!make_room(in, in)) return false;
        PMPI_Graph_neighbors(comm, rank, in, n->sources);
    }
    n->destinations = n->sources;
    return true;
}

static int count_real(const int *ranks, int count) {
    int real = 0;
    for (int i = 0; i < count; i++) real += ranks[i] != MPI_PROC_NULL;
    return real;
}

/* The list has the sources, whose number stands in the root's place, and then each destination with its bytes. */
void gong_neighbours(struct blocks sent, MPI_Comm comm, const MPI_Request *request) {
    const struct communicator *c = gong_communicator(comm);
    const struct neighbours *n = &neighbours;
    if (!c || !find_neighbours(comm, c->rank)) return;
    int in = count_real(n->sources, n->in), out = count_real(n->destinations, n->out);
    write_head(NEIGHBOURS, c, request, in, 0, in + 2 * out);
    for (int i = 0; i < n->in; i++)
        if (n->sources[i] != MPI_PROC_NULL) gong_number((uint64_t)n->sources[i]);
    for (int i = 0; i < n->out; i++) {
        if (n->destinations[i] == MPI_PROC_NULL) continue;
        gong_number((uint64_t)n->destinations[i]);
        gong_number(block(sent, i));
    }
}
