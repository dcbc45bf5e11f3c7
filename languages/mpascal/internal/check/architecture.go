package check

import (
	"math"
	"slices"
	"strings"

	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

const (
	// DefaultProcessors is the size of the shared machine of a program without an ARCHITECTURE.
	DefaultProcessors = 512
	// MaxProcessors is the largest machine.
	MaxProcessors = 16384
)

// architecture comes after the declarations, so that the size may be one of the program's constants.
func (c *checker) architecture(name *syntax.Name, size syntax.Expr) {
	if c.Topology, c.Processors = models.Shared, DefaultProcessors; name == nil {
		return
	}
	const choices = "SHARED, LINE, RING, FULLCONNECT, MESH2, TORUS, MESH3 or HYPERCUBE"
	switch c.Topology = models.Topology(name.Key()); {
	case c.Topology == "bus" || c.Topology == "star":
		c.fail(name, "Gong has no %s topology: choose %s", strings.ToUpper(name.Text), choices)
	case !slices.Contains(models.Topologies(), c.Topology):
		c.fail(name, "unknown topology %s: choose %s", excerpt.Of(name.Text), choices)
	}
	n := c.constant(size)
	if !c.fits(size, n.Type, integerType, "the size of an ARCHITECTURE") {
		return
	}
	processors := float64(n.Int)
	switch c.Topology {
	case models.Mesh2, models.Torus:
		processors *= processors
	case models.Mesh3:
		processors *= processors * processors
	case models.Hypercube:
		processors = math.Exp2(processors)
	}
	switch {
	case n.Int < 1:
		c.fail(size, "the size of an ARCHITECTURE must be at least 1, not %d", n.Int)
	case processors > MaxProcessors:
		c.fail(size, "%s(%d) is past the limit of %d processors", strings.ToUpper(name.Text), n.Int, MaxProcessors)
	default:
		c.Processors = int(processors)
	}
}
