/* The clocks. Work is the thread's CPU time, which is the wall time less the time for which it was off its core. */
#include "call.h"

#include <time.h>

/* Times are nanoseconds. */
enum {
    /* The CPU clock is a system call, so it is read only after a gap or a call this long, and once in each PERIOD. */
    LONG = 100000,
    PERIOD = 10000000,
    /* A thread that has lost one part in SHARING of a period shares its core, and reads it around every call. */
    SHARING = 8,
    /* The two clocks are not read at the same instant. */
    SKEW = 2000
};

static THREAD_LOCAL char this_thread;
static struct {
    const void *thread;
    uint64_t wall, cpu, period_start, period_off;
    bool sharing;
} last;

static uint64_t read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000u + (uint64_t)time.tv_nsec;
}

uint64_t gong_now(void) { return read_clock(CLOCK_MONOTONIC); }

uint64_t gong_clock_cost(void) {
    enum { TRIALS = 8, READINGS = 32 };
    uint64_t least = UINT64_MAX;
    for (int trial = 0; trial < TRIALS; trial++) {
        uint64_t start = gong_now(), end = start;
        for (int i = 0; i < READINGS; i++) end = gong_now();
        if (end - start < least) least = end - start;
    }
    return least / READINGS;
}

bool gong_may_have_left_core(uint64_t from, uint64_t to) {
    return to - from > LONG || last.sharing || to - last.period_start > PERIOD || last.thread != &this_thread;
}

uint64_t gong_cpu_time(void) { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

uint64_t gong_time_off_core(uint64_t now, uint64_t cpu) {
    int64_t off = (int64_t)(now - last.wall) - (int64_t)(cpu - last.cpu);
    if (last.thread != &this_thread || off < SKEW) off = 0;
    if (!last.thread) last.period_start = now;
    last.wall = now, last.cpu = cpu, last.thread = &this_thread;
    last.period_off += (uint64_t)off;
    uint64_t period = now - last.period_start;
    if (last.period_off * SHARING > (period > PERIOD ? period : PERIOD)) last.sharing = true;
    else if (period > PERIOD) last.sharing = false;
    if (period > PERIOD) last.period_start = now, last.period_off = 0;
    return (uint64_t)off;
}
