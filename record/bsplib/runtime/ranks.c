/* Starting and ending the ranks. bsp_begin forks them, and the first process stays behind to supervise. */

/* setting reads a variable that is meant for this process alone, and hides it from the programs that it starts. */
static int setting(const char *name, int otherwise) {
	const char *text = getenv(name);
	int value = text ? atoi(text) : otherwise;
	unsetenv(name);
	return value;
}

static bool under_launcher(void) {
	const char *names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", getenv("SLURM_PTY_PORT") ? "" : "SLURM_STEP_NUM_TASKS"};
	for (size_t i = 0; i < sizeof names / sizeof *names; i++)
		if (getenv(names[i]) && atoi(getenv(names[i])) > 1) return true;
	return false;
}

/* Copies that mpirun or srun started need gong to join them. */
static _Noreturn void restart_under_gong(int argc, char **argv) {
	char **command = checked(calloc((size_t)argc + 4, sizeof *command));
	command[0] = "gong", command[1] = "bsprun", command[2] = "--";
	memcpy(command + 3, argv, (size_t)argc * sizeof *argv);
	execvp(command[0], command);
	fail("under mpirun or srun this program needs gong, which is not on the PATH: start it as gong bsprun -- %s",
		argv[0]);
}

/* exit ends by moving the position of the input files that rank 0 shares, so the other ranks stop just short of
   that. */
static void leave_early(void) {
	if (run.pid == 0 || run.phase != AFTER) return;
	fflush(NULL);
	_exit(0);
}

__attribute__((constructor(101))) static void read_settings(int argc, char **argv) {
	int log = setting("GONG_BSP_LOG", -1), ranks = setting("GONG_BSP_P", 0), cpus = count_cpus();
	run.cores = setting("GONG_BSP_CORES", cpus);
	run.fixed = ranks > 0;
	run.nprocs = run.fixed ? ranks : run.cores;
	run.pid = setting("GONG_BSP_PID", 0);
	run.relay = setting("GONG_BSP_RELAY", -1);
	int detail = setting("GONG_BSP_DETAIL", -1);
	record.on = detail >= 0, record.detail = (enum detail)detail;
	if (record.on) die_with_parent();
	else if (under_launcher()) restart_under_gong(argc, argv);
	if (log >= 0) {
		fcntl(log, F_SETFD, FD_CLOEXEC);
		record.file = checked(fdopen(log, "w"));
		write_record(START_RECORD, 0);
		fflush(record.file);
	}
	if (run.relay >= 0) {
		fcntl(run.relay, F_SETFD, FD_CLOEXEC);
		open_relay();
	}
	/* Whole lines keep the ranks' output apart. */
	setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
	atexit(leave_early);
}

static _Noreturn void describe_death(const struct status *status, int state) {
	run.status = (struct status *)status;
	if (WIFSIGNALED(state))
		fail("killed by signal %d (%s) during or after this %s", WTERMSIG(state), strsignal(WTERMSIG(state)),
			status->call);
	fail("exited with status %d after this %s, without calling bsp_end", WEXITSTATUS(state), status->call);
}

static void end_ranks(pid_t *processes, int ranks) {
	for (int i = 0; i < ranks; i++)
		if (processes[i] > 0) kill(processes[i], SIGKILL);
	for (int i = 0; i < ranks; i++)
		if (processes[i] > 0) waitpid(processes[i], NULL, 0);
}

/* The supervisor ends as the first rank does, which goes on alone after bsp_end. */
static _Noreturn void supervise(pid_t *processes, int ranks) {
	int first_state = 0;
	for (int left = ranks; left > 0;) {
		int state, i = 0;
		pid_t process = wait(&state);
		while (i < ranks && processes[i] != process) i++;
		if (i == ranks) continue;
		processes[i] = 0, left--;
		if (i == 0) first_state = state;
		if (shared.statuses[i].ended) continue;
		/* A rank that has failed but is still printing exits by itself. */
		if (*run.failed && !(WIFEXITED(state) && WEXITSTATUS(state) == 1) && left > 0) usleep(200 * 1000);
		end_ranks(processes, ranks);
		if (*run.failed) _exit(1);
		/* A closed pipe, as under head, is no fault to report. */
		if (WIFSIGNALED(state) && WTERMSIG(state) == SIGPIPE) _exit(128 + SIGPIPE);
		run.pid += i;
		describe_death(&shared.statuses[i], state);
	}
	if (WIFSIGNALED(first_state)) {
		signal(WTERMSIG(first_state), SIG_DFL);
		raise(WTERMSIG(first_state));
	}
	_exit(WEXITSTATUS(first_state));
}

static void become_rank(int index, pid_t supervisor) {
	die_with_parent();
	if (getppid() != supervisor) _exit(1);
	run.pid += index;
	run.status = &shared.statuses[index];
	run.status->process = getpid();
	out.arenas = shared.arenas + (size_t)index * ARENAS * out.arena_size;
	if (index > 0) {
		/* The descriptor goes first, so that reopening the stream cannot move rank 0's place in its input. */
		int nothing = open("/dev/null", O_RDONLY);
		dup2(nothing, STDIN_FILENO);
		close(nothing);
		checked(freopen("/dev/null", "r", stdin));
	}
}

static void fork_ranks(const char *site, int ranks) {
	share_memory((size_t)ranks);
	run.failed = &shared.barrier->failed;
	pid_t *processes = checked(calloc((size_t)ranks, sizeof *processes)), supervisor = getpid();
	fflush(NULL);
	void (*on_child)(int) = signal(SIGCHLD, SIG_DFL);
	for (int i = 0; i < ranks; i++) {
		shared.statuses[i].site = site, shared.statuses[i].call = "bsp_begin";
		if ((processes[i] = fork()) == 0) {
			signal(SIGCHLD, on_child);
			free(processes);
			become_rank(i, supervisor);
			return;
		}
		if (processes[i] < 0) {
			int cause = errno;
			end_ranks(processes, i);
			fail_at(site, "cannot start rank %d of %d: %s", i, ranks, strerror(cause));
		}
	}
	supervise(processes, ranks);
}

static void begin_on_this_host(const char *site, int64_t wanted) {
	/* Unless the user has chosen a number, a program gets the ranks that it asks for, if that is a sensible number. */
	if (wanted < run.nprocs || (!run.fixed && wanted <= 128)) run.nprocs = (int)wanted;
	if (run.nprocs > MOST_LOCAL_RANKS)
		fail_at(site, "%d ranks are over the limit of %d on one host", run.nprocs, MOST_LOCAL_RANKS);
	fork_ranks(site, run.nprocs);
	make_tables();
	if (!crowded()) bind_to_part(run.pid, run.nprocs);
	let_siblings_read();
	shared_barrier(0);
	int copy_of_nprocs;
	bool readable = read_process(shared.statuses[(run.pid + 1) % run.nprocs].process, (char *)&run.nprocs,
	                             (char *)&copy_of_nprocs, sizeof run.nprocs);
	run.direct = !(shared_barrier(readable ? 0 : NO_DIRECT_READS) & NO_DIRECT_READS);
}

static _Noreturn void end_rank(void) {
	run.phase = AFTER;
	run.status->ended = true;
	exit(0);
}

/* Only rank 0's number counts, since the others have skipped the sequential part. */
static void begin_through_relay(const char *site, int64_t wanted) {
	fork_ranks(site, 1);
	make_tables();
	int64_t ranks = wanted < run.nprocs ? wanted : run.nprocs;
	for (int pid = 0; pid < (run.pid == 0 ? run.nprocs : 1); pid++)
		copy(reserve(pid, sizeof ranks), &ranks, sizeof ranks);
	exchange(0, in.replies);
	if (!in.replies[0]) end_rank();
	memcpy(&ranks, in.replies[0]->data, sizeof ranks);
	if (run.pid >= ranks) end_rank();
	run.nprocs = (int)ranks;
	for (int pid = 0; pid < run.nprocs && run.pid == 0; pid++)
		if (!in.replies[pid]) fail("rank %d ended without calling bsp_begin", pid);
	use_arena(EVEN_REQUESTS);
}

void gong_bsp_init(const char *site, void (*spmd)(void), int argc, char **argv) {
	(void)argc, (void)argv;
	if (run.phase != BEFORE) fail_at(site, "bsp_init must come before bsp_begin");
	if (!spmd) fail_at(site, "bsp_init has NULL for its function");
	if (run.pid != 0) {
		spmd();
		exit(0);
	}
}

void gong_bsp_begin(const char *site, int64_t maxprocs) {
	if (run.phase != BEFORE) fail_at(site, "bsp_begin can be called only once");
	if (maxprocs < 1 && run.pid == 0)
		fail_at(site, "bsp_begin asks for %" PRId64 " ranks: it needs at least 1", maxprocs);
	run.phase = INSIDE;
	if (run.relay >= 0) begin_through_relay(site, maxprocs);
	else begin_on_this_host(site, maxprocs);
	run.began = nanoseconds(CLOCK_MONOTONIC);
	record.work_began = work_clock(run.began);
}

void gong_bsp_end(const char *site) {
	enter(site, "bsp_end");
	fflush(stdout);
	last_superstep();
	if (record.on) {
		record.totals.ranks = run.nprocs, record.totals.cores = run.cores;
		record.totals.supersteps = run.status->superstep;
		probe();
		if (run.pid == 0) write_totals();
	}
	registry.recent.word_limit = 0;
	if (run.pid != 0) end_rank();
	if (run.relay < 0) bind_to_part(0, 1);
	run.phase = AFTER;
	run.status->ended = true;
}

int gong_bsp_nprocs(void) { return run.nprocs; }

int gong_bsp_pid(const char *site) {
	require_spmd(site, "bsp_pid");
	return run.pid;
}

double gong_bsp_time(const char *site) {
	require_spmd(site, "bsp_time");
	return (double)(nanoseconds(CLOCK_MONOTONIC) - run.began) * 1e-9;
}
