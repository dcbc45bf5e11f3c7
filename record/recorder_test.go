package record

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gongbench/gong/models/engine"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func operations(t *testing.T, r *Recording, rank int) (ops []engine.Op) {
	source, err := r.Program().Open(rank)
	for err == nil {
		var op engine.Op
		if err = source.Next(&op); err == nil {
			ops = append(ops, op)
		}
	}
	if err != io.EOF { //nolint:errorlint // A source returns it bare.
		t.Fatal(err)
	}
	return ops
}

// checkMatched wants a receive for each send, and a wait for no request that is not pending.
func checkMatched(t *testing.T, r *Recording) {
	t.Helper()
	unmatched := map[[4]int64]int{}
	for rank := range r.Ranks {
		pending := map[int32]bool{}
		for _, op := range operations(t, r, rank) {
			switch op.Kind {
			case engine.Send:
				unmatched[[4]int64{int64(rank), int64(op.Peer), int64(op.Communicator), op.Tag}]++
			case engine.Receive:
				unmatched[[4]int64{int64(op.Peer), int64(rank), int64(op.Communicator), op.Tag}]--
			case engine.Wait:
				if !pending[op.Request] {
					t.Errorf("rank %d waits for request %d, which is not pending", rank, op.Request)
				}
			}
			pending[op.Request] = op.Kind != engine.Wait
		}
	}
	for envelope, sends := range unmatched {
		if sends != 0 {
			t.Errorf("from, to, communicator and tag %v have %d more sends than receives", envelope, sends)
		}
	}
}

func TestKnownTraffic(t *testing.T) {
	underEachMPI(t, func(t *testing.T, m mpi) {
		done := m.record(t, t.TempDir(), 3, []string{"LD_BIND_NOW=1"}, m.compile(t, "mpicc", "traffic.c"))
		r := done.open(t, 0)
		s := r.totals()
		equal(t, "output", done.stdout+done.stderr, "done\n")
		const ring = 36 + 100_030 + 240 + 1004
		equal(t, "matrix", s.Matrix, [][]int64{{0, ring + 7, 0}, {0, 0, ring}, {ring, 0, 0}})
		equal(t, "messages and bytes", []int64{s.Messages, s.Bytes}, []int64{3*16 + 1, 3*ring + 7})
		equal(t, "complete", s.Complete, true)
		equal(t, "not modelled", s.NotModelled,
			[]string{"MPI_File_close", "MPI_File_open", "MPI_File_write_at_all", "MPI_Intercomm_create"})

		calls := map[string]int64{"MPI_Send": 3*3 + 1, "MPI_Recv": 3*2 + 1}
		for each, names := range map[int64]string{
			1: `Init Finalize Ssend Bsend Rsend Issend Ibsend Irsend Cancel Probe Mprobe Mrecv Recv_init Send_init
				Type_free Comm_dup Sendrecv Bcast Comm_free Cart_create Sendrecv_replace Neighbor_alltoall
				Ineighbor_allgather Intercomm_create Gather Gatherv Scatter Scatterv Allgather Allgatherv
				Alltoall Alltoallv Alltoallw
				Reduce Allreduce Reduce_scatter Reduce_scatter_block Scan Exscan Ibarrier Iallreduce
				Ialltoallv File_open File_write_at_all File_close`,
			2: "Comm_split", 3: "Barrier Isend Request_free Startall", 4: "Wait", 6: "Waitall", 9: "Waitany",
			10: "Irecv", 50: "Iprobe",
		} {
			for _, name := range strings.Fields(names) {
				calls["MPI_"+name] = 3 * each
			}
		}
		equal(t, "calls", s.Calls, calls)
		for name, bytes := range map[string]int64{
			"Bcast": 36, "Gather": 24, "Gatherv": 24, "Scatter": 24, "Scatterv": 24, "Allgather": 60, "Allgatherv": 24,
			"Alltoall": 48, "Alltoallv": 72, "Alltoallw": 72, "Reduce": 72, "Allreduce": 84, "Reduce_scatter": 24,
			"Reduce_scatter_block": 24, "Scan": 12, "Neighbor_alltoall": 48, "Ineighbor_allgather": 24, "Startall": 720,
		} {
			at := slices.IndexFunc(s.Functions, func(f Calls) bool { return f.Name == "MPI_"+name })
			equal(t, "bytes of "+name, s.Functions[at].Bytes, bytes)
		}
		mentions(t, fmt.Sprint(s.Sites), "MPI_Ssend in modes (traffic.c:23)")
		checkMatched(t, r)
		machine := madeUpProbe(t).Machine
		for _, model := range []string{"link", "loggp", "bsp"} {
			_, err := r.Replay(t.Context(), engine.Config{Machine: &machine, Model: model, Explain: true})
			must(t, err)
		}
		checkDamage(t, done.trace)
	})
}

func TestFortranBindings(t *testing.T) {
	underEachMPI(t, func(t *testing.T, m mpi) {
		if _, err := exec.LookPath("gfortran"); err != nil {
			t.Skip("needs gfortran")
		}
		for i, binding := range []string{"mpif.h", "mpi", "mpi_f08"} {
			t.Run(binding, func(t *testing.T) {
				program := m.compile(t, "mpif90", "ring.F90", fmt.Sprint("-DBINDING=", i+1),
					"-fallow-argument-mismatch")
				r := m.record(t, t.TempDir(), 2, nil, program).open(t, 0)
				s := r.totals()
				equal(t, "matrix", s.Matrix, [][]int64{{0, 400}, {400, 0}})
				equal(t, "calls", s.Calls, map[string]int64{
					"MPI_Init": 2, "MPI_Comm_split": 2, "MPI_Irecv": 10, "MPI_Isend": 10, "MPI_Wait": 10,
					"MPI_Waitall":   10,
					"MPI_Allreduce": 2, "MPI_Barrier": 2, "MPI_Finalize": 2,
				})
				for _, site := range s.Sites {
					mentions(t, site.Name, "(ring.F90:")
				}
				checkMatched(t, r)
			})
		}
	})
}

func TestPython(t *testing.T) {
	t.Parallel()
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import mpi4py").Run() != nil {
		t.Skip("needs Debian's python3-mpi4py")
	}
	script, err := filepath.Abs("testdata/objects.py")
	must(t, err)
	r := mpi("openmpi").record(t, t.TempDir(), 2, nil, python, script).open(t, 0)
	s := r.totals()
	equal(t, "calls", []int64{s.Calls["MPI_Send"], s.Calls["MPI_Recv"], s.Calls["MPI_Mrecv"], s.Messages},
		[]int64{4, 3, 1, 4})
	checkMatched(t, r)

	wrong := mpi("mpich").record(t, t.TempDir(), 0, nil, python, script)
	equal(t, "status with the wrong mpicc", wrong.status, 2)
	mentions(t, wrong.stderr, "different MPI libraries", "--mpicc")
}

func TestScenes(t *testing.T) {
	underEachMPI(t, func(t *testing.T, m mpi) {
		program := m.compile(t, "mpicc", "scenes.c", "-pthread")
		play := func(scene string) run { return m.record(t, t.TempDir(), 0, nil, program, scene) }

		// The work is 40 ms, half of it between polls. The sleep of 100 ms is none.
		r := play("work").open(t, 7)
		if work := r.totals().Work[0]; work < 0.039 || work > r.Seconds-0.09 {
			t.Errorf("%g s of work in %g s", work, r.Seconds)
		}
		equal(t, "records, with one for all polls", r.ranks[0].calls, 4)

		// Most of these polls go untimed, but all are counted.
		r = play("polls").open(t, 7)
		equal(t, "polls", r.totals().Calls["MPI_Iprobe"], 100_000)
		checkMatched(t, r)

		var resent []bool
		for _, op := range operations(t, play("resend").open(t, 7), 0) {
			if op.Kind == engine.Send && op.Bytes > 1 {
				resent = append(resent, op.Resent)
			}
		}
		if resent[0] || !slices.Contains(resent, true) || resent[10] || resent[11] {
			t.Errorf("these sends were taken for unchanged: %v", resent)
		}

		// The receive has left the recorder's memory long before it is matched.
		checkMatched(t, play("late-match").open(t, 7))

		r = play("crash").open(t, -1)
		equal(t, "barriers before the crash", r.totals().Calls["MPI_Barrier"], 1000)
		equal(t, "complete", r.Complete, false)
		mentions(t, r.Warnings[0], "rank 0 ends before MPI_Finalize")

		full := play("full")
		mentions(t, full.stderr+full.stdout, "goes on unrecorded", "free some space", "done")
		equal(t, "complete", full.open(t, 7).Complete, false)

		threads := play("threads")
		mentions(t, threads.stderr+threads.stdout, "two threads were inside MPI", "done")
		mentions(t, threads.open(t, 7).Warnings[0], "two threads")

		absent := play("no-init")
		mentions(t, absent.stderr, "never called MPI_Init")
		_, err := Open(t.Context(), absent.trace)
		mentions(t, fmt.Sprint(err), "holds no recording", "MPI_Init")
	})
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	m, folder := mpi("mpich"), t.TempDir()
	program := m.compile(t, "mpicc", "scenes.c", "-pthread")
	refused := func(r run, parts ...string) {
		t.Helper()
		equal(t, "status and output", fmt.Sprint(r.status, r.stdout), "2")
		mentions(t, r.stderr, parts...)
	}

	first := m.record(t, folder, 0, nil, "sh", "-c", program+" none; exit")
	equal(t, "messages when a script runs the program", first.stderr, "")
	started := first.open(t, 7).ranks[0].start
	refused(m.record(t, folder, 0, nil, program, "none"), "already holds a recording", "--force")
	equal(t, "start", first.open(t, 7).ranks[0].start, started)
	if m.record(t, folder, 0, []string{"GONG_TEST_FORCE=1"}, program, "none").open(t, 7).ranks[0].start == started {
		t.Error("the recording was not replaced")
	}

	refused(m.record(t, t.TempDir(), 0, []string{asRecorder + "=absent-mpicc"}, program), "absent-mpicc", "--mpicc")
	refused(mpi("openmpi").record(t, t.TempDir(), 0, nil, program), "uses libmpich.so", "built for libmpi.so",
		"--mpicc")

	source, static := filepath.Join(folder, "static.c"), filepath.Join(folder, "static")
	must(t, os.WriteFile(source, []byte("int main(void) { return 0; }"), 0o666))
	if exec.Command("cc", "-static", "-o", static, source).Run() != nil {
		t.Skip("needs a static C library")
	}
	refused(m.record(t, t.TempDir(), 0, nil, static), "linked statically", "-static")
}
