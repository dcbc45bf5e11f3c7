package report

import "slices"

// A term is a word of the pages, with its meaning.
type term struct{ Name, Meaning string }

var modelTerms = []term{
	{"p", "The number of ranks: the processors that run the program."},
	{"n", "The size of the problem."},
	{"h", "The most words that any rank sends or receives in one superstep, which is then called an h-relation. " +
		"H is its sum over all supersteps. A word is 8 bytes."},
	{"W", "The work of the busiest rank in each superstep, summed over the supersteps, in flops."},
	{"S", "The number of supersteps: stretches of work and communication that end with a sync of all ranks."},
	{"r", "The rate at which one rank computes."},
	{"g", "The cost of each word of an h-relation."},
	{"l", "The cost of a sync."},
	{"speed-up", "The time of the plain sequential program, divided by this time."},
	{"efficiency", "The speed-up divided by p."},
}

var runTerms = slices.Concat([]term{
	{"cell", "One experiment: a kernel, its variant, a runner, a transport, p, n and any other setting."},
	{"kernel", "A problem with a known answer."},
	{"variant", "One algorithm for a kernel."},
	{"runner", "A programming model and its runtime: BSP, Multi-Pascal, PFortran or the NG-machine."},
	{"transport", "What carries the messages between ranks. On sim, time is simulated rather than measured."},
	{"oversubscribed",
		"A cell with more ranks than cores, marked †. Its ranks take turns, so it measures time-sharing."},
	{"measured", "The median of a cell's samples. Its low and high are the ends of the median's 95% interval."},
	{"forecast",
		"A prediction from a saved machine, made before anything was measured. Its low and high are the ends " +
			"of a band that should hold nine measured times in ten."},
	{"replay",
		"The program itself, run in virtual time on a machine that was probed between the very samples that it " +
			"predicts. No user can have such fresh probes, so its error is the floor under a forecast's."},
	{"classic",
		"The textbook BSP cost, W + H·g + S·l, with the r, g and l that bspbench measures. It prices each word " +
			"as a request of its own, so it is far too high for programs that send blocks."},
	{"bsp", "The runner of bulk-synchronous programs. As a prediction, the BSP cost with r and g probed for this " +
		"kernel, between the samples."},
	{"link", "The link-delay formula, which prices each message by its size and its hops, probed between the samples."},
	{"error", "Predicted/measured − 1. It is positive where the prediction is too slow."},
	{"repeatability",
		"The error of taking one launch's time as the prediction of the next. A launch starts fresh ranks."},
	{"drift", "How much the machine's speed has changed since it was probed."},
	{"utilisation", "The share of the ranks' time that they spend computing. It is known on sim."},
}, modelTerms)

var gridTerms = slices.Concat([]term{
	{"cost", "The price in the model's own unit: flops under bsp, and otherwise the unit of the machine's times."},
	{"band", "The range in which the time is expected to fall, given the spread of the machine's measurements."},
	{"crossover", "The size at which another variant or formula becomes the faster."},
}, modelTerms)

// meaningOf explains a column's heading, or is empty.
func meaningOf(heading string) string {
	if i := slices.IndexFunc(runTerms, func(t term) bool { return t.Name == heading }); i >= 0 {
		return runTerms[i].Meaning
	}
	return ""
}
