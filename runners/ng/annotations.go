package ng

// An Annotation is what the compiler found out about one annotated argument or family.
type Annotation struct {
	// Name says which it is, as in "argument 1 of Sieve".
	Name   string `json:"name"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Safe says that the stream is read without gaps, so that a process for it cannot change the result.
	Safe bool `json:"safe"`
	// Consumers counts the places in the program that may read the stream.
	Consumers int `json:"consumers"`
	// Spawned says that it is evaluated by processes of its own.
	Spawned bool `json:"spawned"`
}

// Annotations returns the program's annotations in the order of the source.
func (p *Program) Annotations() []Annotation {
	annotations := make([]Annotation, len(p.code.Processes))
	for i, process := range p.code.Processes {
		annotations[i] = Annotation{process.Name, process.Pos.Line, process.Pos.Column, !process.Gapped,
			process.Consumers, !process.Inline}
	}
	return annotations
}

// Warnings returns a message, with its place and its source line, for each of the first annotations that are not safe.
func (p *Program) Warnings() []string {
	const most = 20
	var warnings []string
	for _, process := range p.code.Processes {
		outcome := "it is evaluated in the caller (--force-parallel overrides this)"
		if !process.Inline {
			outcome = "it gets one all the same"
		}
		if process.Gapped && len(warnings) == most {
			return append(warnings, p.source.Name+": more annotations may be read with gaps: "+
				"gong kapl check lists them all")
		}
		if process.Gapped {
			const format = "%s may be read with gaps, so a process that computes every element could change the " +
				"result; %s"
			warnings = append(warnings, p.source.Errorf(process.Pos, format, process.Name, outcome).Error())
		}
	}
	return warnings
}
