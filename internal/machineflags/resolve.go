package machineflags

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

// A Request says what a machine is wanted for.
type Request struct {
	// P is the number of ranks; 0 takes the machine's own, if it has one.
	P int
	// Runner and Transport pick among a probe's measurements. They may be empty.
	Runner, Transport string
	Network           Network
	// Model is used if no flag implies one, and the machine has its parameters. It may be empty.
	Model string
	// MessagesOnly means that no computation will be priced, so that a missing rate earns no warning.
	MessagesOnly bool
	// Only, unless it is nil, names the model's parameters that are needed, as formulas do. The others may be absent.
	Only []string
}

// Resolved is the machine that the flags describe.
type Resolved struct {
	// Machine has the Model's parameters. Its P is the request's, or else its own, or else 0.
	Machine *models.Machine
	Model   string
	// Statement says what was used, a line each. Warnings are for standard error.
	Statement, Warnings []string
	// Derivation is the warning, if any, that the model's parameters were derived from the machine's link.
	Derivation string

	// node is the machine of --node-machine.
	node *models.Machine
}

func (r *Resolved) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

func (r *Resolved) warnOfDerivation(lacking, how string) {
	r.Derivation = fmt.Sprintf("%s has no %s: %s", r.Machine.Name, lacking, how)
	r.warn("%s", r.Derivation)
}

// Resolve starts from --machine, if given, and overrides its values with the other flags, one by one.
func (f *Flags) Resolve(request Request) (Resolved, error) {
	var r Resolved
	request.Transport = strings.ToLower(cmp.Or(f.machineTransport, request.Transport))
	model, err := f.Model(request)
	if err != nil {
		return r, err
	}
	r.Model, r.Machine = model, &models.Machine{Abstract: true}
	if f.machine != "" {
		if r.Machine, err = f.pick(f.machine, request, &r); err != nil {
			return r, err
		}
	} else if request.Transport != "" && f.computeMachine == "" {
		return r, usage.Errorf("the transport picks parameters from a file saved by gong probe: " +
			"give one with --machine")
	}
	m := r.Machine
	m.P = cmp.Or(request.P, m.P)
	stages := []func(Request, *Resolved) error{f.joinCompute, f.settleUnit, f.setCores, f.setNodes, f.setModel}
	for _, stage := range stages {
		if err := stage(request, &r); err != nil {
			return r, err
		}
	}
	m = r.Machine
	if !m.Computes() && !request.MessagesOnly {
		r.warn("the machine has no compute rate, so only communication is priced: add --r MFLOPS for computation")
	}
	if m.Sharing(m.P) > 1 && f.cores == 0 && !request.MessagesOnly {
		r.warn("%d ranks share the machine's %d cores: --cores %[1]d gives each its own", m.P, m.Cores)
	}
	r.Statement = Describe(m, model)
	if given := f.overrides(request.Network); f.machine != "" && len(given) > 0 {
		r.Statement[0] += ", with " + strings.Join(given, ", ")
	}
	if f.computeMachine != "" {
		r.Statement = append(r.Statement, "The compute rates are those of "+f.computeMachine)
	}
	return r, m.Check()
}

func (f *Flags) overrides(network Network) []string {
	return slices.DeleteFunc(append(f.Given(), network.given()...), func(flag string) bool {
		return slices.Contains([]string{"--model", "--machine", "--machine-transport", "--compute-machine"}, flag)
	})
}

func (f *Flags) pick(name string, request Request, r *Resolved) (*models.Machine, error) {
	s, err := f.open(name)
	if err != nil {
		return nil, err
	}
	return s.pick(request, f.cores > 0 && f.cores >= request.P || f.ranksPerNode > 0, r)
}

// Model returns the cost model: that of --model, or of the other flags, or the request's, or the machine's.
// It refuses a flag of another model.
func (f *Flags) Model(request Request) (string, error) {
	model, err := f.flagsModel(request.Network)
	switch {
	case model != "" || err != nil:
		return model, err
	case f.machine == "":
		return f.commonModel(request.Model), nil
	}
	s, err := f.open(f.machine)
	if err != nil {
		return "", err
	}
	return f.commonModel(request.Model, s), nil
}

// flagsModel returns the model that the flags name or belong to, if any.
func (f *Flags) flagsModel(network Network) (string, error) {
	model := strings.ToLower(f.model)
	if !slices.Contains([]string{"", BSP, Link, LogGP}, model) {
		return "", usage.Errorf("unknown model %s: choose from bsp, link, loggp", excerpt.Quote(f.model))
	}
	flagsOf := map[string][]string{Link: network.given()}
	for _, flag := range f.timeFlags() {
		if flag.value.Given {
			flagsOf[flag.model] = append(flagsOf[flag.model], "--"+flag.name)
		}
	}
	for _, flag := range f.Given() {
		if flag == "--packet" || flag == "--memory-bandwidth" {
			flagsOf[Link] = append(flagsOf[Link], flag)
		}
	}
	for _, other := range []string{BSP, Link, LogGP} {
		if flags := flagsOf[other]; len(flags) > 0 {
			if model = cmp.Or(model, other); model != other {
				return "", usage.Errorf("%s belongs to the %s model, and does not apply to %s", flags[0], other, model)
			}
		}
	}
	return model, nil
}

// commonModel returns the preferred model if all the sources have it, or else the first that they do, or else bsp,
// which any link gives.
func (f *Flags) commonModel(preferred string, sources ...*source) string {
	if len(sources) == 0 {
		return cmp.Or(preferred, Link)
	}
	if f.ranksPerNode > 0 || f.eager > 0 {
		preferred = cmp.Or(preferred, Link)
	}
	for _, model := range []string{preferred, BSP, Link, LogGP} {
		serves := func(m models.Machine) bool { return has(&m, model) || model == LogGP && has(&m, Link) }
		if !slices.ContainsFunc(sources, func(s *source) bool { return !slices.ContainsFunc(s.Machines, serves) }) {
			return model
		}
	}
	return BSP
}

// Require sets the model for a subject that has only one, and refuses any other.
func (f *Flags) Require(model, subject string) error {
	if f.model != "" && !strings.EqualFold(f.model, model) {
		return usage.Errorf("%s is priced under the %s model, not %s", subject, model, f.model)
	}
	f.model = model
	return nil
}

func has(m *models.Machine, model string) bool {
	return model == BSP && m.BSP != nil || model == Link && m.Link != nil || model == LogGP && m.LogGP != nil
}
