package clustertest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gongbench/gong/record"
)

// Each MPI is recorded on two nodes, under its own launcher and under srun.
func TestRecordingAcrossNodes(t *testing.T) {
	const hosts = "--host node1:2,node2:2 -n 4"
	const onOpenMPI = "export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader,tcp OMPI_MCA_mpi_yield_when_idle=1; "
	const srun = "srun -n 4 --ntasks-per-node 2 --nodelist node1,node2 --mpi="
	const mpirun = onOpenMPI + "mpirun.openmpi --mca plm_rsh_agent on --mca rtc ^hwloc --bind-to none " + hosts
	needSlurm(t)
	need(t, "mpicc.openmpi (libopenmpi-dev)", "mpicc.mpich (libmpich-dev)")
	source, err := filepath.Abs("../../record/testdata/calls.c")
	must(t, err)
	folder := t.TempDir()
	run := func(mpi, script string) string {
		t.Helper()
		settings := fmt.Sprintf("export GONG_CACHE=%s MPICC=mpicc.%s UCX_TLS=self,tcp; ", folder, mpi)
		return start(t, folder, settings+script).succeed()
	}
	for _, c := range []struct{ mpi, launcher string }{
		{"openmpi", mpirun}, {"openmpi", onOpenMPI + srun + "pmix"},
		{"mpich", site{hydra, 4, firstNodes(2)}.script("")}, {"mpich", srun + "pmi2"},
	} {
		run(c.mpi,
			fmt.Sprintf("$MPICC -o calls %s && %s gong record --force --out run.trace --mpicc $MPICC -- ./calls 10",
				source, c.launcher))
		var summary record.Summary
		must(t, json.Unmarshal([]byte(run(c.mpi, "gong inspect run.trace --format json")), &summary))
		if !summary.Complete || summary.Messages != 40 || summary.Matrix[1][2] != 1280 {
			t.Errorf("%s recorded %+v", c.launcher, summary)
		}
	}

	var probe record.Probe
	printed := run("openmpi", mpirun+" gong probe --mpi --mpicc $MPICC --out cluster.json --format json")
	must(t, json.Unmarshal([]byte(printed), &probe))
	if link := probe.Machine.Link; link.RanksPerNode != 2 || link.Node == nil || link.Card == 0 {
		t.Errorf("the probe of two nodes gave %+v", link)
	}
	if out := run("openmpi", "gong predict --trace run.trace --machine cluster.json"); !strings.Contains(out, "MPI_") {
		t.Errorf("no call site is on the critical path:\n%s", out)
	}
}
