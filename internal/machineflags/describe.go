package machineflags

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/models"
)

// Describe states the machine's parameters for a model: a line that names the machine, then its values.
func Describe(m *models.Machine, model string) []string {
	title := "Machine: " + cmp.Or(m.Name, "from the flags")
	if m.Source != "" {
		title += " (" + m.Source + ")"
	}
	if m.Runner != "" && m.Transport != "" {
		title += fmt.Sprintf(", %s on %s", m.Runner, m.Transport)
	}
	var values []string
	if m.P > 0 {
		values = append(values, fmt.Sprintf("p = %d", m.P))
	}
	if m.Sharing(m.P) > 1 {
		values = append(values, fmt.Sprintf("cores = %d", m.Cores))
	}
	if m.Rate > 0 {
		values = append(values, "r = "+figure(m.Rate/1e6)+" Mflop/s")
	}
	var more []string
	switch model {
	case BSP:
		values = append(values, "g = "+flops(m, m.BSP.G), "l = "+flops(m, m.BSP.L))
		if len(m.BSP.Block) > 0 {
			more = append(more, "g is for single words: blocks are priced at their measured cost")
		}
		if node := m.BSP.Node; node != nil {
			more = append(more, withinNodes(m.BSP.RanksPerNode, "g = "+flops(m, node.G), "l = "+flops(m, node.L)))
		}
		more = append(more, describeSharing(m, "a card", m.BSP.Card)...)
	case Link:
		values = append(values, describeLink(m, m.Link)...)
		more = describeNodes(m)
	case LogGP:
		g := m.LogGP
		values = append(values, describeLogGP(m, g)...)
		if g.LatencyByBytes != nil {
			more = append(more, "L is for short messages: longer ones take their measured time")
		}
		if g.RanksPerNode > 0 {
			more = append(more, withinNodes(g.RanksPerNode, describeLogGP(m, cmp.Or(g.Node, g))...))
		}
	}
	if len(m.Steps) > 0 {
		more = append(more, "r is the DAXPY rate: calibrated steps are priced at their own rates")
	}
	if !m.Computes() {
		more = append(more, "No compute rate: communication only")
	}
	return append([]string{title, "Model " + model + ": " + strings.Join(values, ", ")}, more...)
}

// DescribePreset returns a preset's parameters and source, on one line.
func DescribePreset(m models.Machine) string {
	model := Link
	if m.BSP != nil {
		model = BSP
	}
	return fmt.Sprintf("%s (%s)", strings.TrimPrefix(Describe(&m, model)[1], "Model "), m.Source)
}

func describeLink(m *models.Machine, link *models.Link) []string {
	values := []string{string(cmp.Or(link.Topology, models.FullConnect))}
	if link.Congestion {
		values = append(values, "congestion")
	}
	if len(link.Wire) > 0 {
		values = append(values, "one word in "+timeOn(m, link.Over(1, 1).Total()))
		if perWord := timeForEachWord(link); perWord > 0 && !m.Abstract {
			values = append(values, fmt.Sprintf("long messages at %.3g GB/s", 8/perWord/1e9))
		}
	}
	if len(link.Wire) == 0 || link.Transmit+link.Process > 0 {
		if link.Transmit == link.Process {
			values = append(values, "D = "+timeOn(m, 2*link.Transmit))
		} else {
			values = append(values, "T = "+timeOn(m, link.Transmit), "P = "+timeOn(m, link.Process))
		}
		values = append(values, fmt.Sprintf("%d-word packets", cmp.Or(link.Packet, models.DefaultPacket)))
	}
	for _, overhead := range []struct {
		name string
		time float64
	}{
		{"send", link.Send.At(0)}, {"network", link.Network}, {"receive", link.Receive.At(0)},
		{"creation", link.Creation}, {"termination", link.Termination}, {"barrier", link.Barrier},
	} {
		if overhead.time > 0 {
			values = append(values, overhead.name+" "+timeOn(m, overhead.time))
		}
	}
	if link.Eager > 0 {
		values = append(values, fmt.Sprintf("eager up to %d bytes", link.Eager))
	}
	return values
}

func describeLogGP(m *models.Machine, g *models.LogGP) []string {
	values := []string{
		"L = " + timeOn(m, g.Latency), "o = " + timeOn(m, g.Overhead), "g = " + timeOn(m, g.Gap),
		"G = " + timeOn(m, g.GapPerByte),
	}
	if g.OverheadPerByte > 0 {
		values = append(values, "O = "+timeOn(m, g.OverheadPerByte))
	}
	if g.Eager > 0 {
		values = append(values, fmt.Sprintf("eager up to %d bytes", g.Eager))
	}
	return values
}

func describeNodes(m *models.Machine) []string {
	link := m.Link
	if link.Node == nil {
		return nil
	}
	return slices.Concat([]string{withinNodes(link.RanksPerNode, describeLink(m, link.Node)...)},
		describeSharing(m, "a card", link.Card), describeSharing(m, "a memory", link.Node.Card))
}

func withinNodes(ranks int, values ...string) string {
	return fmt.Sprintf("Within each node of %d ranks: %s", ranks, strings.Join(values, ", "))
}

func describeSharing(m *models.Machine, what string, perWord float64) []string {
	if perWord == 0 || m.Abstract {
		return nil
	}
	return []string{fmt.Sprintf("A node's ranks share %s of %.3g GB/s", what, 8/perWord/1e9)}
}

func figure(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 7, 64), 64)
	if rounded >= 1e15 || rounded < 1e-4 {
		return strconv.FormatFloat(rounded, 'g', -1, 64)
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func flops(m *models.Machine, time float64) string {
	switch {
	case m.Abstract:
		return figure(time) + " flops"
	case m.Rate > 0:
		return fmt.Sprintf("%s flops (%s)", figure(time*m.Rate), timeOn(m, time))
	}
	return timeOn(m, time)
}

func timeOn(m *models.Machine, time float64) string {
	if m.Abstract || time == 0 {
		return figure(time)
	}
	return seconds(time, 4)
}

func seconds(time float64, figures int) string {
	value, unit := time, "s"
	for _, smaller := range []string{"ms", "µs", "ns"} {
		if value > 0 && value < 1-1e-12 {
			value, unit = value*1e3, smaller
		}
	}
	return fmt.Sprintf("%.*g %s", figures, value, unit)
}
