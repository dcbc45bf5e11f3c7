package lu

import (
	_ "embed" // For the Kap²l source.
	"errors"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/dense"
	"github.com/gongbench/gong/kernels/internal/kapl"
	"github.com/gongbench/gong/kernels/internal/linkcost"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport"
)

//go:embed lu.kap
var kaplSource []byte

const oneRow = "each panel is one process's block, so the grid is 1×p and the others fetch it whole"

var ngProgram = kapl.Describe(kernels.Program{
	Variants: []string{onePhase}, Gap: oneRow, Defaults: ngDefaults, Run: kernels.Bind(newShare, onNG), Link: ngCost,
})

func ngDefaults(params kernels.Params) (kernels.Params, error) {
	if params.Grid.Rows > 1 {
		return params, errors.New(oneRow + ": leave out --grid, or choose another runner")
	}
	params.Grid = kernels.Grid{Rows: 1, Columns: params.P}
	return params, nil
}

func onNG(ep transport.Endpoint, s *share, region *kernels.Region) {
	done := func(call *ng.Call) ng.Value { return ng.BlockValue[float64](call, nil) }
	kapl.Program{Name: "lu.kap", Source: kaplSource, Inputs: []ng.Input{kapl.Number("panels", s.panels())}, Primitives: []ng.Primitive{
		kapl.Length,
		kapl.Quick("Begin", ng.Block, done, ng.Int),
		kapl.Step("Factor", ng.Block, func(call *ng.Call) ng.Value {
			s.nextPanel()
			s.factorPanel(call)
			if s.cols.owners == 1 {
				return done(call)
			}
			lower := s.travelling()
			block := ng.NewItems[float64](call, s.width+lower.Rows*lower.Cols)
			copy(block, s.panelPivots())
			s.copyRows(call, dense.Shape(block[s.width:], lower.Rows, lower.Cols), lower)
			return ng.BlockValue(call, block)
		}, ng.Block),
		kapl.Step("Take", ng.Block, func(call *ng.Call) ng.Value {
			s.nextPanel()
			block, lower := ng.Items[float64](call, 0), s.travelling()
			copy(s.panelPivots(), block)
			s.copyRows(call, lower, dense.Shape(block[s.width:], lower.Rows, lower.Cols))
			return done(call)
		}, ng.Block, ng.Block),
		kapl.Step("Update", ng.Block, func(call *ng.Call) ng.Value {
			s.swapRows(call)
			s.update(call)
			return done(call)
		}, ng.Block),
	}}.Run(ep, region)
}

// travelling returns what the other ranks need of the panel beside its pivots: of the last one, nothing.
func (s *share) travelling() dense.Matrix {
	if s.last {
		return dense.Matrix{}
	}
	return s.lowerMatrix()
}

// ngCost is the one-phase program's cost, with the requests and the reductions.
func ngCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	cost := linkCost(params, linkcost.Network{Machine: machine, P: params.P})
	return append(cost, kapl.Panels(newLayout(params).panels(), params.P, machine))
}
