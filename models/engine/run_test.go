package engine_test

import (
	"slices"
	"testing"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
)

func TestReceiveFromWaitsForItsSender(t *testing.T) {
	var order []int
	config := engine.Config{P: 3, Machine: testMachine(), Explain: true}
	got, err := engine.Execute(t.Context(), config, func(r *engine.Rank) {
		if r.ID() < 2 {
			r.Compute(models.Work{Step: "add", Operations: float64(100 * r.ID())})
			r.Send(2, nil, models.Load{Words: 1})
			return
		}
		r.Mark("gather")
		order = append(order, r.ReceiveFrom(1).From, r.ReceiveFrom(0).From)
	})
	if err != nil || got.Time != 119 || !slices.Equal(order, []int{1, 0}) {
		t.Fatalf("got %v after %v, and %v", order, got.Time, err)
	}
	want := []engine.Stretch{
		{Label: "add", Activity: models.Activity{Computation: 100}},
		{Label: "gather", Activity: models.Activity{Communication: 16}},
		{Label: "send", Activity: models.Activity{Communication: 3}},
	}
	if !slices.Equal(got.CriticalPath, want) {
		t.Errorf("the critical path is %+v", got.CriticalPath)
	}
}
