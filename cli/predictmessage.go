package cli

import (
	"slices"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

func (p *predictor) priceMessages() error {
	request, err := p.single("one message")
	if err != nil {
		return err
	}
	request.Model, request.MessagesOnly = machineflags.Link, true
	if request.P == 0 {
		if request.P, err = p.ranksForMessage(request); err != nil {
			return err
		}
	}
	target, statement, err := p.use(request)
	if err != nil {
		return err
	}
	if len(p.words) == 0 {
		p.words = []float64{1}
	}
	for _, words := range p.words {
		prediction, err := target.Message(request.P, predict.Message{From: p.from, To: p.to, Words: words})
		if err != nil {
			return err
		}
		p.output.Predictions = append(p.output.Predictions, prediction)
	}
	p.warnOfRanges()
	p.say(statement...)
	prices := slices.DeleteFunc(priceColumns(target, false), func(c predictColumn) bool { return c.name == "W" || c.name == "compute" })
	p.tables = append(p.tables, predictTable("One message: "+costTitle(target), p.output.Predictions, append([]predictColumn{
		{"from", func(r *predict.Prediction) table.Cell { return table.Count(r.From) }},
		{"to", func(r *predict.Prediction) table.Cell { return table.Count(r.To) }},
		{"words", func(r *predict.Prediction) table.Cell { return table.Count(r.Words) }},
		{"hops", func(r *predict.Prediction) table.Cell {
			if r.Hops == nil {
				return table.Unknown()
			}
			return table.Count(*r.Hops)
		}},
		{"packets", func(r *predict.Prediction) table.Cell {
			if link := target.Machine.Link; link != nil && link.Transmit+link.Process == 0 {
				return table.Unknown()
			}
			return table.Optional(r.Packets, table.Count)
		}},
	}, prices...), false))
	return nil
}

// ranksForMessage returns the machine's own p, or just enough ranks if the route does not depend on their number.
func (p *predictor) ranksForMessage(request machineflags.Request) (int, error) {
	target, _, err := p.resolve(request)
	if err != nil {
		return 0, err
	}
	m := target.Machine
	if target.Model == machineflags.Link && m.P == 0 &&
		!slices.Contains([]models.Topology{models.Shared, models.FullConnect, models.Line}, m.Link.Topology) {
		return 0, usage.Errorf("a %s needs its number of ranks: add --p", m.Link.Topology)
	}
	return max(m.P, min(max(p.from, p.to, 1), maxCount)+1), nil
}
