// The MPI twins of the operations in communication.go: mpi OPERATION WORDS REPETITIONS BATCHES.
// It prints the seconds for one operation, or fails if the data is wrong.
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, size, words, repetitions, batches, puts_per_fence;
static int64_t *values, *exposed, calls, total;
static MPI_Win window;

static void require(int holds) {
	if (!holds) {
		fprintf(stderr, "rank %d has a wrong answer\n", rank);
		MPI_Abort(MPI_COMM_WORLD, 1);
	}
}

static int ascending(const void *a, const void *b) {
	double x = *(const double *)a, y = *(const double *)b;
	return (x > y) - (x < y);
}

// The first batch warms up. Of the rest, the median counts.
static double timed(void (*operation)(void)) {
	double seconds[batches + 1];
	for (int batch = 0; batch <= batches; batch++) {
		double start = MPI_Wtime();
		for (int i = 0; i < repetitions; i++, calls++) operation();
		seconds[batch] = (MPI_Wtime() - start) / repetitions;
	}
	qsort(seconds + 1, batches, sizeof *seconds, ascending);
	return seconds[1 + batches / 2];
}

static void barrier(void) { MPI_Barrier(MPI_COMM_WORLD); }

static void reduce(void) {
	int64_t own = calls + rank, sum;
	MPI_Allreduce(&own, &sum, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
	total += sum;
}

static void round_trip(void) {
	if (rank == 0) MPI_Send(values, words, MPI_INT64_T, 1, 0, MPI_COMM_WORLD);
	MPI_Recv(values, words, MPI_INT64_T, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	values[0]++;
	if (rank == 1) MPI_Send(values, words, MPI_INT64_T, 0, 0, MPI_COMM_WORLD);
}

static void put(void) {
	for (int i = 0; i < puts_per_fence; i++) MPI_Put(values + i, 1, MPI_INT64_T, 1 - rank, i, 1, MPI_INT64_T, window);
	MPI_Win_fence(0, window);
}

static double further_put(void) {
	for (int i = 0; i < words; i++) values[i] = i + 1, exposed[i] = 0;
	MPI_Win_fence(0, window);
	puts_per_fence = 1;
	double one = timed(put);
	puts_per_fence = words;
	double all = timed(put);
	require(memcmp(values, exposed, 8 * words) == 0);
	MPI_Win_free(&window);
	return (all - one) / (words - 1);
}

int main(int argc, char **argv) {
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	require(argc == 5);
	words = atoi(argv[2]), repetitions = atoi(argv[3]), batches = atoi(argv[4]);
	values = calloc(words + 1, 8);
	double seconds = 0;
	if (strcmp(argv[1], "sync") == 0) {
		seconds = timed(barrier);
	} else if (strcmp(argv[1], "reduce") == 0) {
		seconds = timed(reduce);
		require(total == size * calls * (calls - 1) / 2 + calls * size * (size - 1) / 2);
	} else if (strcmp(argv[1], "round-trip") == 0) {
		for (int i = 0; i < words && rank == 0; i++) values[i] = i;
		seconds = timed(round_trip);
		for (int i = 0; i < words; i++) require(values[i] == (i ? i : 2 * calls - rank));
	} else if (strcmp(argv[1], "put") == 0) {
		exposed = calloc(words, 8);
		MPI_Win_create(exposed, 8 * words, 8, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
		seconds = further_put();
	} else if (strcmp(argv[1], "put-shared") == 0) {
		MPI_Win_allocate(8 * words, 8, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &window);
		seconds = further_put();
	}
	double slowest;
	MPI_Reduce(&seconds, &slowest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
	if (rank == 0) printf("%.6e\n", slowest);
	MPI_Finalize();
	return 0;
}
