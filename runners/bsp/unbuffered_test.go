package bsp_test

import (
	"runtime"
	"testing"

	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func TestHPTransfersTakeNoBuffer(t *testing.T) {
	const n = 4 << 20
	memory := [2][]byte{make([]byte, 3*n), make([]byte, 3*n)}
	memory[0][n], memory[1][n] = 10, 11
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := launch.Run(t.Context(), "goroutine", launch.Options{P: 2}, func(ep transport.Endpoint) {
		bsp.Run(ep, func(b *bsp.Process) {
			own := memory[b.Pid()]
			area := bsp.Register(b, own)
			b.Sync()
			area.HPPut(1-b.Pid(), 0, own[n:2*n]...)
			area.HPGet(1-b.Pid(), n, own[2*n:])
			b.Sync()
		})
	})
	runtime.ReadMemStats(&after)
	if err != nil || memory[0][0] != 11 || memory[1][2*n] != 10 {
		t.Fatalf("the transfers gave %d and %d, and the error %v", memory[0][0], memory[1][2*n], err)
	}
	if taken := after.TotalAlloc - before.TotalAlloc; taken > n/2 {
		t.Errorf("transfers of %d bytes allocated %d", n, taken)
	}
}
