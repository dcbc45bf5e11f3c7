/* The start and the end of a rank's recording. */
#include "recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1 };

static bool initialised;

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

void gong_initialising(void) {
    initialised = true;
    gong_refuse_second_mpi();
}

static void write_header(int rank, int size, uint64_t clock_cost) {
    char library[MPI_MAX_LIBRARY_VERSION_STRING] = "", host[256] = "";
    int length;
    PMPI_Get_library_version(library, &length);
    library[strcspn(library, ",\n")] = '\0';
    gethostname(host, sizeof host - 1);

    for (const char *magic = "GONG-MPI"; *magic; magic++) gong_byte((uint8_t)*magic);
    gong_number(FORMAT_VERSION);
    gong_number((uint64_t)rank);
    gong_number((uint64_t)size);
    gong_number((uint64_t)sysconf(_SC_NPROCESSORS_ONLN));
    gong_number(clock_cost);
    gong_text(library);
    gong_text(host);
    gong_text(setting("GONG_RECORD_COMMAND"));
    gong_reserve();
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    gong_number((uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec);
    gong_commit();
}

void gong_initialised(const char *function, void *caller) {
    const char *folder = setting("GONG_RECORD_OUT");
    int rank, size, threading;
    PMPI_Query_thread(&threading);
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    if (!*folder || gong_recording() || !gong_open(folder, rank)) return;
    uint64_t clock_cost = gong_clock_cost();
    write_header(rank, size, clock_cost);
    gong_start_clock(function, caller, clock_cost, threading == MPI_THREAD_MULTIPLE);
}

void gong_finalise(void *caller) {
    if (!gong_enter("MPI_Finalize", caller)) return;
    gong_action(FINALIZE);
    gong_leave(false);
    gong_close();
}

/* Only the process that gong record became speaks, and only if no child of it has recorded the rank. */
__attribute__((destructor)) static void at_exit(void) {
    const char *expected = setting("GONG_RECORD_FILE");
    if (initialised || atol(setting("GONG_RECORD_PID")) != (long)getpid() || access(expected, F_OK) == 0) return;
    fprintf(stderr, "gong record: nothing was recorded, because the program never called MPI_Init: "
                    "record a program that uses MPI as a shared library\n");
}
