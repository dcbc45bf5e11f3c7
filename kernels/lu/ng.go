package lu

import (
	_ "embed" // For the Kap²l source.
	"errors"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/dense"
	"github.com/gongbench/gong/kernels/internal/kapl"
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

// ngCost follows the panel from each owner to the next, which takes it in, updates its columns and factors its own.
// The requests all leave at the start, and a rank's replies go out in the order of the ranks.
func ngCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	f := newLinkFormula(params, machine)
	link, p := machine.Link.Alone(), params.P
	panel, passing, update := path{Name: "panel"}, path{Name: "the panel is fetched"}, path{Name: "swaps and update"}
	f.eachStage(linkSampling, func(st stage, weight float64) {
		panel = extend(panel, f.compute(f.loadWork(st), f.panelWork(st)), weight)
		update = extend(update, f.compute(f.swapWork(st), f.solveWork(st, 1), f.updateWork(st, 0, 1)), weight)
		if p == 1 {
			update = extend(update, f.compute(f.storeWork(st)), weight)
			return
		}
		words, next, turn := float64(st.width), (st.panelCol+1)%p, float64(p)/2
		if !st.last {
			words += float64(f.lowerWords(st, 0))
		}
		passage := link.Message(p, st.panelCol, next, words)
		if st.last {
			turn, passage.Delay = float64(p-1), max(passage.Delay, link.Message(p, st.panelCol, (st.panelCol+p/2)%p, words).Delay)
		}
		copying := f.compute(moveStep.Work(2*words, 16*words))
		passing = extend(passing, path{Compute: copying.Compute, Delay: passage.Delay, Overhead: turn*passage.Send + passage.Receive}, weight)
	})
	request, owners := link.Message(p, p-1, 0, 0), float64(min(p-1, f.panels()))
	asking := path{Name: "the requests", Overhead: owners*request.Send + float64(p-1)*request.Receive}
	return models.LinkCost{asking, panel, passing, update, kapl.Panels(f.panels(), machine)}
}
