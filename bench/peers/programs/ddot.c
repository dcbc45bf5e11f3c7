// ddot N REPETITIONS prints the median seconds of one call of OpenBLAS's ddot, after checking its answer.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double cblas_ddot(int n, const double *x, int incx, const double *y, int incy);

static long long nanoseconds(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
	long long x = *(const long long *)a, y = *(const long long *)b;
	return (x > y) - (x < y);
}

int main(int argc, char **argv) {
	if (argc != 3) {
		fputs("usage: ddot N REPETITIONS\n", stderr);
		return 2;
	}
	int n = atoi(argv[1]), repetitions = atoi(argv[2]);
	size_t bytes = (n * sizeof(double) + 63) / 64 * 64;
	double *x = aligned_alloc(64, bytes), *y = aligned_alloc(64, bytes);
	long long *times = malloc(repetitions * sizeof *times);
	if (!x || !y || !times) {
		fputs("out of memory\n", stderr);
		return 1;
	}
	long double want = 0;
	for (int i = 0; i < n; i++) {
		x[i] = drand48() - 0.5;
		y[i] = drand48() - 0.5;
		want += (long double)x[i] * y[i];
	}
	for (int i = 0; i < repetitions; i++) {
		long long start = nanoseconds();
		double got = cblas_ddot(n, x, 1, y, 1);
		times[i] = nanoseconds() - start;
		if (!(fabsl(got - want) <= 1e-9 * (1 + fabsl(want)))) {
			fputs("wrong answer\n", stderr);
			return 1;
		}
	}
	qsort(times, repetitions, sizeof *times, ascending);
	printf("%g\n", times[repetitions / 2] * 1e-9);
	return 0;
}
