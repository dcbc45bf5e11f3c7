package machineflags

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/models/formats"
)

// A source is a preset or a file, with all its runs.
type source struct {
	name string
	formats.Measurements
}

// open finds a preset or reads a file, once.
func (f *Flags) open(name string) (*source, error) {
	if s, read := f.sources[name]; read {
		return s, nil
	}
	var presets []string
	for _, preset := range models.Presets() {
		if strings.EqualFold(preset.Name, name) {
			found := formats.Measurements{Format: preset.Source, Machines: []models.Machine{preset}}
			f.sources[name] = &source{preset.Name, found}
			return f.sources[name], nil
		}
		presets = append(presets, preset.Name)
	}
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, usage.Errorf("the machine %s is neither a file nor a preset (%s)",
			excerpt.Quote(name), strings.Join(presets, ", "))
	}
	if err != nil {
		return nil, usage.Errorf("%w", err)
	}
	defer file.Close() //nolint:errcheck // only read
	found, err := formats.Read(file)
	if err != nil {
		return nil, usage.Errorf("%s: %w", name, err)
	}
	if len(found.Machines)+len(found.Refused) == 0 {
		return nil, notALink(name, found.Tables)
	}
	f.sources[name] = &source{name, *found}
	return f.sources[name], nil
}

func notALink(name string, tables []formats.Table) error {
	const remedy = "--machine needs the output of osu_latency, IMB PingPong or NetPIPE"
	if i := slices.IndexFunc(tables, func(t formats.Table) bool { return t.Operation != "" }); i >= 0 {
		return usage.Errorf("%s: %s times a collective (%s), not a link: %s; "+
			"this table can check that machine, with --validate",
			name, excerpt.Quote(tables[i].Title), tables[i].Operation, remedy)
	}
	return usage.Errorf("%s: %s is not a link's latency: %s", name, excerpt.Quote(tables[0].Title), remedy)
}

// narrow keeps the machines whose field has the wanted value, or else the fallback, or else the first machine's.
func narrow(
	machines []models.Machine, field func(models.Machine) string, wanted, fallback string,
) ([]models.Machine, string) {
	for _, value := range []string{wanted, fallback, field(machines[0])} {
		kept := slices.DeleteFunc(slices.Clone(machines), func(m models.Machine) bool { return field(m) != value })
		if len(kept) > 0 {
			return kept, value
		}
	}
	return machines, ""
}

// runs returns the source's runs for the request's transport and runner.
func (s *source) runs(request Request, r *Resolved) ([]models.Machine, error) {
	if len(s.Machines) == 0 {
		return nil, nil
	}
	transportOf := func(m models.Machine) string { return m.Transport }
	runs, transport := narrow(s.Machines, transportOf, request.Transport, "goroutine")
	switch {
	case request.Transport == "" || transport == request.Transport:
	case transport == "":
		return nil, usage.Errorf("the transport picks parameters from a file saved by gong probe, "+
			"and does not apply to %s", s.name)
	default:
		r.warn("%s was probed on the %s transport, not on %s: its times are used, but may be far out, so probe %[3]s",
			s.name, excerpt.Of(transport), excerpt.Of(request.Transport))
	}
	runs, runner := narrow(runs, func(m models.Machine) string { return m.Runner }, request.Runner, "bsp")
	if runner != "" && request.Runner != "" && runner != request.Runner {
		r.warn("%s has no measurements of %s, so those of %s are used", s.name, request.Runner, runner)
	}
	return runs, nil
}
