// Predict prices parallel programs on a machine, under the BSP, link-delay and LogGP cost models.
package main

import (
	"github.com/gongbench/gong/cli"
	"github.com/gongbench/gong/kernels/suite"
)

func main() { cli.Predict(suite.All()...) }
