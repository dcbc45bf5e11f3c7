package version

import (
	"runtime/debug"
	"testing"
)

func TestVersionIsGongsNotTheProgramsThatImportIt(t *testing.T) {
	user := debug.Module{Path: "example.org/stencil", Version: "v9.0.0"}
	for want, infos := range map[string][]*debug.BuildInfo{
		"v1.2.3": {
			{Main: debug.Module{Path: module, Version: "v1.2.3"}},
			{Main: user, Deps: []*debug.Module{{Path: module, Version: "v1.2.3"}}},
		},
		"devel": {
			nil,
			{Main: debug.Module{Path: module, Version: "(devel)"}},
			{Main: user, Deps: []*debug.Module{{Path: module, Version: "v0.0.0", Replace: &debug.Module{Path: "../gong"}}}},
		},
	} {
		for _, info := range infos {
			if got := recorded(info); got != want {
				t.Errorf("recorded(%v) = %q, want %q", info, got, want)
			}
		}
	}
}
