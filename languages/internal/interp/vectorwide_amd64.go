package interp

import (
	"golang.org/x/sys/cpu"

	"github.com/gongbench/gong/languages/internal/ir"
)

func init() {
	if !cpu.X86.HasAVX2 {
		return
	}
	wide.operations = map[ir.Op][2]wideKernel{
		ir.Add:  {add32, add64},
		ir.Sub:  {subtract32, subtract64},
		ir.Mul:  {multiply32, multiply64},
		ir.Div:  {divide32, divide64},
		ir.Sqrt: {root32, root64},
		ir.Abs:  {abs32, abs64},
	}
	wide.triads = map[[2]ir.Op][2]wideKernel{
		{ir.Add, ir.Mul}: {addProducts32, addProducts64},
		{ir.Sub, ir.Mul}: {subtractProducts32, subtractProducts64},
		{ir.Add, ir.Add}: {addSums32, addSums64},
	}
	wide.skips = map[ir.Op][2]skip{
		ir.Max: {skipBelow32, skipBelow64},
		ir.Min: {skipAbove32, skipAbove64},
	}
}

func add32(bytes int, into, first, second, third int64)
func add64(bytes int, into, first, second, third int64)
func subtract32(bytes int, into, first, second, third int64)
func subtract64(bytes int, into, first, second, third int64)
func multiply32(bytes int, into, first, second, third int64)
func multiply64(bytes int, into, first, second, third int64)
func divide32(bytes int, into, first, second, third int64)
func divide64(bytes int, into, first, second, third int64)
func root32(bytes int, into, first, second, third int64)
func root64(bytes int, into, first, second, third int64)
func abs32(bytes int, into, first, second, third int64)
func abs64(bytes int, into, first, second, third int64)
func addProducts32(bytes int, into, first, second, third int64)
func addProducts64(bytes int, into, first, second, third int64)
func subtractProducts32(bytes int, into, first, second, third int64)
func subtractProducts64(bytes int, into, first, second, third int64)
func addSums32(bytes int, into, first, second, third int64)
func addSums64(bytes int, into, first, second, third int64)
func skipBelow32(bytes int, from, result int64) int
func skipBelow64(bytes int, from, result int64) int
func skipAbove32(bytes int, from, result int64) int
func skipAbove64(bytes int, from, result int64) int
