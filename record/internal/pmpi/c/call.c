/* The frame of a call: which calls are recorded, where they came from, and the time in and between them. */
#include "call.h"

enum {
    POLL_SITES = 8,
    /* A site is passing, as in record/polls.go, if the program has moved on from one in so many of its polls. */
    PASSING = 10,
    /* Where polls come less than QUICK nanoseconds apart at a passing site, reading the clock would take longer than
       they do. After each timed poll, UNTIMED more are then only counted. */
    QUICK = 1000,
    UNTIMED = 31
};

THREAD_LOCAL void *gong_fortran_caller;
static THREAD_LOCAL bool inside;
static bool started, threaded, busy, overlapped;
static uint64_t last_end, worked, clock_cost;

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
    bool timed, open;
} call;

/* The present run of failed polls, by site. `gap` came before a site's first poll. Of the `duration` from there on,
   the thread was on its core for `work` between the polls, and for `polling` in them. */
static struct polls {
    struct site site;
    struct gap gap;
    uint64_t count, work, polling, duration;
    bool passing;
} polls[POLL_SITES];
static int poll_sites;

/* Since the clock was last read, so many polls of a run have gone `untimed`, and so many more are `allowed` to. */
static struct {
    struct polls *run;
    uint64_t untimed, allowed;
} sampling;

/* Sites are numbered from 1. Of a site's failed `polls`, so many were in void runs. */
static struct known {
    struct site site;
    uint32_t next;
    uint64_t polls, passed;
} *known;

enum { BUCKETS = 1024 };
static uint32_t buckets[BUCKETS];

static bool same_site(struct site a, struct site b) { return a.caller == b.caller && a.function == b.function; }

static uint32_t *bucket_of(struct site site) { return &buckets[(uintptr_t)site.caller % BUCKETS]; }

/* number_of returns 0 for a site that has not been written. */
static uint32_t number_of(struct site site) {
    uint32_t number = *bucket_of(site);
    while (number && !same_site(known[number].site, site)) number = known[number].next;
    return number;
}

/* write_site writes the site's number, and on its first use what it stands for. Without memory it returns 0. */
static uint32_t write_site(struct site site) {
    static uint32_t count;
    static size_t capacity;
    uint32_t number = number_of(site);
    if (number) {
        gong_number(number);
    } else if (gong_grow(&known, &capacity, count + 2, sizeof *known)) {
        known[number = ++count] = (struct known){site, *bucket_of(site), 0, 0};
        gong_number(*bucket_of(site) = number);
        gong_write_site(site.function, site.caller);
    }
    return number;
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
        uint32_t number = write_site(polls[i].site);
        if (number) known[number].polls += polls[i].count;
        if (number && flag) known[number].passed += polls[i].count;
        gong_byte((uint8_t)(POLLS | flag));
        gong_number(polls[i].count);
        gong_number(polls[i].work);
        gong_number(polls[i].polling);
        end_record(polls[i].gap, polls[i].duration);
    }
    poll_sites = 0;
}

static uint64_t less(uint64_t time, uint64_t part) { return time > part ? time - part : 0; }

static void add_poll(uint64_t duration, uint64_t off) {
    uint64_t polling = less(duration, off + clock_cost);
    struct polls *run = polls_at(call.site);
    if (!run) {
        uint32_t number = number_of(call.site);
        bool passing = number && known[number].passed * PASSING > known[number].polls;
        polls[poll_sites++] = (struct polls){call.site, call.gap, 1, 0, polling, duration, passing};
        return;
    }
    run->count++;
    run->work += less(call.gap.wall, call.gap.idle + clock_cost);
    run->polling += polling;
    run->duration += call.gap.wall + duration;
    if (run->passing && run->count > PASSING && run->duration < run->count * QUICK)
        sampling.run = run, sampling.allowed = UNTIMED;
}

/* Untimed polls are taken to have lasted as long as the others, and the rest of the gap is work. */
static void add_untimed_polls(void) {
    struct polls *run = sampling.run;
    uint64_t polling = sampling.untimed * run->polling / run->count, on_core = call.gap.wall - call.gap.idle;
    if (polling > on_core) polling = on_core;
    run->count += sampling.untimed, run->polling += polling, run->duration += polling;
    call.gap.wall -= polling;
}

__attribute__((noinline)) static void start_timing(void) {
    call.start = gong_now(), call.timed = true;
    call.gap = (struct gap){call.start - last_end, 0};
    if (gong_may_have_left_core(last_end, call.start)) {
        uint64_t off = gong_time_off_core(call.start, gong_cpu_time());
        call.gap.idle = off < call.gap.wall ? off : call.gap.wall;
    }
    worked += call.gap.wall;
    if (sampling.untimed) add_untimed_polls();
    sampling.untimed = sampling.allowed = 0;
}

uint64_t gong_action(int action) {
    if (call.open) {
        gong_mark_more(call.last_action);
    } else {
        if (!call.timed) start_timing();
        if (poll_sites) write_polls();
        write_site(call.site);
        call.open = true;
    }
    call.last_action = gong_position();
    gong_byte((uint8_t)action);
    return call.last_action;
}

uint64_t gong_worked(void) { return worked; }

static void begin(const char *function, void *caller) {
    inside = true;
    call.site = (struct site){function, gong_fortran_caller ? gong_fortran_caller : caller};
    call.timed = call.open = false;
}

void gong_start_clock(const char *function, void *caller, uint64_t reading, bool thread_multiple) {
    begin(function, caller);
    call.timed = true, clock_cost = reading, threaded = thread_multiple;
    gong_action(NOTHING);
    end_record((struct gap){0, 0}, 0);
    last_end = gong_now();
    gong_time_off_core(last_end, gong_cpu_time());
    inside = false;
    __atomic_store_n(&started, gong_recording(), __ATOMIC_RELEASE);
}

/* An exchange is a fence, which slows a program that polls between cache misses. Only threads that may really call at
   the same instant need it. */
static bool claim(void) {
    if (threaded) return !__atomic_exchange_n(&busy, true, __ATOMIC_ACQUIRE);
    if (__atomic_load_n(&busy, __ATOMIC_ACQUIRE)) return false;
    __atomic_store_n(&busy, true, __ATOMIC_RELAXED);
    return true;
}

bool gong_enter(const char *function, void *caller) {
    if (inside || !__atomic_load_n(&started, __ATOMIC_ACQUIRE)) return false;
    if (!claim()) {
        __atomic_store_n(&overlapped, true, __ATOMIC_RELAXED);
        return false;
    }
    begin(function, caller);
    if (sampling.untimed == sampling.allowed || !same_site(sampling.run->site, call.site)) start_timing();
    return true;
}

__attribute__((noinline)) static void stop_timing(void) {
    if (call.open) gong_reserve();
    else if (poll_sites == POLL_SITES && !polls_at(call.site)) write_polls();

    uint64_t end = gong_now(), off = 0;
    if (gong_may_have_left_core(call.start, end)) {
        /* A thread often loses its core in this system call. The wall clock comes after it, or that time would be
           taken off the next gap, which did not hold it. */
        uint64_t cpu = gong_cpu_time();
        end = gong_now();
        off = gong_time_off_core(end, cpu);
    }
    last_end = end;
    if (call.open) end_record(call.gap, end - call.start);
    else add_poll(end - call.start, off);
}

void gong_leave(bool failed_poll) {
    bool overlap = __atomic_load_n(&overlapped, __ATOMIC_RELAXED);
    if (overlap) gong_action(OVERLAP);
    if (!call.open && !failed_poll) gong_action(NOTHING);
    if (call.timed) stop_timing();
    else sampling.untimed++;

    if (overlap)
        gong_give_up("two threads were inside MPI at once", "let one thread at a time call MPI, or use one thread");
    if (call.timed && !gong_recording()) __atomic_store_n(&started, false, __ATOMIC_RELEASE);
    inside = false;
    __atomic_store_n(&busy, false, __ATOMIC_RELEASE);
}
