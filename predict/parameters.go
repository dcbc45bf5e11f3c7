package predict

import "slices"

// modelParameters has each model's parameters, by their names in a formula. Every model also has the rate r.
var modelParameters = map[string][]string{
	"bsp":   {"g", "l"},
	"link":  {"delay"},
	"loggp": {"latency", "overhead", "gap", "gap_per_byte"},
}

// latencyParameter is the one of each model's parameters that stands for its latency.
var latencyParameter = map[string]string{"bsp": "l", "link": "delay", "loggp": "latency"}

// Parameters returns the model's parameters, and then r if the machine has a rate.
func (t Target) Parameters() []Parameter {
	m := t.Machine
	var times []float64
	switch t.Model {
	case "bsp":
		times = []float64{m.BSP.G, m.BSP.L}
	case "link":
		times = []float64{m.Link.Delay()}
	case "loggp":
		times = []float64{m.LogGP.Latency, m.LogGP.Overhead, m.LogGP.Gap, m.LogGP.GapPerByte}
	}
	scale, unit := t.costUnit()
	parameters := make([]Parameter, len(times), len(times)+1)
	for i, time := range times {
		parameters[i] = Parameter{modelParameters[t.Model][i], time, unit}
		if scale != 1 {
			parameters[i].Value = rounded(time * scale)
		}
	}
	if rate := t.Mflops(); rate != nil {
		parameters = append(parameters, Parameter{"r", *rate, "Mflop/s"})
	}
	return parameters
}

// costUnit returns the unit of the parameters and of a cost, and how many of it make one of the machine's times.
func (t Target) costUnit() (scale float64, unit string) {
	switch m := t.Machine; {
	case t.Model == "bsp" && m.Abstract:
		return 1, "flops"
	case t.Model == "bsp" && m.Rate > 0:
		return m.Rate, "flops"
	case m.Abstract:
		return 1, ""
	}
	return 1, "s"
}

func (t Target) parameter(name string) Parameter {
	parameters := t.Parameters()
	return parameters[slices.IndexFunc(parameters, func(p Parameter) bool { return p.Name == name })]
}

// with returns the target with another value for one of its model's parameters.
func (t Target) with(name string, value float64) Target {
	scale, _ := t.costUnit()
	m, time := t.Machine.Clone(), value/scale
	switch name {
	case "g":
		if m.BSP.G > 0 {
			m.BSP.Block = m.BSP.Block.Scaled(time / m.BSP.G)
		}
		m.BSP.G = time
	case "l":
		m.BSP.L = time
	case "delay":
		m.Link.SetDelay(time)
	case "latency":
		m.LogGP.SetLatency(time)
	case "overhead":
		m.LogGP.Overhead = time
	case "gap":
		m.LogGP.Gap = time
	case "gap_per_byte":
		m.LogGP.GapPerByte = time
	}
	return Target{m, t.Model}
}
