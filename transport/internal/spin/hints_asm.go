//go:build amd64 || arm64

package spin

import "unsafe"

// Pause goes between two reads of a cache line that another core is about to write. Without it the reader takes the
// line back before the writer has finished.
func Pause()

// Own starts to fetch a cache line for writing, so that a later store need not wait for another core to give it up.
//
//go:noescape
func Own(line unsafe.Pointer)
