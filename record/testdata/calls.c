/* Makes 5 short calls a step, for as many steps as its argument says. Rank 0 prints the seconds. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank, ranks;
    double out[16] = {0}, in[16];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    double start = MPI_Wtime();
    for (int steps = atoi(argv[1]); steps > 0; steps--) {
        MPI_Request receive, send;
        MPI_Irecv(in, 16, MPI_DOUBLE, (rank + ranks - 1) % ranks, 7, MPI_COMM_WORLD, &receive);
        MPI_Isend(out, 16, MPI_DOUBLE, (rank + 1) % ranks, 7, MPI_COMM_WORLD, &send);
        MPI_Wait(&receive, MPI_STATUS_IGNORE);
        MPI_Wait(&send, MPI_STATUS_IGNORE);
        MPI_Allreduce(in, out, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0) printf("%.9f\n", MPI_Wtime() - start);
    MPI_Finalize();
    return 0;
}
