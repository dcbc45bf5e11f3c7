package cli_test

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/gongbench/gong/cli"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/dot"
	"github.com/gongbench/gong/runners/bsp"
)

// troubleMain is gong with dot, two kernels that must be refused, and one whose rank 1 does what the variant says.
func troubleMain() {
	cli.Main(dot.Kernel, kernels.Kernel{
		Name: "trouble", Variants: []string{"none", "wrong", "panic", "endless", "held"}, Sizes: kernels.Sizes{Default: 1},
		Programs: []kernels.Program{{Runner: "bsp", Run: kernels.BindBSP(newTrouble, makeTrouble)}},
	}, kernels.Kernel{
		Name: "unfinished", Sizes: kernels.Sizes{Default: 1}, Programs: []kernels.Program{{Runner: "bsp"}},
	}, kernels.Kernel{
		Name: "wordy", Sizes: kernels.Sizes{Default: 1}, LargestMessage: func(kernels.Params) float64 { return 2 << 30 },
		Programs: []kernels.Program{{Runner: "bsp", Run: kernels.BindBSP(newTrouble, makeTrouble)}},
	})
}

// A trouble is the variant on rank 1, and empty elsewhere.
type trouble string

func newTrouble(params kernels.Params, rank int) trouble {
	if rank != 1 {
		return ""
	}
	return trouble(params.Variant)
}

func (trouble) Restore() {}

func (t trouble) Check(kernels.Group) (kernels.Answer, error) {
	if t == "wrong" {
		return nil, errors.New("two and two made five")
	}
	return kernels.Answer{"sum": kernels.Real(4)}, nil
}

func makeTrouble(b *bsp.Process, t trouble, region *kernels.Region) {
	if t == "panic" {
		panic("oops")
	}
	// While the file hold exists, a held rank stops once a sample is saved, and leaves its pid in the file held.
	// The command itself, which leads its process group, replays the program and is never held.
	if t == "held" && os.Getpid() != syscall.Getpgrp() && read("hold") != "" && strings.Contains(read("run.jsonl"), `{"sample"`) {
		if err := os.WriteFile("held", []byte(strconv.Itoa(os.Getpid())), 0o644); err != nil {
			b.Abort(err)
		}
		t = "endless"
	}
	for t == "endless" {
		continue
	}
	for region.Next() {
		b.Sync()
	}
}

func read(path string) string {
	text, _ := os.ReadFile(path) // a file that is not there is empty
	return string(text)
}
