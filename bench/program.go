package bench

import (
	"cmp"
	"encoding/json"
	"sync"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/program"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results"
)

// ForProgram returns a harness whose one kernel is a source program. Its workers compile the program themselves.
func (h *Harness) ForProgram(spec program.Spec) (*Harness, program.Sweep, error) {
	encoded, err := json.Marshal(spec)
	if err != nil {
		return nil, program.Sweep{}, err
	}
	sweep, err := loadProgram(string(encoded))
	return &Harness{kernels: []kernels.Kernel{sweep.Kernel}, job: h.job, program: string(encoded)}, sweep, err
}

// programs maps the JSON of each program.Spec to the function that loads it once.
var programs sync.Map

func loadProgram(encoded string) (program.Sweep, error) {
	load, _ := programs.LoadOrStore(encoded, sync.OnceValues(func() (program.Sweep, error) {
		var spec program.Spec
		if err := json.Unmarshal([]byte(encoded), &spec); err != nil {
			return program.Sweep{}, err
		}
		return program.Load(spec)
	}))
	return load.(func() (program.Sweep, error))()
}

// Sweeping fills in what a source program says of the cells, where the selection is silent.
func (s Selection) Sweeping(sweep program.Sweep) Selection {
	if sweep.Sizes != nil {
		s.Sizes = map[string][]int{"": append(s.Sizes[""], sweep.Sizes...)}
	}
	if simulate := s.Simulate; simulate != nil {
		s.Simulate = func(cell results.Cell, delay Delay) (*models.Machine, string, error) {
			cell.Topology = cmp.Or(cell.Topology, sweep.Topology)
			return simulate(cell, delay)
		}
	}
	return s
}
