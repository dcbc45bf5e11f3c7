// Package timeshare is the term of a link formula for ranks that outnumber the cores.
package timeshare

import "github.com/gongbench/gong/models"

// A Load is what all ranks together ask of the cores during a stretch of a program.
type Load struct {
	// Compute and Overhead are the time spent computing, and sending and receiving.
	Compute, Overhead float64
	// Wakings counts the times that a rank is taken up after a wait, and OnPath those on the critical path.
	Wakings, OnPath float64
}

// Add adds so many times another load.
func (l *Load) Add(other Load, times float64) {
	l.Compute += times * other.Compute
	l.Overhead += times * other.Overhead
	l.Wakings += times * other.Wakings
	l.OnPath += times * other.OnPath
}

// Applies reports whether p ranks must take turns on the machine's cores.
func Applies(machine *models.Machine, p int) bool { return machine.Sharing(p) > 1 }

// Wait returns what sharing adds to a stretch whose critical path is given: it cannot end before the cores have got
// through the load. The wait is split between computation and overhead as the load is.
func Wait(machine *models.Machine, path models.LinkTerm, load Load) models.LinkTerm {
	busy := load.Compute + load.Overhead + load.Wakings*machine.Switch
	wait := max(load.OnPath*machine.Switch, machine.Elapsed(busy)-path.Total())
	term := models.LinkTerm{Name: "ranks wait their turn on a core"}
	if busy > 0 {
		term.Compute = wait * (load.Compute / busy)
		term.Overhead = wait - term.Compute
	}
	return term
}
