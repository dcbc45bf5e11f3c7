package record

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"os"
	"path"

	"github.com/ianlancetaylor/demangle"
)

// A module is a program or a library, as far as it can name an address.
type module struct {
	symbols []elf.Symbol
	debug   *dwarf.Data
}

// modules keeps those that have been read, by their location with no function and no offset.
type modules map[location]*module

// describe names a call site by its function and its line, as far as its module is at hand and has them.
func (m modules) describe(at location) string {
	if at.module == "" {
		return "unknown code"
	}
	file := location{module: at.module, size: at.size, date: at.date}
	if m[file] == nil {
		m[file] = readModule(file)
	}
	// A return address may already belong to the next line.
	function, line := m[file].function(at.offset-1), m[file].line(at.offset-1)
	if line == "" {
		line = fmt.Sprintf("%s+%#x", path.Base(at.module), at.offset)
	}
	if function == "" {
		return line
	}
	return fmt.Sprintf("%s (%s)", function, line)
}

// readModule gives an empty module unless the file is the one that was recorded.
func readModule(at location) *module {
	m := &module{}
	if info, err := os.Stat(at.module); err != nil || !info.Mode().IsRegular() ||
		uint64(info.Size()) != at.size || uint64(info.ModTime().Unix()) != at.date {
		return m
	}
	file, err := elf.Open(at.module)
	if err != nil {
		return m
	}
	defer file.Close() //nolint:errcheck // It was only read.
	if m.symbols, err = file.Symbols(); err != nil {
		m.symbols, _ = file.DynamicSymbols()
	}
	m.debug, _ = file.DWARF()
	return m
}

func (m *module) function(address uint64) string {
	for i := range m.symbols {
		if s := &m.symbols[i]; address-s.Value < s.Size && elf.ST_TYPE(s.Info) == elf.STT_FUNC {
			return demangle.Filter(s.Name, demangle.NoParams)
		}
	}
	return ""
}

func (m *module) line(address uint64) string {
	if m.debug == nil {
		return ""
	}
	unit, err := m.debug.Reader().SeekPC(address)
	if err != nil {
		return ""
	}
	lines, _ := m.debug.LineReader(unit)
	if lines == nil {
		return ""
	}
	// The sequences of a line table need not be in order, which LineReader.SeekPC assumes.
	var previous, entry dwarf.LineEntry
	for ; lines.Next(&entry) == nil; previous = entry {
		if previous.File != nil && !previous.EndSequence && previous.Address <= address && address < entry.Address {
			return fmt.Sprintf("%s:%d", path.Base(previous.File.Name), previous.Line)
		}
	}
	return ""
}
