// Package suite lists Gong's own kernels.
package suite

import "github.com/gongbench/gong/kernels"

// All returns the seven kernels.
func All() []kernels.Kernel {
	return []kernels.Kernel{}
}
