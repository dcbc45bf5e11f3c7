/* BSPlib, as Hill and others defined it in 1998, for programs that are built with `gong bspcc`. */
#ifndef GONG_BSP_H
#define GONG_BSP_H

#include <stddef.h>
#include <stdint.h>

#ifdef GONG_BSP_SIZE_T /* `gong bspcc --size-t` gives MulticoreBSP's types. */
typedef unsigned int bsp_pid_t;
typedef unsigned int bsp_nprocs_t;
typedef size_t bsp_size_t;
#else
typedef int bsp_pid_t;
typedef int bsp_nprocs_t;
typedef int bsp_size_t;
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The runtime's entries take the caller's file and line first. Their numbers are wide enough for both sets of types. */
void gong_bsp_init(const char *site, void (*spmd)(void), int argc, char **argv);
void gong_bsp_begin(const char *site, int64_t maxprocs);
void gong_bsp_end(const char *site);
void gong_bsp_abort(const char *site, const char *format, ...) __attribute__((__noreturn__, __format__(printf, 2, 3)));
int gong_bsp_nprocs(void);
int gong_bsp_pid(const char *site);
double gong_bsp_time(const char *site);
void gong_bsp_sync(const char *site);
void gong_bsp_push_reg(const char *site, const void *ident, int64_t size);
void gong_bsp_pop_reg(const char *site, const void *ident);
void gong_bsp_put(const char *site, int64_t pid, const void *src, const void *dst, int64_t offset, int64_t nbytes);
void gong_bsp_hpput(const char *site, int64_t pid, const void *src, const void *dst, int64_t offset, int64_t nbytes);
void gong_bsp_get(const char *site, int64_t pid, const void *src, int64_t offset, void *dst, int64_t nbytes);
void gong_bsp_hpget(const char *site, int64_t pid, const void *src, int64_t offset, void *dst, int64_t nbytes);
void gong_bsp_send(const char *site, int64_t pid, const void *tag, const void *payload, int64_t nbytes);
void gong_bsp_move(const char *site, void *payload, int64_t reception_nbytes);
int64_t gong_bsp_hpmove(const char *site, void **tag, void **payload);
/* These three store a bsp_size_t, and are told its width. */
void gong_bsp_set_tagsize(const char *site, size_t width, void *tag_nbytes);
void gong_bsp_qsize(const char *site, size_t width, void *nmessages, void *accum_nbytes);
void gong_bsp_get_tag(const char *site, size_t width, void *status, void *tag);

/* These are for a program that takes a primitive's address, and let the compiler check the types of pointers. */
#define GONG_BSP_INLINE static __inline__ __attribute__((__unused__))
GONG_BSP_INLINE void gong_bsp_typed_set_tagsize(const char *site, bsp_size_t *tag_nbytes) {
	gong_bsp_set_tagsize(site, sizeof(bsp_size_t), tag_nbytes);
}
GONG_BSP_INLINE void gong_bsp_typed_qsize(const char *site, bsp_nprocs_t *nmessages, bsp_size_t *accum_nbytes) {
	gong_bsp_qsize(site, sizeof(bsp_size_t), nmessages, accum_nbytes);
}
GONG_BSP_INLINE void gong_bsp_typed_get_tag(const char *site, bsp_size_t *status, void *tag) {
	gong_bsp_get_tag(site, sizeof(bsp_size_t), status, tag);
}
GONG_BSP_INLINE bsp_size_t gong_bsp_typed_hpmove(const char *site, void **tag, void **payload) {
	return (bsp_size_t)gong_bsp_hpmove(site, tag, payload);
}
GONG_BSP_INLINE bsp_pid_t gong_bsp_typed_pid(const char *site) { return (bsp_pid_t)gong_bsp_pid(site); }

GONG_BSP_INLINE void bsp_init(void (*spmd)(void), int argc, char **argv) { gong_bsp_init(NULL, spmd, argc, argv); }
GONG_BSP_INLINE void bsp_begin(bsp_pid_t maxprocs) { gong_bsp_begin(NULL, maxprocs); }
GONG_BSP_INLINE void bsp_end(void) { gong_bsp_end(NULL); }
void bsp_abort(const char *format, ...) __attribute__((__noreturn__, __format__(printf, 1, 2)));
GONG_BSP_INLINE bsp_pid_t bsp_nprocs(void) { return (bsp_pid_t)gong_bsp_nprocs(); }
GONG_BSP_INLINE bsp_pid_t bsp_pid(void) { return gong_bsp_typed_pid(NULL); }
GONG_BSP_INLINE double bsp_time(void) { return gong_bsp_time(NULL); }
GONG_BSP_INLINE void bsp_sync(void) { gong_bsp_sync(NULL); }
GONG_BSP_INLINE void bsp_push_reg(const void *ident, bsp_size_t size) { gong_bsp_push_reg(NULL, ident, size); }
GONG_BSP_INLINE void bsp_pop_reg(const void *ident) { gong_bsp_pop_reg(NULL, ident); }
GONG_BSP_INLINE void bsp_put(bsp_pid_t pid, const void *src, void *dst, bsp_size_t offset, bsp_size_t nbytes) {
	gong_bsp_put(NULL, pid, src, dst, offset, nbytes);
}
GONG_BSP_INLINE void bsp_hpput(bsp_pid_t pid, const void *src, void *dst, bsp_size_t offset, bsp_size_t nbytes) {
	gong_bsp_hpput(NULL, pid, src, dst, offset, nbytes);
}
GONG_BSP_INLINE void bsp_get(bsp_pid_t pid, const void *src, bsp_size_t offset, void *dst, bsp_size_t nbytes) {
	gong_bsp_get(NULL, pid, src, offset, dst, nbytes);
}
GONG_BSP_INLINE void bsp_hpget(bsp_pid_t pid, const void *src, bsp_size_t offset, void *dst, bsp_size_t nbytes) {
	gong_bsp_hpget(NULL, pid, src, offset, dst, nbytes);
}
GONG_BSP_INLINE void bsp_set_tagsize(bsp_size_t *tag_nbytes) { gong_bsp_typed_set_tagsize(NULL, tag_nbytes); }
GONG_BSP_INLINE void bsp_send(bsp_pid_t pid, const void *tag, const void *payload, bsp_size_t payload_nbytes) {
	gong_bsp_send(NULL, pid, tag, payload, payload_nbytes);
}
GONG_BSP_INLINE void bsp_qsize(bsp_nprocs_t *nmessages, bsp_size_t *accum_nbytes) {
	gong_bsp_typed_qsize(NULL, nmessages, accum_nbytes);
}
GONG_BSP_INLINE void bsp_get_tag(bsp_size_t *status, void *tag) { gong_bsp_typed_get_tag(NULL, status, tag); }
GONG_BSP_INLINE void bsp_move(void *payload, bsp_size_t reception_nbytes) {
	gong_bsp_move(NULL, payload, reception_nbytes);
}
GONG_BSP_INLINE bsp_size_t bsp_hpmove(void **tag, void **payload) { return gong_bsp_typed_hpmove(NULL, tag, payload); }

#ifdef __cplusplus
}
#endif

/* A program that declares the primitives itself, or has its own functions of these names, defines GONG_BSP_NO_LINES. */
#ifndef GONG_BSP_NO_LINES
#define GONG_BSP_QUOTE(text) #text
#define GONG_BSP_LINE(line) GONG_BSP_QUOTE(line)
#define GONG_BSP_SITE __FILE__ ":" GONG_BSP_LINE(__LINE__)

#define bsp_init(...) gong_bsp_init(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_begin(...) gong_bsp_begin(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_end() gong_bsp_end(GONG_BSP_SITE)
#define bsp_abort(...) gong_bsp_abort(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_pid() gong_bsp_typed_pid(GONG_BSP_SITE)
#define bsp_time() gong_bsp_time(GONG_BSP_SITE)
#define bsp_sync() gong_bsp_sync(GONG_BSP_SITE)
#define bsp_push_reg(...) gong_bsp_push_reg(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_pop_reg(...) gong_bsp_pop_reg(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_put(...) gong_bsp_put(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_hpput(...) gong_bsp_hpput(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_get(...) gong_bsp_get(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_hpget(...) gong_bsp_hpget(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_set_tagsize(...) gong_bsp_typed_set_tagsize(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_send(...) gong_bsp_send(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_qsize(...) gong_bsp_typed_qsize(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_get_tag(...) gong_bsp_typed_get_tag(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_move(...) gong_bsp_move(GONG_BSP_SITE, __VA_ARGS__)
#define bsp_hpmove(...) gong_bsp_typed_hpmove(GONG_BSP_SITE, __VA_ARGS__)
#endif

#endif
