/* Conjugate gradients for Poisson's equation on a square, in strips: MPI_Sendrecv and two MPI_Allreduce a step. */
#include <math.h>
#include <mpi.h>
#include <stdlib.h>

enum { SIDE = 96, WIDTH = SIDE + 2, SOLVES = 12, MOST_STEPS = 1000 };

static int rank, ranks, rows;

/* A strip has a border of zeros, or of its neighbours' edges. */
static double *new_strip(void) { return calloc((size_t)(rows + 2) * WIDTH, sizeof(double)); }

#define EACH_POINT(at)                 \
    for (int i = 1; i <= rows; i++)    \
        for (int at = i * WIDTH + 1; at <= i * WIDTH + SIDE; at++)

static void laplacian(double *x, double *y) {
    int up = rank > 0 ? rank - 1 : MPI_PROC_NULL, down = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    MPI_Sendrecv(x + rows * WIDTH, WIDTH, MPI_DOUBLE, down, 0, x, WIDTH, MPI_DOUBLE, up, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(x + WIDTH, WIDTH, MPI_DOUBLE, up, 1, x + (rows + 1) * WIDTH, WIDTH, MPI_DOUBLE, down, 1,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    EACH_POINT(at) y[at] = 4 * x[at] - x[at - 1] - x[at + 1] - x[at - WIDTH] - x[at + WIDTH];
}

static double dot(const double *x, const double *y) {
    double own = 0, sum;
    EACH_POINT(at) own += x[at] * y[at];
    MPI_Allreduce(&own, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    rows = SIDE * (rank + 1) / ranks - SIDE * rank / ranks;
    double *answer = new_strip(), *x = new_strip(), *residual = new_strip(), *p = new_strip(), *q = new_strip();
    int wrong = 0;
    for (int solve = 0; solve < SOLVES; solve++) {
        EACH_POINT(at) answer[at] = (at * at + rank + solve) % 17;
        laplacian(answer, residual);
        EACH_POINT(at) x[at] = 0, p[at] = residual[at];
        double square = dot(residual, residual);
        for (int step = 0; step < MOST_STEPS && square > 1e-16; step++) {
            laplacian(p, q);
            double alpha = square / dot(p, q), before = square;
            EACH_POINT(at) x[at] += alpha * p[at], residual[at] -= alpha * q[at];
            square = dot(residual, residual);
            EACH_POINT(at) p[at] = residual[at] + square / before * p[at];
        }
        EACH_POINT(at) wrong |= !(fabs(x[at] - answer[at]) < 1e-5);
    }
    MPI_Finalize();
    return wrong;
}
