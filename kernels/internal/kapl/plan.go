package kapl

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// A Plan is one rank's rounds of a collective operation. In Kap²l a process asks for what it needs, so only the
// rounds' receives matter.
type Plan struct {
	schedule.Plan
	direct bool
}

// NewPlan plans the cell's variant with a planner such as (*schedule.Plan).AllReduce.
func NewPlan(ep transport.Endpoint, params kernels.Params, planner func(*schedule.Plan, schedule.Algorithm, int, int, int) error) *Plan {
	p := &Plan{direct: params.Variant == string(schedule.Direct)}
	if err := planner(&p.Plan, schedule.Algorithm(params.Variant), ep.Rank(), ep.Size(), params.N); err != nil {
		ep.Abort(err)
	}
	return p
}

// Inputs returns direct, and rounds: their number.
func (p *Plan) Inputs() []ng.Input {
	return []ng.Input{Flag("direct", p.direct), Number("rounds", len(p.Rounds))}
}

// Round returns round k, counted from 1.
func (p *Plan) Round(k int) *schedule.Round { return &p.Rounds[k-1] }

// Primitives adds two to a kernel's. Partner(k) is the rank from which this one gets values in round k, or -1, and
// Combines(k) says whether they are added to its own or replace them.
func (p *Plan) Primitives(own ...ng.Primitive) []ng.Primitive {
	partner := func(call *ng.Call) ng.Value {
		if receives := p.Round(call.Int(0)).Receives; len(receives) > 0 {
			return ng.IntValue(receives[0].Peer)
		}
		return ng.IntValue(-1)
	}
	combines := func(call *ng.Call) ng.Value { return ng.BoolValue(p.Round(call.Int(0)).Combine) }
	return append(own, Quick("Partner", ng.Int, partner, ng.Int), Quick("Combines", ng.Bool, combines, ng.Int))
}
