// Package kernels says what a kernel is: a problem with a known answer, and a program for it on each runner.
package kernels

import (
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/transport"
)

// Sequential is the runner name of a kernel's plain baseline, which uses no runner and one rank.
const Sequential = "sequential"

// A Kernel is a problem with a known answer. Only Name, Sizes.Default and Programs are required.
type Kernel struct {
	Name    string
	Summary string
	// Variants names the algorithms, the default first.
	Variants []string
	Sizes    Sizes
	// Settings names those of "grid", "block" and "batch" that the kernel takes.
	Settings []string
	// Defaults fills in the settings that are zero, and refuses those that cannot be used. The variant is already set.
	Defaults func(Params) (Params, error)
	// Memory estimates the bytes of all ranks' data and messages together.
	Memory func(Params) float64
	// LargestMessage estimates the most bytes that one message carries.
	LargestMessage func(Params) float64
	// Collective says that the problem itself grows with p, so that no sequential program solves it, and there is no
	// speed-up.
	Collective bool
	// Work is the best sequential program's work by the same algorithm: the basis of predicted speed-ups and of rates.
	// It is nil for a kernel that only communicates.
	Work func(Params) []models.Work
	// Steps are the pieces of local computation that its programs charge.
	Steps    []Prober
	Programs []Program
}

// Sizes are a kernel's usual values of n.
type Sizes struct {
	// Default serves run and bench: computation and communication both matter at it.
	Default int
	// Latency and Large, where not 0, add cells to the default suite.
	Latency, Large int
	// Predict is predict's default; 0 means Default.
	Predict int
	// Weak returns the n that gives each of p ranks as much to do as n gives one. Nil means n·p.
	Weak func(n, p int) int
}

// A Program is a kernel as one runner's users would write it, with its cost formulas if it has any.
type Program struct {
	Runner string
	// Variants lists those that the program offers, its default first; nil means all. Gap says why others are missing.
	Variants []string
	Gap      string
	// OnRequest lists further variants, which no default includes: they run only when they are named.
	OnRequest []string
	// Defaults, if set, is applied before the kernel's.
	Defaults func(Params) (Params, error)
	// Steps are those that only this program charges.
	Steps []Prober
	// Run is called on every rank. Bind and BindBSP make one.
	Run func(transport.Endpoint, Params, *Region) Share
	// BSP and Link are closed forms: they answer at once for any size. Link's machine has a Link.
	BSP  func(Params) models.BSPCost
	Link func(Params, *models.Machine) models.LinkCost
	// Holds reports whether the closed form of a model, "bsp" or "link", is within 10% of the event engine for a cell
	// on a machine. Nil means that it always is. Where it is not, a prediction replays the skeleton or the program.
	Holds func(params Params, machine *models.Machine, model string) bool
	// Skeleton, if set, describes the program without its data.
	Skeleton func(Params) Skeleton
	// LinkSharesCores says that Link itself prices ranks that outnumber the machine's cores. Otherwise a prediction
	// multiplies its computation and overheads by the ranks on each core.
	LinkSharesCores bool
	// InPlace says that the program's steps read its messages where they arrive, so that receiving copies nothing.
	InPlace bool
	// Note is shown beside the formulas: that they are approximate, or that this runner moves different data.
	Note string
}

// FormulaHolds reports whether the program has a closed form under the model that serves for the cell on the machine.
func (p Program) FormulaHolds(params Params, machine *models.Machine, model string) bool {
	has := model == "bsp" && p.BSP != nil || model == "link" && p.Link != nil
	return has && (p.Holds == nil || p.Holds(params, machine, model))
}

// A Share is one rank's inputs and results.
type Share interface {
	// Restore puts the inputs in place and wipes the results, before each repetition.
	Restore()
	// Check is called on every rank after the last repetition. Rank 0 returns the answer.
	Check(Group) (Answer, error)
}

// Bind makes a Program's Run from a function that makes a rank's share, and the program that works on it.
func Bind[S Share](newShare func(params Params, rank int) S, program func(transport.Endpoint, S, *Region)) func(transport.Endpoint, Params, *Region) Share {
	return func(ep transport.Endpoint, params Params, region *Region) Share {
		share := newShare(params, ep.Rank())
		region.restore = share.Restore
		program(ep, share, region)
		return share
	}
}

// BindBSP is Bind for a BSP program. It starts the runner with the cell's send order and pace.
func BindBSP[S Share](newShare func(params Params, rank int) S, program func(*bsp.Process, S, *Region)) func(transport.Endpoint, Params, *Region) Share {
	return func(ep transport.Endpoint, params Params, region *Region) Share {
		return Bind(newShare, func(ep transport.Endpoint, share S, region *Region) {
			params.bspConfig().Run(ep, func(b *bsp.Process) { program(b, share, region) })
		})(ep, params, region)
	}
}
