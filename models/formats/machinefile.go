package formats

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gongbench/gong/models"
)

// machineVersion is the newest version of the machine file's format.
const machineVersion = 1

// A MachineFile is what gong probe saves.
type MachineFile struct {
	// Environment describes the hardware and the software, for a person.
	Environment string `json:"environment"`
	// Machines has an entry for each runner, transport and p. Several for the same three are repeated runs.
	Machines []models.Machine `json:"machines"`
}

type versionedMachineFile struct {
	Version int `json:"gong_machine"`
	MachineFile
}

// Write saves the file as JSON, with its format's version. It refuses a machine that could not be read again.
func (f MachineFile) Write(w io.Writer) error {
	if err := f.check(); err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(versionedMachineFile{machineVersion, f})
}

// Keep adds what an older file has and this one lacks: other runners, transports and p, and other steps. It changes
// the machines in place.
func (f *MachineFile) Keep(older []models.Machine) {
	measured := len(f.Machines)
	for _, old := range older {
		i := slices.IndexFunc(f.Machines[:measured], func(m models.Machine) bool {
			return m.Runner == old.Runner && m.Transport == old.Transport && m.P == old.P
		})
		if i < 0 {
			f.Machines = append(f.Machines, old)
			continue
		}
		m := &f.Machines[i]
		m.Steps, m.Ranges.Steps = union(m.Steps, old.Steps), union(m.Ranges.Steps, old.Ranges.Steps)
		if m.Probed != nil && old.Probed != nil {
			m.Probed.Steps = union(m.Probed.Steps, old.Probed.Steps)
		}
	}
}

func union[V any](newer, older map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, older)
	maps.Copy(all, newer)
	return all
}

// parseMachineFile reads what Write saved, in this or any earlier release.
func parseMachineFile(text string) (MachineFile, error) {
	// The version is read alone first, because a newer file's other fields may have other types.
	var head struct {
		Version int             `json:"gong_machine"`
		Results json.RawMessage `json:"header"`
	}
	err := json.NewDecoder(strings.NewReader(text)).Decode(&head)
	switch {
	case err != nil:
		return MachineFile{}, models.InputErrorf("the machine file is damaged or cut short: %w", err)
	case head.Results != nil:
		return MachineFile{}, models.InputErrorf("this is a result file, not a machine: " +
			"save one with gong probe --out FILE")
	case head.Version < 1:
		return MachineFile{}, models.InputErrorf("this JSON is not a machine file: save one with gong probe --out FILE")
	case head.Version > machineVersion:
		return MachineFile{}, models.InputErrorf(
			"the machine file has format version %d, and this Gong reads up to %d: use a newer Gong",
			head.Version, machineVersion)
	}
	var file MachineFile
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return MachineFile{}, models.InputErrorf("the machine file is damaged: %w", err)
	}
	return file, file.check()
}

func (f MachineFile) check() error {
	if len(f.Machines) == 0 {
		return models.InputErrorf("the machine file has no machines")
	}
	for i, machine := range f.Machines {
		if err := cmp.Or(machine.Check(), machine.Probed.Check()); err != nil {
			return models.InputErrorf("entry %d: %w", i+1, err)
		}
	}
	return nil
}
