/* Heat on a periodic square, in strips. Each step exchanges the strips' edges by MPI_Isend and MPI_Irecv. */
#include <math.h>
#include <mpi.h>
#include <stdlib.h>

enum { SIDE = 160, STEPS = 5000 };
static const double DIFFUSION = 0.02;

/* One cosine keeps its shape, and fades by a known factor at each step. */
static double wave(int row, int column) { return cos(2 * M_PI * (row + column) / SIDE); }

static void diffuse(int rows, double (*restrict from)[SIDE + 2], double (*restrict to)[SIDE + 2]) {
    for (int i = 1; i <= rows; i++) {
        from[i][0] = from[i][SIDE], from[i][SIDE + 1] = from[i][1];
        for (int j = 1; j <= SIDE; j++) {
            double around = from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1];
            to[i][j] = from[i][j] + DIFFUSION * (around - 4 * from[i][j]);
        }
    }
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int first = SIDE * rank / ranks, rows = SIDE * (rank + 1) / ranks - first;
    int up = (rank + ranks - 1) % ranks, down = (rank + 1) % ranks;
    double(*heat)[SIDE + 2] = calloc((size_t)rows + 2, sizeof *heat);
    double(*next)[SIDE + 2] = calloc((size_t)rows + 2, sizeof *heat);
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= SIDE; j++) heat[i][j] = wave(first + i, j);

    for (int step = 0; step < STEPS; step++) {
        MPI_Request requests[4];
        MPI_Status statuses[4];
        MPI_Irecv(&heat[0][1], SIDE, MPI_DOUBLE, up, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&heat[rows + 1][1], SIDE, MPI_DOUBLE, down, 1, MPI_COMM_WORLD, &requests[1]);
        MPI_Isend(&heat[rows][1], SIDE, MPI_DOUBLE, down, 0, MPI_COMM_WORLD, &requests[2]);
        MPI_Isend(&heat[1][1], SIDE, MPI_DOUBLE, up, 1, MPI_COMM_WORLD, &requests[3]);
        MPI_Waitall(4, requests, statuses);
        diffuse(rows, heat, next);
        double(*old)[SIDE + 2] = heat;
        heat = next, next = old;
    }

    double faded = pow(1 - 8 * DIFFUSION * pow(sin(M_PI / SIDE), 2), STEPS);
    int wrong = 0;
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= SIDE; j++) wrong |= !(fabs(heat[i][j] - faded * wave(first + i, j)) < 1e-9);
    MPI_Finalize();
    return wrong;
}
