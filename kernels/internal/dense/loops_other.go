//go:build !amd64 && !arm64

package dense

// available lists the loops that this processor runs.
func available() []*loops { return []*loops{portable()} }
