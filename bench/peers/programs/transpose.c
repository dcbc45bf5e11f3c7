/* Transposes a matrix that is held in strips of rows, again and again, by MPI_Alltoall. */
#include <mpi.h>
#include <stdlib.h>

/* Each rank has ROWS rows, so a block for another rank is 8 KiB. TIMES is odd. */
enum { ROWS = 32, TIMES = 10001 };

int main(int argc, char **argv) {
    int rank, ranks, wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int side = ROWS * ranks;
    double(*strip)[side] = malloc(ROWS * sizeof *strip);
    double(*sent)[ROWS] = malloc(ROWS * sizeof *strip), (*received)[ROWS][ROWS] = malloc(ROWS * sizeof *strip);
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < side; j++) strip[i][j] = (rank * ROWS + i) * side + j;

    for (int time = 0; time < TIMES; time++) {
        for (int j = 0; j < side; j++)
            for (int i = 0; i < ROWS; i++) sent[j][i] = strip[i][j];
        MPI_Alltoall(sent, ROWS * ROWS, MPI_DOUBLE, received, ROWS * ROWS, MPI_DOUBLE, MPI_COMM_WORLD);
        for (int from = 0; from < ranks; from++)
            for (int i = 0; i < ROWS; i++)
                for (int j = 0; j < ROWS; j++) strip[i][from * ROWS + j] = received[from][i][j] + 1;
    }

    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < side; j++) wrong |= strip[i][j] != j * side + rank * ROWS + i + TIMES;
    MPI_Finalize();
    return wrong;
}
