/* Datatypes: their sizes, and what it costs to pack those that are not contiguous. */
#include "recorder.h"

#include <stdlib.h>

enum { KNOWN = 61, SAMPLE_BYTES = 1 << 18, LARGEST_ELEMENT = 1 << 26 };

static struct datatype {
    MPI_Datatype handle;
    MPI_Count size;
    bool valid, has_holes, is_padded;
    /* Packing `timed` elements took so many nanoseconds each. */
    MPI_Count timed;
    double packing;
} known[KNOWN];

void gong_forget_datatype(MPI_Datatype type) { known[(uintptr_t)type % KNOWN].valid = false; }

static struct datatype *describe(MPI_Datatype type) {
    struct datatype *d = &known[(uintptr_t)type % KNOWN];
    if (d->valid && d->handle == type) return d;
    MPI_Count size, low, extent, true_extent;
    PMPI_Type_size_x(type, &size);
    PMPI_Type_get_extent_x(type, &low, &extent);
    PMPI_Type_get_true_extent_x(type, &low, &true_extent);
    *d = (struct datatype){
        .handle = type, .size = size, .valid = true, .has_holes = true_extent != size, .is_padded = extent != size};
    return d;
}

uint64_t gong_bytes(MPI_Count count, MPI_Datatype type) {
    return count > 0 ? (uint64_t)count * (uint64_t)describe(type)->size : 0;
}

/* The first trial brings the scratch buffer into memory, so the faster of two is kept. */
static double time_packing(const void *buffer, int count, MPI_Datatype type, int bytes) {
    void *scratch = malloc((size_t)bytes);
    uint64_t least = UINT64_MAX;
    if (!scratch) return 0;
    for (int trial = 0; trial < 2; trial++) {
        int position = 0;
        uint64_t start = gong_now();
        PMPI_Pack(buffer, count, type, scratch, bytes, &position, MPI_COMM_SELF);
        uint64_t took = gong_now() - start;
        if (took < least) least = took;
    }
    free(scratch);
    return (double)least / count;
}

uint64_t gong_packing(const void *buffer, MPI_Count count, MPI_Datatype type) {
    if (count <= 0 || buffer == MPI_BOTTOM) return 0;
    struct datatype *d = describe(type);
    if (d->size == 0 || d->size > LARGEST_ELEMENT || !(d->has_holes || (d->is_padded && count > 1))) return 0;
    MPI_Count sample = SAMPLE_BYTES / d->size + 1;
    if (count < sample) sample = count;
    if (sample > 2 * d->timed) {
        d->packing = time_packing(buffer, (int)sample, type, (int)(sample * d->size));
        d->timed = sample;
    }
    return (uint64_t)(d->packing * (double)count);
}
