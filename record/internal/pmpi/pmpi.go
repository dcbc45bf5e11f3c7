// Package pmpi holds the recorder: a C library that is preloaded into an MPI program, and writes a stream of its calls.
package pmpi

import (
	"context"
	"embed"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/gongbench/gong/record/internal/cbuild"
)

//go:embed c
var sources embed.FS

// Remedy is the advice for a compiler wrapper that is missing or fails.
const Remedy = "load your MPI's module or install its development package, or name its compiler wrapper with --mpicc"

const libraryName = "libgongrecord.so"

// Library returns the path of the recorder for an MPI's compiler wrapper, and builds it if need be.
func Library(ctx context.Context, mpicc string) (string, error) {
	build, err := newBuild(mpicc)
	if err != nil {
		return "", err
	}
	folder, err := build.Folder(ctx)
	return filepath.Join(folder, libraryName), err
}

func newBuild(mpicc string) (cbuild.Build, error) {
	files, err := cbuild.Files(sources, "c")
	if err != nil {
		return cbuild.Build{}, err
	}
	files["modelled.c"], files["untyped.c"] = modelledWrappers(), untypedWrappers()
	args := []string{"-std=gnu11", "-D_GNU_SOURCE", "-O2", "-fPIC", "-fvisibility=hidden", "-shared", "-o", libraryName}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) == ".c" {
			args = append(args, name)
		}
	}
	args = append(args, "-ldl", "-lpthread")
	return cbuild.Build{Name: "MPI recorder", Compiler: mpicc, Remedy: Remedy, Files: files, Args: args}, nil
}
