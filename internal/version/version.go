// Package version says which Gong this is.
package version

import (
	"runtime/debug"
	"sync"
)

const module = "github.com/gongbench/gong"

// release is set by make: -ldflags "-X github.com/gongbench/gong/internal/version.release=v1.2.3".
var release string

// String returns the release, or else the module version that the Go tool recorded, or else "devel".
func String() string { return current() }

var current = sync.OnceValue(func() string {
	if release != "" {
		return release
	}
	info, _ := debug.ReadBuildInfo()
	return recorded(info)
})

func recorded(info *debug.BuildInfo) string {
	if info != nil {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if m.Path == module && m.Replace == nil && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "devel"
}
