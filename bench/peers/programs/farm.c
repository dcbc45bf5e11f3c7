/* A task farm. Rank 0 deals out lists of uneven length to whichever worker answers, and the workers sort them. */
#include <mpi.h>
#include <stdlib.h>

enum { TASKS = 10000, LONGEST = 400, TASK = 1, STOP = 2 };

static int list[LONGEST];

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

/* A task is 0 to length - 1 in a mixed order. */
static void deal(int task, int worker) {
    int length = 50 + task * 37 % (LONGEST - 50);
    for (int i = 0; i < length; i++) list[i] = (i * 7919 + task) % length;
    MPI_Send(list, length, MPI_INT, worker, TASK, MPI_COMM_WORLD);
}

static int receive(int from, MPI_Status *status) {
    int length;
    MPI_Recv(list, LONGEST, MPI_INT, from, MPI_ANY_TAG, MPI_COMM_WORLD, status);
    MPI_Get_count(status, MPI_INT, &length);
    return length;
}

static int lead(int ranks) {
    int dealt = 0, wrong = 0;
    for (int worker = 1; worker < ranks; worker++) deal(dealt++, worker);
    for (int done = 0; done < TASKS; done++) {
        MPI_Status status;
        int length = receive(MPI_ANY_SOURCE, &status);
        for (int i = 0; i < length; i++) wrong |= list[i] != i;
        if (dealt < TASKS) deal(dealt++, status.MPI_SOURCE);
        else MPI_Send(NULL, 0, MPI_INT, status.MPI_SOURCE, STOP, MPI_COMM_WORLD);
    }
    return wrong;
}

static void work(void) {
    MPI_Status status;
    for (int length; length = receive(0, &status), status.MPI_TAG == TASK;) {
        qsort(list, (size_t)length, sizeof *list, compare);
        MPI_Send(list, length, MPI_INT, 0, TASK, MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv) {
    int rank, ranks, wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank == 0) wrong = lead(ranks);
    else work();
    MPI_Finalize();
    return wrong;
}
