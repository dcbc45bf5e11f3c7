//go:build amd64 || arm64

package spin

// Pause goes between two reads of a cache line that another core is about to write. Without it the reader takes the
// line back before the writer has finished.
func Pause()
