// Package mpiprobe holds the C program that measures an MPI library, and reads what it prints.
package mpiprobe

import (
	"context"
	"embed"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/record/internal/cbuild"
	"github.com/gongbench/gong/record/internal/pmpi"
)

//go:embed c
var sources embed.FS

// Program returns the path of the probe for an MPI's compiler wrapper, and builds it if need be.
func Program(ctx context.Context, mpicc string, flags ...string) (string, error) {
	files, err := cbuild.Files(sources, "c")
	if err != nil {
		return "", err
	}
	args := append([]string{"-std=gnu11", "-O2", "-o", "probe", "probe.c"}, flags...)
	build := cbuild.Build{Name: "MPI probe", Compiler: mpicc, Remedy: pmpi.Remedy, Files: files, Args: args}
	folder, err := build.Folder(ctx)
	return filepath.Join(folder, "probe"), err
}

// Samples are what the probe has measured.
type Samples struct {
	Library string
	// Points has each quantity's values by bytes, under its scope and name, as in "within one-way".
	Points map[string][]models.Point
}

// Parse reads the probe's output, and passes over whatever the library has printed among it.
func Parse(output string) Samples {
	samples := Samples{Points: map[string][]models.Point{}}
	for line := range strings.Lines(output) {
		var scope, name string
		var point models.Point
		if library, found := strings.CutPrefix(line, "gong library "); found {
			samples.Library = strings.Join(strings.Fields(library), " ")
		} else if _, err := fmt.Sscanf(line, "gong %s %s %g %g", &scope, &name, &point.X, &point.Y); err == nil {
			point.Y = max(0, point.Y)
			samples.Points[scope+" "+name] = append(samples.Points[scope+" "+name], point)
		}
	}
	return samples
}
