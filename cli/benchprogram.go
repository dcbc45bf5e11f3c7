package cli

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/listflag"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels/program"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

// maxProgramBytes bounds a source program and its input, which travel to the workers with every job.
const maxProgramBytes = 4 << 20

// programFlags are the flags with which bench sweeps a source program.
type programFlags struct {
	source, input string
	constants     []string
}

func (f *programFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.source, "program", "",
		"sweep this Multi-Pascal or PFortran source `file` instead of the kernels")
	flags.StringArrayVar(&f.constants, "set", nil, "values of one of the program's constants, as `NAME=LIST`")
	flags.StringVar(&f.input, "input", "", "`file` that is the program's standard input in every run")
}

func (f *programFlags) spec() (spec program.Spec, err error) {
	spec = program.Spec{Name: f.source, Set: map[string][]string{}}
	for _, setting := range f.constants {
		name, list, _ := strings.Cut(setting, "=")
		if name = strings.TrimSpace(name); name == "" || list == "" {
			return spec, usage.Errorf("--set %s is not NAME=LIST, such as n=100,1000", excerpt.Of(setting))
		}
		values := spec.Set[name]
		if err := listflag.Of(&values, func(text string) (string, error) { return text, nil }).Set(list); err != nil {
			return spec, usage.Errorf("--set %s: %w", excerpt.Of(setting), err)
		}
		spec.Set[name] = values
	}
	if spec.Bytes, err = readProgramFile(f.source); err == nil && f.input != "" {
		spec.Input, err = readProgramFile(f.input)
	}
	return spec, err
}

func readProgramFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, usage.Errorf("%w", err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	text, err := io.ReadAll(io.LimitReader(file, maxProgramBytes+1))
	switch {
	case err != nil:
		return nil, usage.Errorf("%w", err)
	case len(text) > maxProgramBytes:
		return nil, usage.Errorf("%s is larger than the limit of %d MiB", path, maxProgramBytes>>20)
	}
	return text, nil
}

// loadProgram makes the source program the only kernel, with the defaults of its language's own run command.
// It returns nil if there is no --program.
func (o *benchOptions) loadProgram() (*program.Sweep, error) {
	switch {
	case o.program.source == "" && (o.program.constants != nil || o.program.input != ""):
		return nil, usage.Errorf("--set and --input apply only with --program")
	case o.program.source == "":
		return nil, nil
	case len(o.runFlags.kernels) > 0:
		return nil, usage.Errorf("--kernel does not apply with --program, which is the kernel")
	}
	spec, err := o.program.spec()
	if err != nil {
		return nil, err
	}
	harness, sweep, err := o.harness.ForProgram(spec)
	if err != nil {
		return nil, err
	}
	o.app = &app{harness: harness}
	if o.transports == nil {
		if o.transports = []string{"goroutine"}; runners.Named(sweep.Runner).Simulated {
			o.transports = []string{"sim"}
		}
	}
	if sweep.Topology == models.Shared && slices.ContainsFunc(o.transports, needsProcesses) {
		return nil, usage.Errorf("%s shares its memory, so it runs only on sim and goroutine", spec.Name)
	}
	return &sweep, nil
}

func needsProcesses(transport string) bool { return transport != "sim" && transport != "goroutine" }
