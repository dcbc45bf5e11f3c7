package machineflags

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/gongbench/gong/internal/listflag"
	"github.com/gongbench/gong/models"
)

// Lists is the machine flags of a sweep: --machine, --topology and every number take lists. Each combination of their
// values is one machine, and Flags describes the one last selected.
type Lists struct {
	*Flags
	machines machineList
	lists    []*list
}

// A list is the values of one flag.
type list struct {
	name   string
	single pflag.Value
	texts  []string
}

// RegisterLists adds the machine and network flags.
func RegisterLists(flags *pflag.FlagSet) *Lists {
	l := &Lists{Flags: Register(flags)}
	l.RegisterNetwork(flags)
	flags.Lookup("machine").Value = &l.machines
	flags.Lookup("machine").Usage += "; may be repeated"
	names := []string{"topology", "delay"}
	l.set.VisitAll(func(flag *pflag.Flag) {
		if kind := flag.Value.Type(); (kind == "time" || kind == "number") && flag.Name != "s" {
			names = append(names, flag.Name)
		}
	})
	for _, name := range names {
		flag := flags.Lookup(name)
		values := &list{name: name, single: flag.Value}
		flag.Value, l.lists = listflag.Of(&values.texts, values.check), append(l.lists, values)
	}
	flags.Lookup("s").Value = flags.Lookup("r").Value
	return l
}

func (l *list) check(text string) (string, error) {
	if l.name == "topology" {
		text = strings.ToLower(text)
		if err := models.Topology(text).Check(1); err != nil {
			return "", err
		}
	}
	return text, l.single.Set(text)
}

// machineList is --machine, which takes a comma list unless a file has that whole name.
type machineList []string

func (m *machineList) Type() string   { return "list" }
func (m *machineList) String() string { return strings.Join(*m, ",") }

func (m *machineList) Set(text string) error {
	names := []string{text}
	if _, err := os.Stat(text); err != nil {
		names = strings.Split(text, ",")
	}
	for _, name := range names {
		if !slices.Contains(*m, name) {
			*m = append(*m, name)
		}
	}
	return nil
}

// Lengths returns the number of values of each flag that is given.
func (l *Lists) Lengths() []int {
	lengths := []int{max(1, len(l.machines))}
	for _, values := range l.lists {
		if len(values.texts) > 0 {
			lengths = append(lengths, len(values.texts))
		}
	}
	return lengths
}

// A Value is one of a list's.
type Value struct {
	Flag, Text string
	// Number is nil for a topology, and in seconds if Real is set.
	Number *float64
	Real   bool
}

// Select makes Flags describe one of the combinations, counted from 0 with the last flag changing fastest.
func (l *Lists) Select(combination int) {
	for _, values := range slices.Backward(l.lists) {
		if count := len(values.texts); count > 0 {
			_ = values.single.Set(values.texts[combination%count]) // it was checked when it was given
			combination /= count
		}
	}
	if len(l.machines) > 0 {
		l.machine = l.machines[combination]
	}
}

// Selected returns the selected --machine, which may be empty, and the value of each flag that has more than one.
func (l *Lists) Selected() (machine string, selected []Value) {
	for _, values := range l.lists {
		if len(values.texts) < 2 {
			continue
		}
		value := Value{Flag: values.name, Text: values.single.String()}
		if time, err := ParseTime(value.Text); err == nil {
			value.Number, value.Real, value.Text = &time.Value, time.Real, strconv.FormatFloat(time.Value, 'f', -1, 64)
			if time.Real {
				value.Text = seconds(time.Value, 10)
			}
		}
		selected = append(selected, value)
	}
	return l.machine, selected
}

// ChooseModel fixes one model for all the machines: that of the flags, or else the preferred one if all have it.
func (l *Lists) ChooseModel(preferred string) (string, error) {
	l.Select(0)
	model, err := l.flagsModel(l.Network)
	if err != nil {
		return "", err
	}
	var sources []*source
	for _, name := range l.machines {
		s, err := l.open(name)
		if err != nil {
			return "", err
		}
		sources = append(sources, s)
	}
	if l.model = model; model == "" {
		l.model = l.commonModel(preferred, sources...)
	}
	return l.model, nil
}

// NamesModel reports whether --model, or a flag that belongs to one model, is given. Call it before ChooseModel.
func (l *Lists) NamesModel() bool {
	model, _ := l.flagsModel(l.Network) // ChooseModel reports the error
	return model != ""
}

// Describes reports whether any flag of the machine or its network is given.
func (l *Lists) Describes() bool {
	listed := slices.ContainsFunc(l.lists, func(values *list) bool { return len(values.texts) > 0 })
	return listed || l.Network.Congestion || len(l.Given()) > 0
}
