/* What every wrapper needs. It does not include mpi.h, so that wrappers can be written without MPI's prototypes. */
#ifndef GONG_CALL_H
#define GONG_CALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#define CALLER __builtin_return_address(0)

/* The actions of a call. The Go reader, in record/format.go, describes the format and has the same numbers. */
enum action {
    NOTHING, SEND, SYNCHRONOUS_SEND, BUFFERED_SEND, RECEIVE, WILDCARD_RECEIVE, PROBE, WAIT, COLLECTIVE, POLLS,
    UNMODELLED, PACK, RELEASE, FINALIZE, COMMUNICATOR, OVERLAP
};
enum { HAS_REQUEST = 0x10, HAS_COMMUNICATOR = 0x20, VOID = 0x40, MORE = 0x80 };

/* call.c */

/* The program's own call site, while a Fortran binding stands between it and the C function. */
extern THREAD_LOCAL void *gong_fortran_caller;

/* gong_enter reports whether this call is recorded. If so, gong_leave must follow. */
bool gong_enter(const char *function, void *caller);
void gong_leave(bool failed_poll);
/* gong_action starts an action of the present call, and returns its position in the file. */
uint64_t gong_action(int action);
/* gong_worked returns the time that the program has spent between calls so far. */
uint64_t gong_worked(void);
/* gong_start_clock records MPI_Init. `reading` is the time of one reading of the clock. */
void gong_start_clock(const char *function, void *caller, uint64_t reading, bool thread_multiple);

/* clock.c */

uint64_t gong_now(void);
uint64_t gong_clock_cost(void);
/* gong_may_have_left_core reports whether it is worth asking gong_time_off_core at the end of an interval. */
bool gong_may_have_left_core(uint64_t from, uint64_t to);
/* gong_time_off_core returns how long the thread has been off its core since the last time that it asked. */
uint64_t gong_time_off_core(uint64_t now, uint64_t cpu);
uint64_t gong_cpu_time(void);

/* stream.c */

bool gong_open(const char *folder, int rank);
void gong_byte(uint8_t byte);
void gong_number(uint64_t number);
void gong_fixed(uint32_t number);
void gong_text(const char *text);
uint64_t gong_position(void);
/* gong_mark_more changes the present record; gong_patch and gong_mark_void change one that has been committed. */
void gong_mark_more(uint64_t action);
void gong_patch(uint64_t position, uint32_t fixed);
void gong_mark_void(uint64_t action, bool is_void);
void gong_reserve(void);
void gong_commit(void);
void gong_close(void);
bool gong_recording(void);
/* gong_give_up says why the recording ends here. The program goes on. */
void gong_give_up(const char *cause, const char *remedy);
/* gong_grow makes room for so many elements. Without memory it gives up the recording, and returns false. */
bool gong_grow(void *array, size_t *capacity, size_t wanted, size_t element);

/* symbols.c */

void *gong_next(const char *symbol, void *caller);
void gong_write_site(const char *function, void *caller);
void gong_refuse_second_mpi(void);

#endif
