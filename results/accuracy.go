package results

// An Accuracy is how well one prediction did on one class of cells.
type Accuracy struct {
	Oversubscribed bool `json:"oversubscribed"`
	// Runners is "all", "bsp" or "others".
	Runners    string `json:"runners"`
	Prediction string `json:"prediction"`
	// Cells counts the class's measured cells, and Predicted those of them that have this prediction.
	Cells     int `json:"cells"`
	Predicted int `json:"predicted"`
	// Error is of predicted/measured − 1. Noise is of the difference between the halves of each cell's samples.
	Error Spread `json:"error"`
	Noise Spread `json:"noise"`
}

// Judged reports whether the result counts towards accuracy: it was measured in real time, on more than one rank.
func (r Result) Judged() bool { return r.P > 1 && r.Median != nil && !r.Simulated() }

// Accuracy returns a row for each prediction that any cell has: first for p ≤ cores, then for more ranks than cores.
func (s Summary) Accuracy() []Accuracy {
	rows := []Accuracy{}
	for _, oversubscribed := range []bool{false, true} {
		for _, row := range []Accuracy{
			{Prediction: "replay", Runners: "all"},
			{Prediction: "bsp", Runners: "bsp"},
			{Prediction: "link", Runners: "others"},
			{Prediction: "classic", Runners: "bsp"},
		} {
			row.Oversubscribed = oversubscribed
			if row.measure(s.Cells); row.Predicted > 0 {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func (a *Accuracy) measure(cells []Result) {
	var errors, noises []*float64
	for _, r := range cells {
		if r.Judged() && r.Oversubscribed == a.Oversubscribed && (a.Runners == "all" || (a.Runners == "bsp") == (r.Runner == "bsp")) {
			errors, noises = append(errors, r.Errors.Named(a.Prediction)), append(noises, r.noise())
		}
	}
	a.Cells = len(errors)
	a.Error, a.Predicted = spreadOf(errors)
	a.Noise, _ = spreadOf(noises)
}
