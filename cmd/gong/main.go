// Gong benchmarks parallel programs, and sets the predictions of cost models beside the measured times.
package main

import (
	"github.com/gongbench/gong/cli"
	"github.com/gongbench/gong/kernels/suite"
)

func main() { cli.Main(suite.All()...) }
