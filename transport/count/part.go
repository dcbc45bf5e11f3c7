package count

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/gongbench/gong/models"
)

// A Part is one rank's counts. Its fields are exported only so that it can travel as JSON.
type Part struct {
	Hops      int64 `json:"hops,omitempty"`
	Creations int64 `json:"creations,omitempty"`
	Barriers  int   `json:"barriers,omitempty"`
	Chain     int   `json:"chain,omitempty"`
	// Sizes is indexed by the number of bits in a message's words.
	Sizes []sizeClass `json:"sizes,omitempty"`
	// Supersteps is in order. A sparse part leaves out those in which the rank neither worked nor communicated.
	Supersteps []superstep `json:"supersteps,omitempty"`
	// Names has a sparse part's names, in the place of each superstep's own.
	Names []nameRun `json:"names,omitempty"`
}

type sizeClass struct {
	Messages int64 `json:"messages,omitempty"`
	Words    int64 `json:"words,omitempty"`
}

type superstep struct {
	Number   int           `json:"number,omitempty"`
	Name     string        `json:"name,omitempty"`
	Work     []models.Work `json:"work,omitempty"`
	Sent     flow          `json:"sent,omitzero"`
	Received flow          `json:"received,omitzero"`
}

// A nameRun gives one name to the supersteps from First to Last.
type nameRun struct {
	Name  string `json:"name"`
	First int32  `json:"first"`
	Last  int32  `json:"last"`
}

type flow struct {
	Words    float64 `json:"words"`
	Requests float64 `json:"requests"`
}

func (f *flow) add(more flow) { f.Words, f.Requests = f.Words+more.Words, f.Requests+more.Requests }

// element returns the list's element i, lengthening the list if need be.
func element[T any](list *[]T, i int) *T {
	if i >= len(*list) {
		*list = append(*list, make([]T, i+1-len(*list))...)
	}
	return &(*list)[i]
}

// superstep finds or adds a superstep, which is nearly always the last or next to it.
func (p *Part) superstep(number int) *superstep {
	at := len(p.Supersteps)
	for at > 0 && p.Supersteps[at-1].Number > number {
		at--
	}
	if at > 0 && p.Supersteps[at-1].Number == number {
		return &p.Supersteps[at-1]
	}
	p.Supersteps = slices.Insert(p.Supersteps, at, superstep{Number: number})
	return &p.Supersteps[at]
}

func (p *Part) name(number int, name string) {
	if last := len(p.Names) - 1; last >= 0 && p.Names[last].Name == name && int(p.Names[last].Last) >= number-1 {
		p.Names[last].Last = int32(number)
	} else {
		p.Names = append(p.Names, nameRun{name, int32(number), int32(number)})
	}
}

// dense returns the part with an entry for every superstep.
func (p Part) dense() Part {
	var all []superstep
	for _, step := range p.Supersteps {
		*element(&all, step.Number) = step
	}
	for _, run := range p.Names {
		for number := int(run.First); number <= int(run.Last); number++ {
			element(&all, number).Name = run.Name
		}
	}
	p.Supersteps, p.Names = all, nil
	return p
}

func (p *Part) message(words, hops int) {
	class := element(&p.Sizes, bits.Len(uint(words)))
	class.Messages++
	class.Words += int64(words)
	p.Hops += int64(hops)
}

func (p *Part) addMessages(more Part) {
	p.Hops, p.Creations = p.Hops+more.Hops, p.Creations+more.Creations
	for i, counted := range more.Sizes {
		class := element(&p.Sizes, i)
		class.Messages += counted.Messages
		class.Words += counted.Words
	}
}

// add adds later counts of the same rank, which start at the given superstep.
func (p *Part) add(more Part, first int) {
	p.addMessages(more)
	if first == 0 && len(p.Supersteps)+len(p.Names) == 0 {
		p.Supersteps, p.Names = more.Supersteps, more.Names
		return
	}
	for _, run := range more.Names {
		p.Names = append(p.Names, nameRun{run.Name, run.First + int32(first), run.Last + int32(first)})
	}
	for _, counted := range more.Supersteps {
		step := p.superstep(first + counted.Number)
		step.Sent.add(counted.Sent)
		step.Received.add(counted.Received)
		step.Work = addWork(step.Work, counted.Work...)
	}
}

func workingSetClass(work models.Work) int { return math.Ilogb(max(1, work.Bytes)) }

// addWork keeps one entry for each step and working-set class.
func addWork(list []models.Work, more ...models.Work) []models.Work {
	for _, work := range more {
		class := workingSetClass(work)
		i := slices.IndexFunc(list, func(w models.Work) bool { return w.Step == work.Step && workingSetClass(w) == class })
		if i < 0 {
			list = append(list, work)
			continue
		}
		entry := &list[i]
		entry.Operations += work.Operations
		entry.Bytes += (work.Bytes - entry.Bytes) * work.Operations / entry.Operations
	}
	return list
}

// Merge joins the parts of all ranks, in rank order.
func Merge(parts []Part) models.Counts {
	var (
		counts models.Counts
		all    Part
	)
	for _, part := range parts {
		all.addMessages(part)
		all.Barriers = max(all.Barriers, part.Barriers)
		var surplus float64
		terms := (*[]models.Superstep)(&counts.Supersteps)
		// The lowest rank's last name for a superstep counts.
		for _, run := range slices.Backward(part.Names) {
			for number := int(run.First); number <= int(run.Last); number++ {
				term := element(terms, number)
				term.Name = cmp.Or(term.Name, run.Name)
			}
		}
		for i, step := range part.Supersteps {
			surplus += step.Sent.Words - step.Received.Words
			counts.Work = addWork(counts.Work, step.Work...)
			keepBusiest(element(terms, max(i, step.Number)), step)
		}
		counts.Chain, counts.OneWay = max(counts.Chain, part.Chain), counts.OneWay+int64(max(0, surplus))
	}
	counts.Hops, counts.Creations = all.Hops, all.Creations
	counts.Supersteps = closeSupersteps(counts.Supersteps, all.Barriers)
	for _, class := range all.Sizes {
		if class.Messages > 0 {
			counts.Messages += class.Messages
			counts.Words += class.Words
			messages := float64(class.Messages)
			counts.Sizes = append(counts.Sizes, models.Point{X: float64(class.Words) / messages, Y: messages})
		}
	}
	slices.SortFunc(counts.Work, func(a, b models.Work) int {
		return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(a.Bytes, b.Bytes))
	})
	return counts
}

// keepBusiest raises a superstep's w and h to one rank's, where those are larger.
func keepBusiest(term *models.Superstep, step superstep) {
	term.Name = cmp.Or(term.Name, step.Name)
	w := models.Superstep{Work: step.Work}.W()
	if cmp.Or(cmp.Compare(w, term.W()), cmp.Compare(operations(step.Work), operations(term.Work))) > 0 {
		term.Work = step.Work
	}
	for _, f := range []flow{step.Sent, step.Received} {
		if cmp.Or(cmp.Compare(f.Words, term.H), cmp.Compare(f.Requests, term.Requests)) > 0 {
			term.H, term.Requests = f.Words, f.Requests
		}
	}
}

// operations includes overhead, which decides between ranks with equal w.
func operations(list []models.Work) (sum float64) {
	for _, work := range list {
		sum += work.Operations
	}
	return sum
}

// closeSupersteps leaves an entry for each barrier, and one more if anything happened after the last.
func closeSupersteps(terms []models.Superstep, barriers int) models.BSPCost {
	last := element(&terms, barriers)
	for i := range barriers {
		terms[i].Syncs = 1
	}
	if last.H == 0 && len(last.Work) == 0 {
		return terms[:barriers]
	}
	return terms[:barriers+1]
}
