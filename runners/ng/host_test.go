package ng_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport/goroutine"
)

// Every program in these tests may use the inputs and the primitives.
var (
	testInputs = []ng.Input{
		ng.Constant("ten", ng.IntValue(10)),
		ng.Finite("halves", ng.RealValue(0.5), ng.RealValue(1.5)),
	}
	testPrimitives = []ng.Primitive{
		{Name: "Upto", Params: []ng.Type{ng.Int}, Result: ng.Block, Do: func(call *ng.Call) ng.Value {
			items := ng.NewItems[int64](call, call.Int(0))
			for i := range items {
				items[i] = int64(i + 1)
			}
			return ng.BlockValue(call, items)
		}},
		{Name: "Drop", Params: []ng.Type{ng.Block, ng.Int}, Result: ng.Block, Quick: true,
			Do: func(call *ng.Call) ng.Value {
				return ng.BlockValue(call, ng.Items[int64](call, 0)[call.Int(1):])
			}},
		{Name: "Total", Params: []ng.Type{ng.Block}, Result: ng.Int, Do: func(call *ng.Call) ng.Value {
			var total int64
			for _, item := range ng.Items[int64](call, 0) {
				total += item
			}
			return ng.IntValue(total)
		}},
		{Name: "Liar", Params: []ng.Type{ng.Int}, Result: ng.Int,
			Do: func(*ng.Call) ng.Value { return ng.BoolValue(true) }},
	}
)

func TestBlocksCrossRanks(t *testing.T) {
	b := newBench(t)
	for _, on := range transports {
		s := setting{Transport: on, P: 3, Record: true}
		out := b.expect(prelude+"Total(Par||(Drop(Par||(Upto(3 : 1000 : 1 : eod) @ 1), 1) @ 2))", s, "5 500499 0")
		if words := out.seen.Counts.Words; words != 1004+1001 {
			t.Errorf("%d words crossed %s", words, on)
		}
		// The block exists before the process does, so it travels with the graph.
		b.expect(prelude+"Let b = Upto(4) in if Total(b) > 0 then Par||(Total(Drop(b, 1 : 2 : eod)) @ 1) fi", s, "9 7")
	}
}

func TestPrimitiveMustKeepToItsType(t *testing.T) {
	newBench(t).expectError("Liar(1)", setting{Take: 1},
		"the primitive Liar returned true, but is declared to return integers")
}

func TestBadHostIsRefused(t *testing.T) {
	for want, options := range map[string]ng.Options{
		"the input xs must have one type": {Inputs: []ng.Input{ng.Finite("xs", ng.IntValue(1), ng.RealValue(1))}},
		"the primitive F needs Params":    {Primitives: []ng.Primitive{{Name: "F"}}},
	} {
		if _, err := ng.Compile("test.kap", []byte("1"), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestProgramsOfOneTextKeepTheirOwnInputs(t *testing.T) {
	for _, c := range []struct {
		input ng.Input
		want  string
	}{
		{ng.Constant("x", ng.IntValue(1)), "[2 2]"},
		{ng.Constant("x", ng.IntValue(2)), "[4 4]"},
		{ng.Constant("x", ng.RealValue(2)), "[4.0 4.0]"},
		{ng.Finite("x", ng.RealValue(3)), "[6.0]"},
	} {
		program, err := ng.Compile("same.kap", []byte("x + x"), ng.Options{Inputs: []ng.Input{c.input}})
		if err != nil {
			t.Fatal(err)
		}
		var got []ng.Value
		keep := func(values []ng.Value) bool {
			got = append(got, values...)
			return true
		}
		_, err = program.NewMachine(goroutine.New(1)[0], ng.RunOptions{Take: 2, Output: keep}).Run()
		if err != nil || fmt.Sprint(got) != c.want {
			t.Errorf("got %v and %v, want %s", got, err, c.want)
		}
	}
	if _, err := ng.Compile("same.kap", []byte("x + x"), ng.Options{}); err == nil {
		t.Error("the program compiles without its input")
	}
}
