package models

// BasicDelay is Multi-Pascal's default link delay D, in abstract units.
const BasicDelay = 10

// Presets returns the published machines. Each has a Name and a Source.
func Presets() []Machine {
	const t3eRate = 47e6
	return []Machine{
		{
			Name:   "cray-t3e",
			Source: "Bisseling, 1998",
			P:      128,
			Rate:   t3eRate,
			BSP:    &BSP{G: 123 / t3eRate, L: 7861 / t3eRate},
		},
		{
			Name:     "multi-pascal",
			Source:   "the original simulator's defaults",
			Abstract: true,
			Link: &Link{
				Transmit: BasicDelay / 2, Process: BasicDelay / 2,
				Send: Constant(3), Receive: Constant(3), Creation: 5, Termination: 5,
			},
		},
	}
}
