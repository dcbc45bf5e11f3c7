package profile

import (
	"cmp"
	"io"

	pprof "github.com/google/pprof/profile"
)

// WritePprof writes the operations by line for go tool pprof, whose -list then annotates the source.
func (p *Profile) WritePprof(w io.Writer) error {
	out := &pprof.Profile{
		SampleType: []*pprof.ValueType{{Type: "operations", Unit: "count"}},
		Mapping: []*pprof.Mapping{{ID: 1, File: p.Name, HasFunctions: true, HasFilenames: true,
			HasLineNumbers: true}},
	}
	functions := map[string]*pprof.Function{}
	for _, line := range p.Lines() {
		function := functions[line.Routine]
		if function == nil {
			function = &pprof.Function{ID: uint64(len(functions) + 1), Name: cmp.Or(line.Routine, "main"),
				Filename: p.Name}
			functions[line.Routine], out.Function = function, append(out.Function, function)
		}
		location := &pprof.Location{
			ID: uint64(len(out.Location) + 1), Mapping: out.Mapping[0],
			Line: []pprof.Line{{Function: function, Line: int64(line.Number)}},
		}
		out.Location = append(out.Location, location)
		out.Sample = append(out.Sample, &pprof.Sample{Location: []*pprof.Location{location},
			Value: []int64{line.Operations}})
	}
	return out.Write(w)
}
