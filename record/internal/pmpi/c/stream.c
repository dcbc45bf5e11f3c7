/* A rank's file. It is written through a moving shared mapping, so that even SIGKILL loses no finished call. */
#include "call.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* A window is a whole number of pages of any size. TIMES is room for the numbers that end a record. */
enum { WINDOW = 1 << 16, TIMES = 32 };

static int file = -1, own_rank;
static char path[PATH_MAX];
static uint8_t *window;
static uint64_t window_start, window_end, written;

/* The record that is being put together. */
static uint8_t *record;
static size_t length, capacity;

bool gong_recording(void) { return file >= 0; }

/* A forked child shares the mapping, and must leave it alone. */
static void disown(void) { file = -1; }

bool gong_open(const char *folder, int rank) {
    own_rank = rank;
    snprintf(path, sizeof path, "%s/rank-%d.calls", folder, rank);
    file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        fprintf(stderr, "gong record: rank %d runs unrecorded, because it cannot create %s (%s): %s\n", rank, path,
                strerror(errno),
                errno == EEXIST ? "give each MPI program a gong record and an --out of its own"
                                : "choose an --out that every node can write");
        return false;
    }
    pthread_atfork(NULL, NULL, disown);
    return true;
}

void gong_close(void) {
    if (file < 0) return;
    if (window) munmap(window, window_end - window_start);
    /* If the file cannot be cut, it ends in zeros, which the reader takes for its end. */
    int cut = ftruncate(file, (off_t)written);
    (void)cut;
    if (close(file) != 0)
        fprintf(stderr, "gong record: %s may be cut short (%s): free some space and record again\n", path,
                strerror(errno));
    file = -1;
}

void gong_give_up(const char *cause, const char *remedy) {
    if (file < 0) return;
    fprintf(stderr, "gong record: rank %d goes on unrecorded, and %s ends here (%s): %s\n", own_rank, path, cause,
            remedy);
    gong_close();
}

bool gong_grow(void *array, size_t *room, size_t wanted, size_t element) {
    if (wanted <= *room) return true;
    void *elements;
    memcpy(&elements, array, sizeof elements);
    if (!(elements = realloc(elements, 2 * wanted * element))) {
        gong_give_up("out of memory", "use more nodes or a smaller problem");
        return false;
    }
    memcpy(array, &elements, sizeof elements);
    *room = 2 * wanted;
    return true;
}

void gong_byte(uint8_t byte) {
    if (length < capacity || gong_grow(&record, &capacity, length + 256, 1)) record[length++] = byte;
}

void gong_number(uint64_t number) {
    for (; number >= 0x80; number >>= 7) gong_byte((uint8_t)(number | 0x80));
    gong_byte((uint8_t)number);
}

void gong_fixed(uint32_t number) {
    for (int shift = 0; shift < 32; shift += 8) gong_byte((uint8_t)(number >> shift));
}

void gong_text(const char *text) {
    gong_number(strlen(text));
    while (*text) gong_byte((uint8_t)*text++);
}

uint64_t gong_position(void) { return written + length; }

void gong_mark_more(uint64_t action) {
    if (file >= 0) record[action - written] |= MORE;
}

static void fail_to_write(int error) { gong_give_up(strerror(error), "free some space, or choose another --out"); }

/* change replaces some bits of a committed byte, which may lie before the window by now. */
static void change(uint64_t position, uint8_t mask, uint8_t bits) {
    uint8_t old = 0, *byte = position >= window_start ? window + (position - window_start) : &old;
    if (file < 0) return;
    if (byte == &old && pread(file, byte, 1, (off_t)position) < 0) {
        fail_to_write(errno);
        return;
    }
    *byte = (uint8_t)((*byte & ~mask) | bits);
    if (byte == &old && pwrite(file, byte, 1, (off_t)position) < 0) fail_to_write(errno);
}

void gong_patch(uint64_t position, uint32_t fixed) {
    for (int i = 0; i < 4; i++) change(position + (uint64_t)i, 0xff, (uint8_t)(fixed >> 8 * i));
}

void gong_mark_void(uint64_t action, bool is_void) { change(action, VOID, is_void ? VOID : 0); }

/* extend writes zeros, so that a full disk is an error here and not a SIGBUS in the mapping. */
static int extend(uint64_t end) {
    static uint8_t zeros[WINDOW];
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && end > limit.rlim_cur) return EFBIG;
    for (uint64_t at = window_end; at < end;) {
        ssize_t done = pwrite(file, zeros, WINDOW - at % WINDOW, (off_t)at);
        if (done < 0 && errno != EINTR) return errno;
        if (done > 0) at += (uint64_t)done;
    }
    return 0;
}

static void make_room(size_t bytes) {
    if (file < 0 || written + bytes <= window_end) return;
    int saved = errno;
    uint64_t start = written / WINDOW * WINDOW, end = ((written + bytes) / WINDOW + 1) * WINDOW;
    int error = extend(end);
    void *next = error ? MAP_FAILED : mmap(NULL, end - start, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)start);
    if (next == MAP_FAILED) {
        fail_to_write(error ? error : errno);
    } else {
        if (window) munmap(window, window_end - window_start);
        window = next, window_start = start, window_end = end;
    }
    errno = saved;
}

/* gong_reserve does the slow part of a commit beforehand, so that it is not timed as the program's work. */
void gong_reserve(void) { make_room(length + TIMES); }

void gong_commit(void) {
    make_room(length);
    if (file >= 0) {
        /* A record's first byte is never zero, and is stored last: until then the stream ends before it. */
        uint8_t *at = window + (written - window_start);
        memcpy(at + 1, record + 1, length - 1);
        __atomic_store_n(at, record[0], __ATOMIC_RELEASE);
        written += length;
    }
    length = 0;
}
