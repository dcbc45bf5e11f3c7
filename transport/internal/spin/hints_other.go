//go:build !amd64 && !arm64

package spin

import "unsafe"

// Pause does nothing on this processor.
func Pause() {}

// Own does nothing on this processor.
func Own(unsafe.Pointer) {}
