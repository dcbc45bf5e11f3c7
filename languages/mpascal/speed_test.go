package mpascal_test

import (
	"fmt"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// timed returns the seconds of a whole run, compilation included, which must print what Go computes.
func timed(b *testing.B, t trial, want string) float64 {
	b.Helper()
	start := time.Now()
	if got := t.run(b).out; got != want {
		b.Fatalf("the program prints %q, want %q", got, want)
	}
	return time.Since(start).Seconds()
}

// BenchmarkStatements counts the four assignments and the IF of each turn, and not the test of the WHILE.
func BenchmarkStatements(b *testing.B) {
	const turns, statements = 5_000_000, 5
	var x, y, odds int
	for i := range turns {
		if x += i; x-y > i {
			odds++
		} else {
			odds--
		}
		y = x - y
	}
	t := ofFile(b, "testdata/speed/statements.mp", "n", strconv.Itoa(turns))
	for b.Loop() {
		timed(b, t, fmt.Sprintln(x, y, odds))
	}
	b.ReportMetric(turns*statements*float64(b.N)/b.Elapsed().Seconds()/1e6, "Mstatements/s")
}

// arrays is testdata/speed/arrays.mp in Go.
func arrays(loop, n int) string {
	const length = 2000
	x, y, z := make([]float64, length+1), make([]float64, length+1), make([]float64, length+1)
	u, v, sum := make([]int, length+1), make([]int, length+1), 0.0
	for i := range x {
		x[i], y[i], v[i] = float64(i), 1, i
	}
	for range n {
		switch loop {
		case 1:
			for i := 1; i < length; i++ {
				y[i] += 0.5 * x[i]
			}
		case 2:
			for i := 1; i < length; i++ {
				sum += x[i] * y[i]
			}
		case 3:
			for i := 1; i < length; i++ {
				z[i] = (x[i-1] + x[i] + x[i+1]) / 3
			}
		default:
			for i := 1; i < length; i++ {
				u[i] += v[i]
			}
		}
	}
	return fmt.Sprintf("%.1f\n", sum+y[7]+z[7]+float64(u[7]))
}

// BenchmarkArrayLoops runs each loop in Go and in Multi-Pascal by turns.
func BenchmarkArrayLoops(b *testing.B) {
	const n = 20_000
	for i, name := range []string{"axpy", "dot", "stencil", "integers"} {
		b.Run(name, func(b *testing.B) {
			t := ofFile(b, "testdata/speed/arrays.mp", "n", strconv.Itoa(n), "loop", strconv.Itoa(i+1))
			var native, interpreted float64
			for b.Loop() {
				start := time.Now()
				want := arrays(i+1, n)
				native += time.Since(start).Seconds()
				interpreted += timed(b, t, want)
			}
			b.ReportMetric(interpreted/native, "times-native")
		})
	}
}

// BenchmarkTwoCores runs two processes on one real processor, on two, and on the default machine, by turns.
func BenchmarkTwoCores(b *testing.B) {
	const n = 20_000_000
	x := 0
	for i := range n {
		x = (x + i) & 1023
	}
	var seconds [3]float64
	for b.Loop() {
		for i, processors := range []string{"1", "2", "512"} {
			t := ofFile(b, "testdata/speed/cores.mp", "n", strconv.Itoa(n), "p", processors)
			t.Transport = "goroutine"
			seconds[i] += timed(b, t, fmt.Sprintln(2*x))
		}
	}
	b.ReportMetric(seconds[0]/seconds[1], "speed-up-on-2")
	b.ReportMetric(seconds[0]/seconds[2], "speed-up-on-512")
}

// BenchmarkProcesses reports the peak memory of the whole test binary, so it is best run alone.
func BenchmarkProcesses(b *testing.B) {
	const n = 100_000
	for _, transport := range []string{"sim", "goroutine"} {
		b.Run(transport, func(b *testing.B) {
			t := ofFile(b, "testdata/speed/processes.mp", "n", strconv.Itoa(n))
			t.Transport = transport
			for b.Loop() {
				timed(b, t, fmt.Sprintln(2*n))
			}
			var usage syscall.Rusage
			must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
			bytes := float64(usage.Maxrss)
			if runtime.GOOS == "linux" {
				bytes *= 1024
			}
			b.ReportMetric(bytes/1e6, "peak-MB")
		})
	}
}
