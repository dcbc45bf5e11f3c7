package predict_test

import (
	"math"
	"testing"

	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/predict"
)

func oneMessage(ranks, to int, bytes int64) predict.Subject {
	open := func(rank int) (engine.Source, error) {
		return engine.Batches(1, func(_ int, ops []engine.Op) []engine.Op {
			switch rank {
			case 0:
				return append(ops, engine.Op{Kind: engine.Send, Peer: int32(to), Bytes: bytes})
			case to:
				return append(ops, engine.Op{Kind: engine.Receive})
			}
			return ops
		}), nil
	}
	return predict.Replayer{}.Program("message", engine.Program{Ranks: ranks, Open: open})
}

func TestALoneMessageOnAClusterCostsWhatItsReplayDoes(t *testing.T) {
	const ranks, ranksPerNode, words = 64, 32, 1 << 17
	for _, card := range []float64{1e-9, 3e-9} {
		m, node := machineOf(2e-6, 1e-9, 1e9), machineOf(2e-7, 2e-10, 1e9)
		m.BSP.Node, m.BSP.RanksPerNode, m.BSP.Card = node.BSP, ranksPerNode, card
		m.Link.Node, m.Link.RanksPerNode, m.Link.Card = node.Link, ranksPerNode, card
		m.LogGP.Node, m.LogGP.RanksPerNode = node.LogGP, ranksPerNode
		for _, model := range []string{"bsp", "link", "loggp"} {
			for _, to := range []int{1, ranks - 1} {
				subjects := append(predict.MessageSubjects(0, to, []float64{words}), oneMessage(ranks, to, 8*words))
				sweep := predict.Sweep{Subjects: subjects, Ranks: []int{ranks}}
				points := run(t, sweep, predict.Target{Machine: m, Model: model}).Points
				if formula, replay := points[0].Time, points[1].Time; math.Abs(formula/replay-1) > 0.01 {
					t.Errorf("%s, to rank %d, card %g: %g by formula and %g by replay", model, to, card, formula,
						replay)
				}
			}
		}
	}
}
