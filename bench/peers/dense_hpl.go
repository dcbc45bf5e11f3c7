package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// hplRuns is the number of settings in testdata/hpccinf.txt. Gong gets as many tries.
const hplRuns = 8

// An hpl runs HPL on a matrix of order n. Debian has it only inside hpcc, which first spends some twenty seconds on
// other benchmarks, so the rows of a round share one launch.
type hpl struct {
	n, launches int
	fastest     float64
}

// side returns one row's side, which launches hpcc unless another row has done so since this one last ran.
func (h *hpl) side() side {
	seen := 0
	return func(ctx context.Context, w *workshop) (seconds float64, err error) {
		if seen == h.launches {
			if h.fastest, err = h.launch(ctx, w); err != nil {
				return 0, err
			}
			h.launches++
		}
		seen = h.launches
		return h.fastest, nil
	}
}

func (h *hpl) launch(ctx context.Context, w *workshop) (float64, error) {
	hpcc, err := find("hpcc", "hpcc")
	if err != nil {
		return 0, err
	}
	launcher, err := mpirun("goroutine", 2)
	if err != nil {
		return 0, err
	}
	// With the reference BLAS, HPL would be many times slower and no yardstick.
	if libraries, err := w.output(ctx, nil, "ldd", hpcc); err == nil && !strings.Contains(libraries, "openblas") {
		return 0, missing{"OpenBLAS under hpcc", "libopenblas-dev"}
	}
	settings, err := files.ReadFile("testdata/hpccinf.txt")
	if err != nil {
		return 0, err
	}
	settings = bytes.Replace(settings, []byte("ORDER"), []byte(strconv.Itoa(h.n)), 1)
	// hpcc appends to its report.
	report := filepath.Join(w.dir, "hpccoutf.txt")
	if err := errors.Join(os.WriteFile(filepath.Join(w.dir, "hpccinf.txt"), settings, 0o600), os.RemoveAll(report)); err != nil {
		return 0, err
	}
	// Gong asks for huge pages under its matrix, so HPL's malloc does too.
	hugePages := []string{"GLIBC_TUNABLES=glibc.malloc.hugetlb=1"}
	if _, err := w.output(ctx, hugePages, slices.Concat(oneThread, launcher, []string{hpcc})...); err != nil {
		return 0, err
	}
	text, err := os.ReadFile(report)
	if err != nil {
		return 0, err
	}
	return h.fastestIn(string(text))
}

// hplResult matches a run's order, its rate in Gflop/s, and the verdict on its residual.
var hplResult = regexp.MustCompile(`(?m)^WR\S+ +(\d+)(?: +\S+){4} +(\S+)\n-+\n.*(PASSED|FAILED)`)

// fastestIn returns the time of the factorisation at HPL's best rate. HPL's own time is rounded, and includes a solve.
func (h *hpl) fastestIn(report string) (float64, error) {
	results, fastest := hplResult.FindAllStringSubmatch(report, -1), math.Inf(1)
	if len(results) != hplRuns {
		return 0, fmt.Errorf("hpcc reports %d runs of HPL, not %d", len(results), hplRuns)
	}
	for _, result := range results {
		rate, err := strconv.ParseFloat(result[2], 64)
		if err != nil || result[1] != strconv.Itoa(h.n) || result[3] != "PASSED" {
			return 0, fmt.Errorf("HPL did not solve the problem:\n%s", result[0])
		}
		fastest = min(fastest, 2.0/3*math.Pow(float64(h.n), 3)/(rate*1e9))
	}
	return fastest, nil
}
