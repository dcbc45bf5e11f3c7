package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/record"
)

const mpiccHelp = "the `wrapper` that compiles C for your MPI (default $MPICC, else mpicc)"

// runsOnEveryRank reports whether the arguments name a command that leaves the launcher to a real MPI program.
func runsOnEveryRank(args []string) bool {
	return len(args) > 0 && (args[0] == "record" ||
		args[0] == "probe" && (slices.Contains(args, "--mpi") || slices.Contains(args, "--mpi=true")))
}

func (a *app) recordCommand() *cobra.Command {
	var options record.Options
	var build bool
	command := &cobra.Command{
		Use:   "record --out DIR -- PROGRAM [ARGS]",
		Short: "Record an MPI program, unmodified, for inspect, predict --trace and timeline",
		Long: "Record the MPI calls of a program, and the work between them. Let mpirun or srun start this\n" +
			"command in the program's place. The program's output and exit status pass through. The recorder is\n" +
			"a small library that your MPI's mpicc compiles on first use, into $GONG_CACHE or your cache folder.",
		Example: "  mpirun -n 64 gong record --out run.trace -- lmp -in in.melt\n" +
			"  gong inspect run.trace\n" +
			"  predict --trace run.trace --machine cluster.json",
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case build && (len(args) > 0 || options.Out != "" || options.Force):
				return usage.Errorf("--build only compiles the recorder: leave out the program, --out and --force")
			case build:
				library, err := record.BuildLibrary(command.Context(), options.MPICC)
				if err == nil {
					fmt.Fprintln(command.OutOrStdout(), library)
				}
				return err
			case len(args) == 0 || options.Out == "":
				return usage.Errorf("name the recording and the program, as in: mpirun -n 4 gong record --out " +
					"run.trace -- ./program")
			}
			return record.Exec(command.Context(), options, args)
		},
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&options.Out, "out", "", "the `folder` to record in, which every node must be able to write")
	flags.BoolVar(&options.Force, "force", false, "replace a recording that is already in the folder")
	flags.StringVar(&options.MPICC, "mpicc", "", mpiccHelp)
	flags.BoolVar(&build, "build", false,
		"only compile the recorder and print its path, for nodes that have no compiler")
	flags.StringVar(&options.Library, "library", "", "use this `file` from --build, without looking for mpicc")
	command.MarkFlagsMutuallyExclusive("library", "mpicc")
	command.MarkFlagsMutuallyExclusive("library", "build")
	return command
}
