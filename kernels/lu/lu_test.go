package lu

import (
	"context"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func TestSequential(t *testing.T) {
	for _, n := range []int{1, 7, 100, 1000} {
		params, _ := Kernel.Settle(kernels.Params{Runner: kernels.Sequential, P: 1, N: n, Seed: 1})
		_, err := launch.Run(context.Background(), "goroutine", launch.Options{P: 1}, func(ep transport.Endpoint) {
			e := Kernel.Execute(ep, params, 2)
			t.Log(e, e.Spans[1].Stop-e.Spans[1].Start)
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
