/* What differs between systems. Linux has fast paths; the others poll, buffer, and leave ranks unbound. */
#ifdef __linux__
#include <linux/futex.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static cpu_set_t all_cpus;

static int count_cpus(void) {
	if (sched_getaffinity(0, sizeof all_cpus, &all_cpus) == 0) return CPU_COUNT(&all_cpus);
	return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

/* A virtual machine otherwise wakes a rank on its waker's CPU, while another is idle. */
static void bind_to_part(int index, int parts) {
	cpu_set_t own;
	CPU_ZERO(&own);
	for (int cpu = 0, seen = 0, count = CPU_COUNT(&all_cpus); cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &all_cpus) && seen++ * parts / count == index) CPU_SET(cpu, &own);
	sched_setaffinity(0, sizeof own, &own);
}

static void sleep_while(_Atomic uint32_t *word, uint32_t value) {
	syscall(SYS_futex, word, FUTEX_WAIT, value, NULL, NULL, 0);
}

static void wake_sleepers(_Atomic uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0); }

static void die_with_parent(void) { prctl(PR_SET_PDEATHSIG, SIGKILL); }

static void let_siblings_read(void) { prctl(PR_SET_PTRACER, getppid()); }

static bool read_process(pid_t process, const char *from, char *to, size_t bytes) {
	for (ssize_t done; bytes > 0; from += done, to += done, bytes -= (size_t)done) {
		struct iovec local = {to, bytes}, remote = {(void *)from, bytes};
		if ((done = process_vm_readv(process, &local, 1, &remote, 1, 0)) <= 0) return false;
	}
	return true;
}
#else
static int count_cpus(void) { return (int)sysconf(_SC_NPROCESSORS_ONLN); }

static void bind_to_part(int index, int parts) { (void)index, (void)parts; }

static void sleep_while(_Atomic uint32_t *word, uint32_t value) {
	if (*word == value) usleep(100);
	if (getppid() == 1) _exit(1);
}

static void wake_sleepers(_Atomic uint32_t *word) { (void)word; }

static void die_with_parent(void) {}

static void let_siblings_read(void) {}

static bool read_process(pid_t process, const char *from, char *to, size_t bytes) {
	(void)process, (void)from, (void)to, (void)bytes;
	return false;
}
#endif

static inline void pause_spinning(void) {
#if defined __x86_64__
	__builtin_ia32_pause();
#elif defined __aarch64__
	__asm__ volatile("yield");
#endif
}

/* The line was last read by another core, and takes long to get back. */
static inline void prefetch_for_writing(const void *address) {
#if defined __x86_64__
	__asm__("prefetchw %0" : : "m"(*(const char *)address));
#else
	__builtin_prefetch(address, 1);
#endif
}

static int64_t nanoseconds(clockid_t clock) {
	struct timespec now;
	clock_gettime(clock, &now);
	return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
