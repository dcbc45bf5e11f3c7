//go:build amd64 || arm64

package pfortran

// returnAddresses follows the frame pointers, from its caller's frame outwards. Run's frame lies beyond any statement,
// so there are always three.
func returnAddresses() (first, second, third uintptr)
