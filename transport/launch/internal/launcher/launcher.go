// Package launcher recognises mpiexec and srun, and lets the ranks that they start find rank 0.
package launcher

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/excerpt"
)

// The launchers' names, as results record them.
const (
	OpenMPI   = "openmpi"
	Hydra     = "hydra"
	SlurmPMI2 = "srun-pmi2"
	Slurm     = "srun"
)

// A Launcher is what one rank knows of the program that started it.
type Launcher struct {
	Name       string
	Rank, Size int
	// LocalSize is the number of ranks on this host, or 0 if unknown.
	LocalSize int

	getenv func(string) string
	// job tells this launch from the user's others, and oneNode says that all of its ranks are on this host.
	job     string
	oneNode bool
	// hosts has the ranks' hosts, as far as they are known before the ranks join.
	hosts map[int]string
	pmi   *pmi
	// pmiSpent is set if an earlier program of the job has finalized PMI.
	pmiSpent bool
	// watchdog is the input of the process that StartWatchdog starts.
	watchdog io.Writer
}

// Find returns the launcher that started this process, or nil.
func Find(s Settings) (*Launcher, error) {
	if err := connectToPMIPort(s.Silence); err != nil {
		return nil, err
	}
	return Detect(os.Getenv)
}

// Detect returns the launcher that the environment names, or nil. Launchers nest, so the order matters.
func Detect(getenv func(string) string) (*Launcher, error) {
	l := &Launcher{getenv: getenv, hosts: map[int]string{}}
	var rank, size string
	switch {
	case getenv("OMPI_COMM_WORLD_RANK") != "":
		l.Name, rank, size = OpenMPI, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"
		l.LocalSize = number(getenv("OMPI_COMM_WORLD_LOCAL_SIZE"))
		l.job, l.oneNode = getenv("PMIX_NAMESPACE"), getenv("OMPI_COMM_WORLD_LOCAL_SIZE") == getenv(size)
	case getenv("PMI_RANK") != "" && (getenv("MPI_LOCALNRANKS") != "" || getenv("SLURM_STEP_NUM_TASKS") == ""):
		l.Name, rank, size = Hydra, "PMI_RANK", "PMI_SIZE"
		l.oneNode = getenv("MPI_LOCALNRANKS") == getenv(size)
	case getenv("PMI_RANK") != "":
		l.Name, rank, size = SlurmPMI2, "PMI_RANK", "PMI_SIZE"
	case getenv("SLURM_PROCID") != "" && getenv("SLURM_STEP_NUM_TASKS") != "":
		l.Name, rank, size = Slurm, "SLURM_PROCID", "SLURM_STEP_NUM_TASKS"
	default:
		return nil, nil
	}
	var badRank, badSize error
	l.Rank, badRank = strconv.Atoi(getenv(rank))
	l.Size, badSize = strconv.Atoi(getenv(size))
	if badRank != nil || badSize != nil || l.Rank < 0 || l.Rank >= l.Size {
		return nil, usage.Errorf("%s=%s and %s=%s are not a rank and a number of ranks: "+
			"unset them unless a launcher set them",
			rank, excerpt.Quote(getenv(rank)), size, excerpt.Quote(getenv(size)))
	}
	if l.isSlurm() && l.Rank == 0 && insideTerminalStep(getenv) {
		return nil, nil
	}
	if l.isSlurm() {
		l.job, l.oneNode = getenv("SLURM_JOB_ID")+"."+getenv("SLURM_STEP_ID"), getenv("SLURM_STEP_NUM_NODES") == "1"
		l.hosts = slurmHosts(getenv, l.Size)
	}
	l.hosts[l.Rank] = cmp.Or(l.hosts[l.Rank], Host())
	return l, nil
}

func (l *Launcher) isSlurm() bool { return l.Name == Slurm || l.Name == SlurmPMI2 }

// Host returns this host's name.
func Host() string {
	name, err := os.Hostname()
	if err != nil {
		return "localhost"
	}
	return name
}

// Describe names a rank that has not joined, with its host if the launcher tells it.
func (l *Launcher) Describe(rank int) string {
	host, known := l.hosts[rank]
	switch {
	case l.oneNode:
		host = Host()
	case !known:
		host = "a host that the launcher does not name"
	}
	return fmt.Sprintf("rank %d on %s", rank, host)
}

// Locate finds the host of ranks that never joined, given how many ranks each host that did join is short of.
func (l *Launcher) Locate(missing []int, short map[string]int) {
	for host, ranks := range short {
		for _, rank := range missing {
			if ranks == len(missing) {
				l.hosts[rank] = host
			}
		}
	}
}
