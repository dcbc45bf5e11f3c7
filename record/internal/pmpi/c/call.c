/* The frame of a call: which calls are recorded, where they came from, and the time in and between them. */
#include "call.h"

#include <time.h>

enum {
    /* The thread's CPU clock is a system call, so it is read only after a gap or a call of so many nanoseconds. */
    LONG = 20000,
    /* A rank that has lost its core for DESCHEDULED nanoseconds reads it around each of its next WARY calls. */
    DESCHEDULED = 2000,
    WARY = 256,
    POLL_SITES = 8
};

THREAD_LOCAL void *gong_fortran_caller;
static THREAD_LOCAL bool inside;
static bool started, busy, overlapped;

struct site {
    const char *function;
    void *caller;
};

/* A gap is the time between two calls. For `idle` of it, the thread was off its core. */
struct gap {
    uint64_t wall, idle;
};

static struct {
    struct site site;
    struct gap gap;
    uint64_t start, last_action;
    bool open, failed_poll;
} call;

static struct {
    uint64_t last_end, wall, cpu;
    int wary;
    const void *thread;
} clocks;

/* The present run of failed polls, by site. `gap` came before a site's first poll. Of the `duration` from there on,
   the thread was on its core for `work` between the polls, and for `polling` in them. */
static struct polls {
    struct site site;
    struct gap gap;
    uint64_t count, work, polling, duration;
} polls[POLL_SITES];
static int poll_sites;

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

/* time_off_core returns how long the thread has been off its core since the last time that it asked. */
static uint64_t time_off_core(uint64_t wall) {
    uint64_t cpu = read_clock(CLOCK_THREAD_CPUTIME_ID);
    int64_t off = (int64_t)(wall - clocks.wall) - (int64_t)(cpu - clocks.cpu);
    bool same_thread = clocks.thread == &inside;
    clocks.wall = wall, clocks.cpu = cpu, clocks.thread = &inside;
    if (!same_thread || off < DESCHEDULED) return 0;
    clocks.wary = WARY;
    return (uint64_t)off;
}

static bool same_site(struct site a, struct site b) { return a.caller == b.caller && a.function == b.function; }

/* write_site writes the site's number, from 1, and on its first use what it stands for. */
static void write_site(struct site site) {
    enum { BUCKETS = 1024 };
    static struct known {
        struct site site;
        uint32_t next;
    } *known;
    static uint32_t buckets[BUCKETS], count;
    static size_t capacity;

    uint32_t *bucket = &buckets[(uintptr_t)site.caller % BUCKETS];
    for (uint32_t id = *bucket; id; id = known[id].next) {
        if (same_site(known[id].site, site)) {
            gong_number(id);
            return;
        }
    }
    if (!gong_grow(&known, &capacity, count + 2, sizeof *known)) return;
    known[++count] = (struct known){site, *bucket};
    gong_number(*bucket = count);
    gong_write_site(site.function, site.caller);
}

static void end_record(struct gap gap, uint64_t duration) {
    gong_number(gap.wall << 1 | (gap.idle > 0));
    if (gap.idle > 0) gong_number(gap.idle);
    gong_number(duration);
    gong_commit();
}

static struct polls *polls_at(struct site site) {
    for (int i = 0; i < poll_sites; i++)
        if (same_site(polls[i].site, site)) return &polls[i];
    return NULL;
}

/* A run is marked void unless one of its own polls succeeds next, which shows that the program was waiting for it. */
static void write_polls(void) {
    int flag = polls_at(call.site) ? 0 : VOID;
    for (int i = 0; i < poll_sites; i++) {
        write_site(polls[i].site);
        gong_byte((uint8_t)(POLLS | flag));
        gong_number(polls[i].count);
        gong_number(polls[i].work);
        gong_number(polls[i].polling);
        end_record(polls[i].gap, polls[i].duration);
    }
    poll_sites = 0;
}

static void add_poll(uint64_t duration, uint64_t off) {
    uint64_t polling = off < duration ? duration - off : 0;
    struct polls *run = polls_at(call.site);
    if (run) {
        run->count++;
        run->work += call.gap.wall - call.gap.idle;
        run->polling += polling;
        run->duration += call.gap.wall + duration;
    } else {
        polls[poll_sites++] = (struct polls){call.site, call.gap, 1, 0, polling, duration};
    }
}

uint64_t gong_action(int action) {
    if (call.open) {
        gong_mark_more(call.last_action);
    } else {
        if (poll_sites) write_polls();
        write_site(call.site);
        call.open = true;
    }
    call.last_action = gong_position();
    gong_byte((uint8_t)action);
    return call.last_action;
}

void gong_poll_failed(void) { call.failed_poll = true; }

static void begin(const char *function, void *caller) {
    inside = true;
    call.site = (struct site){function, gong_fortran_caller ? gong_fortran_caller : caller};
    call.open = call.failed_poll = false;
    call.start = gong_now();
}

void gong_start_clock(const char *function, void *caller) {
    begin(function, caller);
    time_off_core(call.start);
    gong_action(NOTHING);
    end_record((struct gap){0, 0}, 0);
    clocks.last_end = clocks.wall = gong_now();
    clocks.cpu = read_clock(CLOCK_THREAD_CPUTIME_ID);
    inside = false;
    __atomic_store_n(&started, gong_recording(), __ATOMIC_RELEASE);
}

bool gong_enter(const char *function, void *caller) {
    if (inside || !__atomic_load_n(&started, __ATOMIC_ACQUIRE)) return false;
    if (__atomic_exchange_n(&busy, true, __ATOMIC_ACQUIRE)) {
        __atomic_store_n(&overlapped, true, __ATOMIC_RELAXED);
        return false;
    }
    begin(function, caller);
    call.gap = (struct gap){call.start - clocks.last_end, 0};
    if (call.gap.wall > LONG || clocks.wary || clocks.thread != &inside) {
        uint64_t off = time_off_core(call.start);
        call.gap.idle = off < call.gap.wall ? off : call.gap.wall;
    }
    return true;
}

void gong_leave(void) {
    bool overlap = __atomic_load_n(&overlapped, __ATOMIC_RELAXED);
    if (overlap) gong_action(OVERLAP);
    if (!call.open && !call.failed_poll) gong_action(NOTHING);
    if (call.open) gong_reserve();
    else if (poll_sites == POLL_SITES && !polls_at(call.site)) write_polls();

    uint64_t end = gong_now(), off = 0;
    if (end - call.start > LONG || clocks.wary) {
        if (clocks.wary) clocks.wary--;
        off = time_off_core(end);
        clocks.wall = end = gong_now();
    }
    clocks.last_end = end;
    if (call.open) end_record(call.gap, end - call.start);
    else add_poll(end - call.start, off);

    if (overlap)
        gong_give_up("two threads were inside MPI at once", "let one thread at a time call MPI, or use one thread");
    if (!gong_recording()) __atomic_store_n(&started, false, __ATOMIC_RELEASE);
    inside = false;
    __atomic_store_n(&busy, false, __ATOMIC_RELEASE);
}
