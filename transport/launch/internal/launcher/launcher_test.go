package launcher

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gongbench/gong/internal/usage"
)

func environment(settings string) func(string) string {
	values := map[string]string{}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

func TestInnermostLauncherIsDetected(t *testing.T) {
	// An mpiexec inside a Slurm job starts its daemons with srun, whose variables the ranks inherit.
	const step = " SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2"
	for settings, want := range map[string]Launcher{
		"OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8 PMI_RANK=1 PMI_SIZE=2" + step: {Name: OpenMPI, Rank: 5, Size: 8},
		"PMI_RANK=5 PMI_SIZE=8 MPI_LOCALNRANKS=4" + step:                             {Name: Hydra, Rank: 5, Size: 8},
		"PMI_RANK=1 PMI_SIZE=2" + step: {Name: SlurmPMI2, Rank: 1,
			Size: 2},
		step: {Name: Slurm, Rank: 1, Size: 2},
	} {
		if l, err := Detect(environment(settings)); err != nil || l.Name != want.Name || l.Rank != want.Rank ||
			l.Size != want.Size {
			t.Errorf("%s: got %+v, %v", settings, l, err)
		}
	}
	if l, err := Detect(environment("SLURM_PROCID=0 SLURM_NTASKS=8")); l != nil || err != nil {
		t.Errorf("a batch script is no launcher, but got %+v, %v", l, err)
	}
	for _, settings := range []string{"PMI_RANK=0", "PMI_RANK=2 PMI_SIZE=2", "PMI_RANK=-1 PMI_SIZE=2",
		"PMI_RANK=x PMI_SIZE=2"} {
		if _, err := Detect(environment(settings)); !usage.Is(err) {
			t.Errorf("%s: got %v", settings, err)
		}
	}
}

func TestSlurmHostLists(t *testing.T) {
	for list, want := range map[string]string{
		"":                      "",
		"login":                 "login",
		"n[08-10,3],gpu7":       "n08 n09 n10 n3 gpu7",
		"r[1-2]n[01-02]-ib":     "r1n01-ib r1n02-ib r2n01-ib r2n02-ib",
		"n[1-999999999999],far": "n1 n2 n3 n4 n5",
	} {
		if got := strings.Join(expandHostList(list, 5), " "); got != want {
			t.Errorf("%s: got %q, want %q", list, got, want)
		}
	}
	const step = "SLURM_STEP_NODELIST=n[1-3] SLURM_STEP_TASKS_PER_NODE=2(x2),1"
	for settings, want := range map[string]map[int]string{
		step:                                {0: "n1", 1: "n1", 2: "n2", 3: "n2", 4: "n3"},
		step + " SLURM_DISTRIBUTION=cyclic": {0: "n1"},
	} {
		if got := slurmHosts(environment(settings), 5); !maps.Equal(got, want) {
			t.Errorf("%s: got %v", settings, got)
		}
	}
}

func TestProcessMappingRepeats(t *testing.T) {
	if got := nodesOfRanks("(vector,(0,2,2),(2,1,1))", 8); !slices.Equal(got, []int{0, 0, 1, 1, 2, 0, 0, 1}) {
		t.Errorf("got %v", got)
	}
}

func TestSocketIsRefusedInAFolderThatOthersCanEnter(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	l := &Launcher{Name: OpenMPI, job: "1"}
	path, err := l.socketPath()
	if err != nil || os.Chmod(filepath.Dir(path), 0o755) != nil {
		t.Fatal(err)
	}
	if _, err := l.socketPath(); err == nil || !strings.Contains(err.Error(), "not a private folder") {
		t.Errorf("got %v", err)
	}
}
