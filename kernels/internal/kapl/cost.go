package kapl

import (
	"strings"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/collective"
	"github.com/gongbench/gong/kernels/internal/pipeline"
	"github.com/gongbench/gong/models"
)

// Describe completes a kernel's entry for the NG-machine.
func Describe(program kernels.Program) kernels.Program {
	program.Runner, program.Steps = "ng", Steps
	program.Note = strings.TrimPrefix(program.Note+"; values move on request, and what the requests and the reductions add is estimated", "; ")
	return program
}

func Collective(o collective.Operation, machine *models.Machine, copying models.Work) models.LinkCost {
	return o.Link(machine)
}

func Pipeline(l pipeline.Line, machine *models.Machine) models.LinkCost {
	return l.Link(machine)
}
