// Package results holds the records of a benchmark run, the file that keeps them, and their statistics.
package results

import (
	"time"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// A Cell is one experiment: every setting that affects its time. Cells compare with ==.
type Cell struct {
	kernels.Params
	Transport string          `json:"transport"`
	Topology  models.Topology `json:"topology,omitempty"`
	// Delay is added to each link: seconds, or on sim the machine's unit.
	Delay      float64 `json:"delay,omitempty"`
	Congestion bool    `json:"congestion,omitempty"`
	// Placement is "spread" if the ranks were dealt to a launcher's hosts in turn, rather than packed.
	Placement string `json:"placement,omitempty"`
}

// A Record is one line of a result file. Exactly one field is set; the first line holds the Header.
type Record struct {
	Header      *Header      `json:"header,omitempty"`
	Probe       *Probe       `json:"probe,omitempty"`
	Check       *Check       `json:"check,omitempty"`
	Sample      *Sample      `json:"sample,omitempty"`
	Calibration *Calibration `json:"calibration,omitempty"`
	Failure     *Failure     `json:"failure,omitempty"`
	Forecast    *Forecast    `json:"forecast,omitempty"`
	Stop        *Stop        `json:"stop,omitempty"`
}

// A Header says what a run set out to measure, and where.
type Header struct {
	// Format is the version of the file format.
	Format      int         `json:"format"`
	Label       string      `json:"label,omitempty"`
	Started     time.Time   `json:"started"`
	Command     []string    `json:"command"`
	Environment Environment `json:"environment"`
	// Plan lists the cells; other records name one by its index.
	Plan []Cell `json:"plan"`
	// Samples is the number planned for each cell, from so many Launches.
	Samples  int `json:"samples"`
	Launches int `json:"launches"`
	// Simulated is the machine of the cells on sim.
	Simulated *models.Machine `json:"simulated,omitempty"`
	// Chosen has the flags by which the plan differs from the default suite, such as "--kernel dot,lu".
	Chosen []string `json:"chosen,omitempty"`
	// Saved is the saved machine from which the forecasts were made, if any were.
	Saved *SavedMachine `json:"saved_machine,omitempty"`
}

// A SavedMachine names the file of gong probe on which a run's forecasts rest.
type SavedMachine struct {
	File   string    `json:"file"`
	Probed time.Time `json:"probed,omitzero"`
	// Warnings say how it differs from the machine of the run, and what it does not cover.
	Warnings []string `json:"warnings,omitempty"`
}

// A Forecast is a cell's time as predicted from a saved machine. It is written before any cell is measured.
type Forecast struct {
	Cell    int     `json:"cell"`
	Seconds float64 `json:"seconds"`
	// Interval is the low and the high end of a 90% band.
	Interval *[2]float64 `json:"interval"`
	// Method is how it was priced: "replay", "skeleton", "formula" or "estimate".
	Method string `json:"method"`
}

// A Stop says why a run ended early. Any records after it come from --resume.
type Stop struct {
	Reason string `json:"reason"`
}

// A Drift is how much slower the probes have become since the machine was saved: 0.1 is 10% slower, and -0.1 is 10%
// faster. Nil means unknown.
type Drift struct {
	Compute *float64 `json:"compute"`
	Link    *float64 `json:"link"`
}

// An Environment identifies the machine and the software.
type Environment struct {
	Gong       string `json:"gong"`
	Go         string `json:"go"`
	OS         string `json:"os"`
	Arch       string `json:"arch"`
	CPU        string `json:"cpu"`
	Host       string `json:"host"`
	Cores      int    `json:"cores"`
	GOMAXPROCS int    `json:"gomaxprocs"`
	// Launcher names the program that started the ranks, if Gong did not. All samples then come from one launch.
	Launcher string `json:"launcher,omitempty"`
	// Hosts gives the host of each of the launcher's ranks.
	Hosts []string `json:"hosts,omitempty"`
}

// A Probe is bspbench's measurement of one transport and p.
type Probe struct {
	// Machine has the rate, g and l.
	Machine models.Machine `json:"machine"`
	// Relations are the points of the fit: seconds by h.
	Relations []models.Point `json:"relations"`
}

// A Check is a cell's verified answer, and what it was counted to do.
type Check struct {
	Cell   int            `json:"cell"`
	Answer kernels.Answer `json:"answer"`
	Counts Counts         `json:"counts"`
	// Operations is the sequential program's work, from which rates follow; 0 if the kernel only communicates.
	Operations float64 `json:"operations,omitempty"`
	// Utilisation is the share of the ranks' time that they spent computing. It is known on sim.
	Utilisation *float64 `json:"utilisation,omitempty"`
	// Oversubscribed means that the cell has more ranks than cores.
	Oversubscribed bool `json:"oversubscribed"`
	// Hosts gives the host of each of the cell's ranks, under a launcher.
	Hosts []string `json:"hosts,omitempty"`
}

// Counts is the payload of one execution; W, H and S are set on the bsp runner.
type Counts struct {
	Messages int64    `json:"messages"`
	Words    int64    `json:"words"`
	Hops     int64    `json:"hops"`
	W        *float64 `json:"w"`
	H        *float64 `json:"h"`
	S        *float64 `json:"s"`
}

// A Sample is one timing whose answer was verified.
type Sample struct {
	Cell   int `json:"cell"`
	Launch int `json:"launch"`
	// Seconds is the mean over the repetitions of one execution's time.
	Seconds     float64 `json:"seconds"`
	Repetitions int     `json:"repetitions"`
	// Disturbed says that a virtual machine's host had slowed the cores or moved them apart. The sample still counts.
	Disturbed bool `json:"disturbed,omitempty"`
}

// A Calibration is what the probes beside one sample measured, and what follows from them. Only one in three has the
// Machine. A cell's prediction under each name is the lower median over its calibrations.
type Calibration struct {
	Cell      int            `json:"cell"`
	Launch    int            `json:"launch"`
	Machine   models.Machine `json:"machine,omitzero"`
	Predicted Predicted      `json:"predicted"`
	// BSP has the values with which predict reproduces Predicted.BSP.
	BSP *models.BSPValues `json:"bsp,omitempty"`
	// Drift compares the probes with the saved machine, if the cell has a forecast.
	Drift *Drift `json:"drift,omitempty"`
}

// Predicted is a cell's predicted seconds. Nil means that the prediction does not apply.
type Predicted struct {
	Classic *float64 `json:"classic"`
	BSP     *float64 `json:"bsp"`
	Link    *float64 `json:"link"`
	Replay  *float64 `json:"replay"`
	// Forecast was made beforehand, from a saved machine. The others come from probes between the samples.
	Forecast *float64 `json:"forecast"`
}

// A Failure is why a cell has no more samples.
type Failure struct {
	Cell   int    `json:"cell"`
	Launch int    `json:"launch"`
	Error  string `json:"error"`
}
