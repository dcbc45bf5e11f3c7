/* Each scene checks itself, or makes one mistake. The first argument names it. */
#include <bsp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define EXPECT(condition) ((condition) ? (void)0 : bsp_abort("expected %s", #condition))

static int p, s, next, previous;
static long x[2];

static void ordering(void) {
	long old;
	bsp_put(next, &x[0], x, 0, 8);
	bsp_get(next, x, 0, &old, 8);
	bsp_get(next, x, 8, &x[1], 8);
	bsp_get(next, x, 8, &x[0], 8);
	bsp_put(p, NULL, NULL, 0, 0);
	bsp_sync();
	EXPECT(old == 10 * next && x[0] == 10 * previous && x[1] == 10 * next + 1);
	int mine = 100 + s;
	for (int t = 0; t < p; t++) bsp_put(t, &mine, x, 0, sizeof mine);
	mine = -1;
	bsp_pop_reg(x);
	bsp_sync();
	EXPECT(*(int *)x == 100 + p - 1);
}

static void registrations(void) {
	static int cells[600][3];
	bsp_push_reg(x, 8);
	bsp_push_reg(s == 0 ? (void *)cells : NULL, s == 0 ? 4 : 0);
	bsp_sync();
	bsp_pop_reg(x);
	bsp_put(0, &s, s == 0 ? (void *)cells : NULL, 0, 4);
	bsp_pop_reg(s == 0 ? (void *)cells : NULL);
	bsp_sync();
	EXPECT(s > 0 || cells[0][0] == p - 1);
	bsp_put(next, &x[0], x, 8, 8); /* the older, longer registration is back */
	for (int i = 0; i < 400; i++) bsp_push_reg(cells[i], 12);
	bsp_sync();
	for (int i = 0; i < 200; i++) bsp_pop_reg(cells[2 * ((i * 77 + s) % 200)]);
	bsp_sync();
	for (int i = 400; i < 600; i++) bsp_push_reg(cells[i], 12);
	bsp_sync();
	for (int i = 1; i < 600; i += 2) bsp_put(next, &i, cells[i], 4, 4);
	bsp_sync();
	for (int i = 1; i < 600; i += 2) EXPECT(cells[i][1] == i);
}

static void messages(void) {
	bsp_size_t size = sizeof s, status, bytes;
	bsp_nprocs_t count;
	bsp_set_tagsize(&size);
	EXPECT(size == 0);
	bsp_sync();
	bsp_send(0, &s, "abcdefgh", s);
	bsp_send(0, &s, NULL, 0);
	bsp_sync();
	bsp_qsize(&count, &bytes);
	EXPECT((int)count == (s == 0 ? 2 * p : 0) && (int)bytes == (s == 0 ? p * (p - 1) / 2 : 0));
	for (int t = p - 1, from; s == 0 && t >= 0; t--) {
		char text[2] = "-";
		void *tag, *payload;
		bsp_get_tag(&status, &from);
		bsp_move(text, 1);
		EXPECT(from == t && (int)status == t && text[0] == (t > 0 ? 'a' : '-'));
		EXPECT(bsp_hpmove(&tag, &payload) == 0 && *(int *)tag == t);
	}
	bsp_get_tag(&status, &count);
	EXPECT(status == (bsp_size_t)-1);
}

/* Every rank knows all ranks' random transfers, and so can tell what its own memory must hold. */
static void random_transfers(void) {
	enum { N = 1 << 16 };
	static unsigned char area[N], fetched[8][N], model[8][N], before[8][N], source[N], wanted[8][N];
	bsp_push_reg(area, N);
	bsp_sync();
	srand(1);
	for (int step = 0; step < 300; step++) {
		int lengths[8] = {0};
		memcpy(before, model, sizeof model);
		for (int from = 0; from < p; from++)
			for (int i = 0, count = rand() % 8; i < count; i++) {
				int to = rand() % p, length = rand() % (1 << rand() % 16), offset = rand() % (N - length), value = rand();
				if (value % 2) {
					memset(model[to] + offset, value, (size_t)length);
					memset(source, value, (size_t)length);
					if (from == s) bsp_put(to, source, area, offset, length);
				} else if (from == s) {
					memcpy(wanted[i], before[to] + offset, (size_t)(lengths[i] = length));
					bsp_get(to, area, offset, fetched[i], length);
				}
			}
		bsp_sync();
		EXPECT(memcmp(area, model[s], N) == 0);
		for (int i = 0; i < 8; i++) EXPECT(memcmp(fetched[i], wanted[i], (size_t)lengths[i]) == 0);
	}
}

static long peak_kilobytes(void) {
	struct rusage usage;
	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_maxrss;
}

static void long_transfers(void) {
	enum { N = 8 << 20 };
	char *memory = malloc(3 * N);
	memset(memory, 1 + s, 3 * N);
	bsp_push_reg(memory, 3 * N);
	bsp_sync();
	long before = peak_kilobytes();
	bsp_hpput(next, memory + N, memory, 0, N);
	bsp_hpget(next, memory, N, memory + 2 * N, N);
	bsp_sync();
	memset(memory + N, 0, N);
	EXPECT(memory[0] == 1 + previous && memory[N - 1] == 1 + previous && memory[3 * N - 1] == 1 + next);
	if (s == 0) puts(peak_kilobytes() - before < N / 2048 ? "unbuffered" : "buffered");
}

/* On 4 ranks h is 3·5 for the puts, 7 for the gets, 3·3 for the sends, and 1 in each of 600 more supersteps. */
static void traffic(void) {
	static double area[8], values[8];
	bsp_size_t size = 8;
	bsp_push_reg(area, sizeof area);
	bsp_set_tagsize(&size);
	bsp_sync();
	for (int t = 0; t < p && s == 0; t++) bsp_put(t, values, area, 0, 5 * 8);
	bsp_sync(); /* puts */
	bsp_get(next, area, 0, values, 7 * 8);
	bsp_sync(); /* gets */
	bsp_send(1, values, values, 9);
	bsp_sync(); /* sends */
	for (int i = 0; i < 600; i++) {
		bsp_hpput(next, values, area, 0, 4);
		bsp_sync(); /* loop */
	}
	bsp_put(next, values, area, 0, 64);
}

static void input(void) {
	int number = -1;
	EXPECT((scanf("%d", &number) == 1) == (s == 0));
	if (s == 0) printf("read %d on %d ranks\n", number, p);
}

static void unregistered(void) { if (s == 1) bsp_put(0, x, &p, 0, 4); }
static void past_the_end(void) { if (s == 1) bsp_get(0, x, 12, x, 8); }
static void bad_pid(void) { if (s == 1) bsp_put(p, x, x, 0, 8); }
static void unequal_pushes(void) { if (s == 1) bsp_push_reg(&p, 4); }
static void unequal_tags(void) { bsp_size_t size = s == 1; bsp_set_tagsize(&size); }
static void early_end(void) { if (s == 1) bsp_end(); }
static void early_exit(void) { if (s == 1 && bsp_time() >= 0) { bsp_pop_reg(x); exit(0); } }
static void crash(void) { if (s == 1) { bsp_pop_reg(x); raise(SIGSEGV); } }
static void killed(void) { if (s == 0) { bsp_pop_reg(x); raise(SIGKILL); } }
static void aborts(void) { if (s == 1) bsp_abort("giving up at %d%%\n", 50); for (;;) pause(); }
static void endless(void) { for (;;) pause(); }
static void nothing(void) {}

#define SCENE(name) {#name, name}
static const struct {
	const char *name;
	void (*play)(void);
} scenes[] = {
	SCENE(ordering), SCENE(registrations), SCENE(messages), SCENE(random_transfers), SCENE(long_transfers),
	SCENE(traffic), SCENE(input), SCENE(unregistered), SCENE(past_the_end), SCENE(bad_pid), SCENE(unequal_pushes),
	SCENE(unequal_tags), SCENE(early_end), SCENE(early_exit), SCENE(crash), SCENE(killed), SCENE(aborts),
	SCENE(endless), SCENE(nothing),
};

static const char *chosen;
static int wanted_ranks;

static void spmd(void) {
	bsp_begin(wanted_ranks);
	p = (int)bsp_nprocs(), s = (int)bsp_pid(), next = (s + 1) % p, previous = (s + p - 1) % p;
	x[0] = 10 * s, x[1] = 10 * s + 1;
	bsp_push_reg(x, sizeof x);
	bsp_sync();
	for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
		if (strcmp(scenes[i].name, chosen) == 0) scenes[i].play();
	if (strcmp(chosen, "traffic") != 0) bsp_sync();
	bsp_end();
}

/* The second argument is the ranks to ask for, and the third the exit status. */
int main(int argc, char **argv) {
	chosen = argv[1];
	bsp_init(spmd, argc, argv);
	wanted_ranks = argc > 2 ? atoi(argv[2]) : (int)bsp_nprocs();
	spmd();
	puts("done");
	return argc > 3 ? atoi(argv[3]) : 0;
}
