/* Measures an MPI library. Rank 0 prints one sample a line: "gong SCOPE NAME BYTES VALUE", with times in seconds. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LARGEST = 1 << 22, ROUNDS = 31, BURST = 32, MOST_SIZES = 64, DATA = 1, SIGNAL = 2, FLOATS = 1024 };
/* From so many bytes on, it matters whether the receiver has a copy in its cache. */
enum { CACHED = 1 << 14 };

/* A sample lasts about SAMPLE seconds. Sizes stop growing when one message takes SLOWEST. */
static const double SAMPLE = 3e-4, SLOWEST = 20e-3;
/* A send that has not ended after PATIENCE seconds is taken to wait for its receive. */
static const double PATIENCE = 2e-3;

static int rank, ranks;
static char *buffers[2];
static double clock_cost;

static double read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double now(void) { return read_clock(CLOCK_MONOTONIC); }

static void spin(double seconds) {
    for (double end = now() + seconds; now() < end;) continue;
}

static void report(const char *scope, const char *name, int bytes, double value) {
    if (rank == 0) printf("gong %s %s %d %.6g\n", scope, name, bytes, value);
}

static int repetitions(double each) {
    enum { FEWEST = 3, MOST = 2000 };
    return each * FEWEST > SAMPLE ? FEWEST : each * MOST < SAMPLE ? MOST : (int)(SAMPLE / each);
}

/* rest is a barrier at which ranks sleep, so that they leave cores and memory to those still measuring. */
static void rest(void) {
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;) usleep(5000);
}

/* Point to point, between rank 0 and a partner. Both call each function, and rank 0's result counts. */

static int partner;

static void send_data(int bytes) { MPI_Send(buffers[0], bytes, MPI_BYTE, partner, DATA, MPI_COMM_WORLD); }
static void receive_data(int bytes) {
    MPI_Recv(buffers[0], bytes, MPI_BYTE, partner, DATA, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static double swap(double value) {
    double theirs;
    MPI_Sendrecv(&value, 1, MPI_DOUBLE, partner, SIGNAL, &theirs, 1, MPI_DOUBLE, partner, SIGNAL, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    return theirs;
}

/* agree returns rank 0's value on both ranks, and brings them into step. */
static double agree(double value) {
    double theirs = swap(value);
    return rank == 0 ? value : theirs;
}

/* Each rank sends what it has just received, as programs send what they have just written. A buffer that never
   changes would stay in both caches. */
static double one_way(int bytes, int count) {
    double start = 0;
    for (int i = -1; i < count; i++) {
        if (i == 0) start = now();
        if (rank == 0) send_data(bytes);
        receive_data(bytes);
        if (rank != 0) send_data(bytes);
    }
    return (now() - start) / count / 2;
}

/* Unless its data are fresh, a rank sends the same buffer each time, as benchmarks do. */
static double exchange(int bytes, int count, int fresh) {
    double start = 0;
    for (int i = fresh - 2; i < count; i++) {
        MPI_Request request;
        int into = i & fresh;
        if (i == 0) start = now();
        MPI_Irecv(buffers[into], bytes, MPI_BYTE, partner, DATA, MPI_COMM_WORLD, &request);
        MPI_Send(buffers[!into], bytes, MPI_BYTE, partner, DATA, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    return (now() - start) / count;
}

/* overheads times the start of a send, and a receive whose message has had time to arrive. */
static void overheads(const char *scope, int bytes, int count, double trip) {
    double sending = 0, receiving = 0;
    for (int i = 0; i < count; i++) {
        if (rank != 0) {
            receive_data(bytes);
            send_data(bytes);
            continue;
        }
        MPI_Request request;
        double start = now();
        MPI_Isend(buffers[0], bytes, MPI_BYTE, partner, DATA, MPI_COMM_WORLD, &request);
        sending += now() - start - clock_cost;
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        spin(3 * trip);
        start = now();
        receive_data(bytes);
        receiving += now() - start - clock_cost;
    }
    report(scope, "send", bytes, sending / count);
    report(scope, "receive", bytes, receiving / count);
}

/* stream returns the time for each message of a burst from the leader, given that of the answer which ends it. */
static double stream(int leads, int bytes, int burst, int count, double answer) {
    double start = now();
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < burst; j++) leads ? send_data(bytes) : receive_data(bytes);
        leads ? receive_data(0) : send_data(0);
    }
    return ((now() - start) / count - answer) / burst;
}

/* A send is eager if it ends while the partner is inside MPI but has not posted the receive. A partner that has lost
   its core looks the same as one that is waited for, so a send gets three chances. */
static int is_eager(int bytes, double trip) {
    int done = 0;
    for (int chance = 0; chance < 3 && !done; chance++) {
        MPI_Request request = MPI_REQUEST_NULL;
        if (rank == 0) {
            MPI_Isend(buffers[0], bytes, MPI_BYTE, partner, DATA, MPI_COMM_WORLD, &request);
            for (double end = now() + (chance + 1) * (PATIENCE + 3 * trip); !done && now() < end;)
                MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        }
        done = (int)agree(done);
        if (rank != 0) receive_data(bytes);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    return done;
}

/* eager_limit returns 0 if there is none up to the largest size. */
static int eager_limit(int largest) {
    int low = 1, high = 2;
    for (; is_eager(high, one_way(high, 1)); low = high, high *= 2)
        if (2 * high > largest) return 0;
    for (double trip = one_way(high, 1); high - low > 1;) {
        int middle = (low + high) / 2;
        *(is_eager(middle, trip) ? &low : &high) = middle;
    }
    return low;
}

static double pilot(int bytes) {
    double least = one_way(bytes, 1);
    for (int trial = 0; trial < 3 && agree(least) < SLOWEST; trial++) {
        double again = one_way(bytes, 2);
        if (again < least) least = again;
    }
    return agree(least);
}

static void shuffle(int *order, int count, unsigned *seed) {
    for (int i = 0; i < count; i++) order[i] = i;
    for (int i = 1; i < count; i++) {
        int other = rand_r(seed) % (i + 1);
        order[i] = order[other], order[other] = i;
    }
}

static void measure_pair(const char *scope) {
    int sizes[MOST_SIZES] = {0, 8, 32}, count = 3, largest = 64;
    while (largest < LARGEST && pilot(largest) < SLOWEST) largest *= 2;
    int eager = eager_limit(largest);
    report(scope, "eager", 0, eager);
    for (int bytes = 64; bytes <= largest; bytes *= 2) {
        sizes[count++] = bytes;
        /* Libraries also change their method at some powers of two, such as Open MPI above 256 bytes. */
        if (bytes <= 1024) sizes[count++] = bytes + 8;
        if (bytes >= 1024 && bytes < 1 << 18 && bytes < largest) sizes[count++] = bytes + bytes / 2;
    }
    if (eager) sizes[count++] = eager, sizes[count++] = eager + 1;

    double trips[MOST_SIZES];
    for (int i = 0; i < count; i++) trips[i] = pilot(sizes[i]);
    int order[MOST_SIZES];
    unsigned seed = 1;
    double wall = now(), cpu = read_clock(CLOCK_THREAD_CPUTIME_ID);
    /* Each round visits every size, so that a disturbance spoils a few samples of each and not all of one. The order
       changes, or else one that comes at regular times would strike the same sizes again and again. */
    for (int round = 0; round < ROUNDS; round++) {
        shuffle(order, count, &seed);
        for (int turn = 0; turn < count; turn++) {
            int i = order[turn], times = repetitions(2 * trips[i]);
            if (trips[i] > SAMPLE / 2 && round % (trips[i] > 5 * SAMPLE ? 10 : 5)) continue;
            report(scope, "one-way", sizes[i], one_way(sizes[i], times));
            report(scope, "exchange", sizes[i], exchange(sizes[i], times, 1));
            if (sizes[i] >= CACHED) report(scope, "resend", sizes[i], exchange(sizes[i], times, 0));
            overheads(scope, sizes[i], times / 3, trips[i]);
        }
        report(scope, "gap", 8, stream(rank == 0, 8, BURST, repetitions(BURST * trips[1]), trips[0]));
    }
    double own = 1 - (read_clock(CLOCK_THREAD_CPUTIME_ID) - cpu) / (now() - wall), theirs = swap(own);
    report("job", "off-core", 0, own > theirs ? own : theirs);
}

static void measure_with(int other, const char *scope) {
    partner = rank == 0 ? other : 0;
    if (rank == 0 || rank == other) measure_pair(scope);
    rest();
}

/* The later of the two ranks sees only the cost of the connection. */
static double first_contact(int other) {
    if (rank != 0 && rank != other) return 0;
    partner = rank == 0 ? other : 0;
    double start = now();
    agree(0);
    double own = now() - start, theirs = swap(own);
    return own < theirs ? own : theirs;
}

/* Every rank of the first node streams to one of the second, which shows what their shared card can carry. */
static void measure_card(const int *nodes, int second) {
    enum { BYTES = 1 << 18, MESSAGES = 4 };
    int pairs = 0;
    partner = -1;
    for (int from = 0, to = 0;; from++, to++, pairs++) {
        while (from < ranks && nodes[from] != 0) from++;
        while (to < ranks && nodes[to] != second) to++;
        if (from == ranks || to == ranks) break;
        if (rank == from || rank == to) partner = from + to - rank;
    }
    for (int round = 0; round < 5; round++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double own = partner < 0 ? 0 : stream(nodes[rank] == 0, BYTES, MESSAGES, 1, 0), slowest;
        MPI_Reduce(&own, &slowest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
        if (rank == 0) report("between", "card", BYTES, slowest / pairs);
    }
}

/* Collectives, on all ranks. */

static const char *const COLLECTIVES[] = {"barrier", "bcast", "reduce", "allreduce", "allgather", "alltoall"};

static void collect(int which, int bytes, char *from, char *to) {
    MPI_Comm world = MPI_COMM_WORLD;
    switch (which) {
    case 0: MPI_Barrier(world); break;
    case 1: MPI_Bcast(from, bytes, MPI_BYTE, 0, world); break;
    case 2: MPI_Reduce(from, to, bytes / 8, MPI_DOUBLE, MPI_SUM, 0, world); break;
    case 3: MPI_Allreduce(from, to, bytes / 8, MPI_DOUBLE, MPI_SUM, world); break;
    case 4: MPI_Allgather(from, bytes, MPI_BYTE, to, bytes, MPI_BYTE, world); break;
    default: MPI_Alltoall(from, bytes, MPI_BYTE, to, bytes, MPI_BYTE, world);
    }
}

/* A rooted call is followed by a barrier, since a run of them would overlap. */
static double time_collective(int which, int bytes, int count) {
    double own = 0, slowest;
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; i < count; i++) {
        double start = now();
        collect(which, bytes, buffers[i & 1], buffers[!(i & 1)]);
        own += now() - start - clock_cost;
        if (which == 1 || which == 2) MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Allreduce(&own, &slowest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return slowest / count;
}

static void measure_collectives(void) {
    for (int which = 0; which < 6; which++) {
        for (int bytes = which ? 8 : 0; bytes <= LARGEST / (which > 3 ? ranks : 1) && bytes <= 1 << 18; bytes *= 32) {
            time_collective(which, bytes, 1);
            double each = time_collective(which, bytes, 1);
            for (int round = 0; round < (each > SLOWEST ? 1 : 7); round++)
                report("collective", COLLECTIVES[which], bytes, time_collective(which, bytes, repetitions(each)));
            if (bytes == 0 || each > SLOWEST) break;
        }
    }
}

static void measure_core(void) {
    enum { BYTES = 1 << 18, TIMES = 8, SWEEPS = 200 };
    static double x[FLOATS], y[FLOATS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int i = 0; i < TIMES; i++) memcpy(buffers[i & 1], buffers[!(i & 1)], BYTES);
        report("core", "copy", BYTES, (now() - start) / TIMES);
        start = now();
        for (int i = 0; i < TIMES; i++) MPI_Reduce_local(buffers[0], buffers[1], BYTES / 8, MPI_DOUBLE, MPI_SUM);
        report("core", "combine", BYTES, (now() - start) / TIMES);
        start = now();
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            for (int i = 0; i < FLOATS; i++) y[i] += start * x[i];
            __asm__ volatile("" : : "r"(x), "r"(y) : "memory");
        }
        report("core", "flop", 0, (now() - start) / (2.0 * FLOATS * SWEEPS));
    }
}

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) MPI_Abort(MPI_COMM_WORLD, 1);
    /* Through a volatile pointer, so that the compiler really writes the pages. */
    void *(*volatile fill)(void *, int, size_t) = memset;
    return fill(memory, 0, bytes);
}

/* find_nodes returns the lowest rank on each rank's node. */
static int *find_nodes(void) {
    MPI_Comm node;
    int lowest, *nodes = allocate((size_t)ranks * sizeof(int));
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Allreduce(&rank, &lowest, 1, MPI_INT, MPI_MIN, node);
    MPI_Allgather(&lowest, 1, MPI_INT, nodes, 1, MPI_INT, MPI_COMM_WORLD);
    MPI_Comm_free(&node);
    return nodes;
}

static void measure(void) {
    double connection = first_contact(ranks - 1), start = now();
    for (int i = 0; i < 1000; i++) clock_cost = (now() - start) / (i + 1);
    buffers[0] = allocate(LARGEST), buffers[1] = allocate(LARGEST);

    int *nodes = find_nodes(), near = 0, far = 0, on_node = 1;
    for (int other = ranks - 1; other > 0; other--) {
        *(nodes[other] == 0 ? &near : &far) = other;
        on_node += nodes[other] == 0;
    }
    report("job", "on-node", 0, on_node);
    report("job", "cores", 0, (double)sysconf(_SC_NPROCESSORS_ONLN));
    report(nodes[ranks - 1] == 0 ? "within" : "between", "connect", 0, connection);
    if (rank == 0) measure_core();
    if (near) measure_with(near, "within");
    if (far) measure_with(far, "between");
    if (far) measure_card(nodes, nodes[far]);
    measure_collectives();
}

int main(int argc, char **argv) {
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Get_library_version(library, &length);
    if (rank == 0) printf("gong library %.*s\n", (int)strcspn(library, ",\n"), library);
    report("job", "ranks", 0, ranks);
    if (ranks > 1) measure();
    MPI_Finalize();
    return 0;
}
