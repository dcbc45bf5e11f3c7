package lu

import (
	"strings"
	"testing"

	"github.com/gongbench/gong/kernels"
)

func TestNGRefusesAGridOfSeveralRows(t *testing.T) {
	_, err := Kernel.Settle(kernels.Params{Runner: "ng", P: 4, N: 10, Grid: kernels.Grid{Rows: 2, Columns: 2}})
	if err == nil || !strings.Contains(err.Error(), "1×p") {
		t.Errorf("the error is %v", err)
	}
}
