/* Short scenes for one rank or two, chosen by the argument. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int word, other;

static void work(double seconds) {
    struct timespec start, now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    while ((double)(now.tv_sec - start.tv_sec) + 1e-9 * (double)(now.tv_nsec - start.tv_nsec) < seconds);
}

static void barriers(int count) {
    for (int i = 0; i < count; i++) MPI_Barrier(WORLD);
}

static atomic_int polls, overlaps;

/* Two threads poll until they have often seen the other get ahead during a poll of their own. */
static void *overlap(void *unused) {
    for (int found; overlaps < 30;) {
        int before = ++polls;
        MPI_Iprobe(0, 0, WORLD, &found, MPI_STATUS_IGNORE);
        overlaps += polls != before;
    }
    return unused;
}

int main(int argc, char **argv) {
    int provided, found;
    const char *scene = argv[1];
    MPI_Request request;
    if (strcmp(scene, "no-init") == 0) return 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    if (strcmp(scene, "work") == 0) {
        work(0.02);
        usleep(100000);
        barriers(1);
        for (int i = 0; i < 10; i++) {
            work(0.002);
            MPI_Iprobe(0, 0, WORLD, &found, MPI_STATUS_IGNORE);
        }
    } else if (strcmp(scene, "polls") == 0) {
        for (int run = 0; run < 100; run++) {
            /* The last run has a message to find after 40 polls. */
            for (int i = 0; i < 1000; i++) {
                if (run == 99 && i == 40) MPI_Isend(&word, 1, MPI_INT, 0, 0, WORLD, &request);
                MPI_Iprobe(0, 0, WORLD, &found, MPI_STATUS_IGNORE);
            }
            barriers(1);
        }
        MPI_Recv(&other, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (strcmp(scene, "resend") == 0) {
        /* The 11th send follows work, and the 12th a receive into its buffer. */
        static char out[1 << 22], in[1 << 22];
        for (int i = 0; i < 12; i++) {
            if (i == 10) work(0.001);
            MPI_Irecv(in, sizeof in, MPI_BYTE, 0, 0, WORLD, &request);
            MPI_Send(out, sizeof out, MPI_BYTE, 0, 0, WORLD);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            if (i == 10) MPI_Sendrecv(in, 1, MPI_BYTE, 0, 0, out + 99, 1, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
        }
    } else if (strcmp(scene, "late-match") == 0) {
        MPI_Irecv(&other, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
        barriers(50000);
        MPI_Send(&word, 1, MPI_INT, 0, 77777, WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (strcmp(scene, "crash") == 0) {
        barriers(1000);
        raise(SIGKILL);
    } else if (strcmp(scene, "full") == 0) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, 100000});
        barriers(50000);
    } else if (strcmp(scene, "threads") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, overlap, NULL);
        overlap(NULL);
        pthread_join(thread, NULL);
    }
    MPI_Finalize();
    puts("done");
    return 7;
}
