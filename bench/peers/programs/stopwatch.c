/* Preloaded into an MPI program, this times what a recording spans: from the end of MPI_Init to MPI_Finalize.
   Each rank adds a line to the file "stopwatch.txt": its seconds, and those on its core. It sees no other call. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>

static double wall, cpu;

static double now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

/* Fortran calls the PMPI_ names, and C the others. */
#define ALSO_AS_MPI(name) __typeof__(PMPI_##name) MPI_##name __attribute__((alias("PMPI_" #name)))

int PMPI_Init(int *argc, char ***argv) {
    int error = NEXT(PMPI_Init)(argc, argv);
    wall = now(CLOCK_MONOTONIC), cpu = now(CLOCK_THREAD_CPUTIME_ID);
    return error;
}
ALSO_AS_MPI(Init);

int PMPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    int error = NEXT(PMPI_Init_thread)(argc, argv, required, provided);
    wall = now(CLOCK_MONOTONIC), cpu = now(CLOCK_THREAD_CPUTIME_ID);
    return error;
}
ALSO_AS_MPI(Init_thread);

int PMPI_Finalize(void) {
    wall = now(CLOCK_MONOTONIC) - wall, cpu = now(CLOCK_THREAD_CPUTIME_ID) - cpu;
    FILE *file = fopen("stopwatch.txt", "a");
    if (file) fprintf(file, "%.9f %.9f\n", wall, cpu), fclose(file);
    return NEXT(PMPI_Finalize)();
}
ALSO_AS_MPI(Finalize);
