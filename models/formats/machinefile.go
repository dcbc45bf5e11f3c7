package formats

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/gongbench/gong/internal/usage"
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
		return MachineFile{}, usage.Errorf("the machine file is damaged or cut short: %w", err)
	case head.Results != nil:
		return MachineFile{}, usage.Errorf("this is a result file, not a machine: save one with gong probe --out FILE")
	case head.Version < 1:
		return MachineFile{}, usage.Errorf("this JSON is not a machine file: save one with gong probe --out FILE")
	case head.Version > machineVersion:
		return MachineFile{}, usage.Errorf("the machine file has format version %d, and this Gong reads up to %d: use a newer Gong",
			head.Version, machineVersion)
	}
	var file MachineFile
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return MachineFile{}, usage.Errorf("the machine file is damaged: %w", err)
	}
	return file, file.check()
}

func (f MachineFile) check() error {
	if len(f.Machines) == 0 {
		return usage.Errorf("the machine file has no machines")
	}
	for i, machine := range f.Machines {
		if err := machine.Check(); err != nil {
			return usage.Errorf("entry %d: %w", i+1, err)
		}
	}
	return nil
}
