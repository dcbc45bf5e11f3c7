package record

import (
	"cmp"
	"context"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/record/internal/cbuild"
	"github.com/gongbench/gong/record/internal/pmpi"
)

// Options say how to record one rank of a program.
type Options struct {
	// Out is the recording's folder. Force allows an earlier recording there to be replaced.
	Out   string
	Force bool
	// Library is a recorder that BuildLibrary has returned. If it is empty, one is built with MPICC.
	Library, MPICC string
}

// BuildLibrary returns the path of the recorder for an MPI's compiler wrapper, and compiles it on first use.
// An empty wrapper means $MPICC, or else mpicc.
func BuildLibrary(ctx context.Context, mpicc string) (string, error) {
	if runtime.GOOS != "linux" {
		return "", usage.Errorf("recording needs Linux: record there, and bring the trace here to inspect or predict " +
			"it")
	}
	return pmpi.Library(ctx, compilerWrapper(mpicc))
}

func compilerWrapper(mpicc string) string { return cmp.Or(mpicc, os.Getenv("MPICC"), "mpicc") }

// Exec replaces this process with the command, which then records its rank. It returns only if it fails.
func Exec(ctx context.Context, o Options, command []string) error {
	program, err := exec.LookPath(command[0])
	if err != nil {
		return usage.Errorf("cannot run the program: %w", err)
	}
	if o.Library == "" {
		if o.Library, err = BuildLibrary(ctx, o.MPICC); err != nil {
			return err
		}
	}
	library, err := filepath.Abs(o.Library)
	if err != nil {
		return err
	}
	if err := checkLinking(program, library); err != nil {
		return err
	}
	file, err := o.prepareFolder()
	if err != nil {
		return err
	}
	for name, value := range map[string]string{
		"LD_PRELOAD":          strings.TrimSpace(os.Getenv("LD_PRELOAD") + " " + library),
		"GONG_RECORD_OUT":     filepath.Dir(file),
		"GONG_RECORD_FILE":    file,
		"GONG_RECORD_PID":     strconv.Itoa(os.Getpid()),
		"GONG_RECORD_COMMAND": commandLine(command),
	} {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return usage.Errorf("cannot run %s: %w", program, syscall.Exec(program, command, os.Environ()))
}

func commandLine(command []string) string {
	const longest = 400
	var words []string
	for _, word := range command {
		quoted, _ := syntax.Quote(word, syntax.LangBash) // It fails only for a NUL, which no argument can hold.
		words = append(words, quoted)
	}
	return fmt.Sprintf("%.*s", longest, strings.Join(words, " "))
}

// launcherRank returns the rank that mpirun or srun has given this process. Launchers nest, so the order matters.
func launcherRank() (rank int, known bool) {
	for _, name := range []string{"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"} {
		if rank, err := strconv.Atoi(os.Getenv(name)); err == nil {
			return rank, true
		}
	}
	return 0, false
}

// prepareFolder returns the absolute path of this rank's file. It looks at no other, since faster ranks may have
// begun theirs.
func (o Options) prepareFolder() (string, error) {
	folder, err := filepath.Abs(o.Out)
	if err == nil {
		err = os.MkdirAll(folder, 0o777)
	}
	if err != nil {
		return "", usage.Errorf("cannot make the folder for the recording (%w): choose another --out", err)
	}
	rank, _ := launcherRank()
	file := rankFile(folder, rank)
	if _, err := os.Lstat(file); err != nil {
		return file, nil
	}
	if !o.Force {
		return "", usage.Errorf("%s already holds a recording: choose another --out, or replace it with --force", o.Out)
	}
	if err := os.Remove(file); err != nil && !os.IsNotExist(err) {
		return "", err
	}
	return file, nil
}

// checkLinking refuses a program into which the library cannot be preloaded. What a script loads is not known yet,
// so the recorder looks again in MPI_Init.
func checkLinking(program, library string) error {
	if strings.ContainsAny(library, " :") {
		return usage.Errorf("the loader cannot preload %s, whose path has a space or a colon: set %s to a folder "+
			"that has neither", library, cbuild.CacheVariable)
	}
	recorder, err := elf.Open(library)
	if err != nil {
		return usage.Errorf("%s is not a recorder (%w): make one with gong record --build", library, err)
	}
	defer recorder.Close() //nolint:errcheck // It was only read.
	binary, err := elf.Open(program)
	if err != nil {
		return nil
	}
	defer binary.Close() //nolint:errcheck // It was only read.

	if !slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		return usage.Errorf("%s is linked statically, so the recorder cannot be loaded into it: link it without "+
			"-static", program)
	}
	symbols, _ := binary.Symbols()
	definesInit := func(s elf.Symbol) bool { return s.Name == "PMPI_Init" && s.Section != elf.SHN_UNDEF }
	if slices.ContainsFunc(symbols, definesInit) {
		return usage.Errorf("%s has MPI linked into it statically, out of the recorder's reach: link it to the "+
			"shared library", program)
	}
	if theirs, ours := linkedMPI(binary), linkedMPI(recorder); theirs != "" && ours != "" && theirs != ours {
		return usage.Errorf("%s uses %s, but the recorder was built for %s: name the mpicc of the program's own MPI "+
			"with --mpicc", program, theirs, ours)
	}
	return nil
}

// linkedMPI returns the name of the C library of MPI that the file links directly, if any.
func linkedMPI(file *elf.File) string {
	needed, _ := file.ImportedLibraries()
	for _, name := range needed {
		if strings.HasPrefix(name, "libmpi.so") || strings.HasPrefix(name, "libmpich.so") {
			return name
		}
	}
	return ""
}
