// Package bsplib builds and runs C programs that are written against BSPlib's bsp.h.
//
// The runtime is embedded C, which the user's own compiler builds. On one host it needs nothing more. Between hosts,
// each rank hands its traffic to a Go transport.
package bsplib

import (
	"cmp"
	"context"
	"debug/elf"
	"embed"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/record/internal/cbuild"
)

//go:embed runtime
var runtimeSource embed.FS

const compilerRemedy = "install gcc or clang, or name one in $GONG_CC and $GONG_CXX"

// A Compilation is one call of the C or C++ compiler.
type Compilation struct {
	// Args are the user's own arguments to the compiler.
	Args []string
	// CPlusPlus chooses the C++ compiler, as a C++ source among the arguments does too.
	CPlusPlus bool
	// SizeT gives bsp.h MulticoreBSP's types.
	SizeT bool
}

// Command returns the compiler's command line, with bsp.h and the runtime added. It builds the runtime if need be.
func (c Compilation) Command(ctx context.Context) ([]string, error) {
	files, err := cbuild.Files(runtimeSource, "runtime")
	if err != nil {
		return nil, err
	}
	// Not $CC, which a makefile sets to this very command.
	compiler := cmp.Or(os.Getenv("GONG_CC"), "cc")
	folder, err := cbuild.Build{
		Name: "BSPlib runtime", Compiler: compiler, Remedy: compilerRemedy, Files: files,
		Args: []string{"-O2", "-std=gnu11", "-fPIC", "-fno-strict-aliasing", "-c", "runtime.c"},
	}.Folder(ctx)
	if err != nil {
		return nil, err
	}
	if c.CPlusPlus || slices.ContainsFunc(c.Args, isCPlusPlus) || c.links() &&
		slices.ContainsFunc(c.Args, holdsCPlusPlus) {
		compiler = cmp.Or(os.Getenv("GONG_CXX"), "c++")
	}
	if compiler, err = exec.LookPath(compiler); err != nil {
		return nil, usage.Errorf("%w: %s", err, compilerRemedy)
	}
	command := []string{compiler, "-isystem", folder}
	if c.SizeT {
		command = append(command, "-DGONG_BSP_SIZE_T")
	}
	command = append(command, c.Args...)
	if c.links() {
		command = append(command, "-x", "none", filepath.Join(folder, "runtime.o"))
	}
	return command, nil
}

func (c Compilation) links() bool {
	stops := func(arg string) bool {
		return slices.Contains([]string{"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r"}, arg)
	}
	isInput := func(arg string) bool { return arg == "-" || !strings.HasPrefix(arg, "-") }
	return !slices.ContainsFunc(c.Args, stops) && slices.ContainsFunc(c.Args, isInput)
}

func isCPlusPlus(arg string) bool {
	return arg == "c++" || arg == "-xc++" ||
		slices.Contains([]string{".cc", ".cpp", ".cxx", ".c++", ".C"}, filepath.Ext(arg))
}

// holdsCPlusPlus reports whether an object file needs the C++ library, which only the C++ compiler links.
func holdsCPlusPlus(arg string) bool {
	if filepath.Ext(arg) != ".o" {
		return false
	}
	object, err := elf.Open(arg)
	if err != nil {
		return false // the compiler will say what is wrong with it
	}
	defer object.Close() //nolint:errcheck // It was only read.
	symbols, _ := object.Symbols()
	return slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return strings.HasPrefix(s.Name, "_Z") })
}
