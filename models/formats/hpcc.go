package formats

import (
	"regexp"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
)

// The sizes of HPC Challenge's two ping-pongs, and the bytes that STREAM's triad moves for each of its two flops.
const (
	hpccShortBytes    = 8
	hpccLongBytes     = 2_000_000
	triadBytesPerFlop = 12
)

var (
	hpccMark    = regexp.MustCompile(`(?i)HPC Challenge Benchmark|Begin of Summary section`)
	hpccSetting = regexp.MustCompile(`^\W*(\w+)\s*=\s*([^\s;"]+)`)
)

// parseHPCC reads the summary of each run in an hpccoutf.txt, to which HPC Challenge appends.
func parseHPCC(lines []string) (*Measurements, error) {
	found := &Measurements{Format: "HPC Challenge"}
	recognised, summary := false, map[string]float64{}
	for _, line := range lines {
		recognised = recognised || hpccMark.MatchString(line)
		if !recognised {
			continue
		}
		if match := hpccSetting.FindStringSubmatch(line); match != nil {
			summary[strings.ToLower(match[1])], _ = number(match[2])
		}
		if strings.Contains(strings.ToLower(line), "end of summary section") {
			found.addHPCCRun(summary)
			clear(summary)
		}
	}
	switch {
	case !recognised:
		return nil, nil
	case len(found.Machines)+len(found.Refused) == 0:
		return nil, models.InputErrorf("this HPC Challenge output is cut short: it has no whole summary section")
	}
	return found, nil
}

func (m *Measurements) addHPCCRun(summary map[string]float64) {
	p := int(min(summary["commworldprocs"], 1e9))
	latency, bandwidth := summary["avgpingponglatency_usec"]/1e6, summary["avgpingpongbandwidth_gbytes"]*1e9
	if success, stated := summary["success"]; stated && success != 1 {
		m.Refused = append(m.Refused, Refusal{p, "it failed its own checks (Success=0)"})
		return
	}
	if latency < minSeconds || bandwidth < 1 {
		m.Refused = append(m.Refused, Refusal{p, "it has no ping-pong times: run hpcc on at least 2 ranks"})
		return
	}
	points := []models.Point{{X: hpccShortBytes, Y: latency}, {X: hpccLongBytes, Y: hpccLongBytes / bandwidth}}
	machine := fit.Link(Table{Points: points}.Words())
	machine.P, machine.Rate = p, max(0, summary["stardgemm_gflops"]*1e9)
	if err := machine.Check(); err != nil {
		m.Refused = append(m.Refused, Refusal{p, err.Error()})
		return
	}
	if triad := summary["starstream_triad"] * 1e3 / triadBytesPerFlop; len(m.Machines) == 0 && triad > 0 {
		m.warn("the rate is StarDGEMM's, which suits blocked LU: for work on long vectors, "+
			"STREAM's triad gives --r %.0f",
			triad)
	}
	m.Machines = append(m.Machines, machine)
}
