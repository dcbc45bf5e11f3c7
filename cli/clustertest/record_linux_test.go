package clustertest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/gongbench/gong/record"
)

// Open MPI is recorded and probed on two nodes. Under srun each MPI gets one node, since on two of this cluster's
// Slurm's PMIx plug-in fails to launch, and MPICH over TCP may hang at its end.
func TestRecordingAcrossNodes(t *testing.T) {
	const hosts = "--host node1:2,node2:2 -n 4"
	const onOpenMPI = "export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader,tcp OMPI_MCA_mpi_yield_when_idle=1; "
	const srun = "srun -n 4 --nodelist node3 --mpi="
	const mpirun = onOpenMPI + "mpirun.openmpi --mca plm_rsh_agent on --mca rtc ^hwloc --bind-to none " + hosts
	needSlurm(t)
	need(t, "mpicc.openmpi (libopenmpi-dev)", "mpicc.mpich (libmpich-dev)")
	source, err := filepath.Abs("../../record/testdata/calls.c")
	must(t, err)
	cache := t.TempDir()
	run := func(t *testing.T, folder, mpi, script string) string {
		t.Helper()
		settings := fmt.Sprintf("export GONG_CACHE=%s MPICC=mpicc.%s UCX_TLS=self,sm; ", cache, mpi)
		return start(t, folder, settings+script).succeed()
	}
	for _, c := range []struct{ name, mpi, launcher string }{
		{"mpirun", "openmpi", mpirun},
		{"pmix", "openmpi", onOpenMPI + srun + "pmix"},
		{"pmi2", "mpich", srun + "pmi2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			const script = "$MPICC -o calls %s && %s gong record --out run.trace --mpicc $MPICC -- ./calls 10"
			run(t, folder, c.mpi, fmt.Sprintf(script, source, c.launcher))
			var summary record.Summary
			printed := run(t, folder, c.mpi, "gong inspect run.trace --format json")
			must(t, json.Unmarshal([]byte(printed), &summary))
			if !summary.Complete || summary.Messages != 40 || summary.Matrix[1][2] != 1280 {
				t.Errorf("recorded %+v", summary)
			}
		})
	}
	t.Run("probe", func(t *testing.T) {
		t.Parallel()
		var probe record.Probe
		printed := run(t, t.TempDir(), "openmpi", mpirun+" gong probe --mpi --mpicc $MPICC --format json")
		must(t, json.Unmarshal([]byte(printed), &probe))
		if link := probe.Machine.Link; link.RanksPerNode != 2 || link.Node == nil || link.Card == 0 {
			t.Errorf("the probe of two nodes gave %+v", link)
		}
	})
}
