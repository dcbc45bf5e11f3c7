/* The inner product of x = (1, 2, ..., n) with itself, on a cyclic distribution. */
#include <bsp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
	bsp_begin(bsp_nprocs());
	int p = bsp_nprocs(), s = bsp_pid();
	long n = argc > 1 ? atol(argv[1]) : 100000;
	double *partial = calloc((size_t)p, sizeof *partial), own = 0, sum = 0;
	bsp_push_reg(partial, p * (int)sizeof *partial);
	bsp_sync();

	for (long i = s + 1; i <= n; i += p) own += (double)i * (double)i;
	for (int t = 0; t < p; t++) bsp_put(t, &own, partial, s * (int)sizeof own, sizeof own);
	bsp_sync();

	for (int t = 0; t < p; t++) sum += partial[t];
	if (s == 0) printf("%.0f\n", sum);
	bsp_pop_reg(partial);
	bsp_end();
	free(partial);
	return 0;
}
