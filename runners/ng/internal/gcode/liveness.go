package gcode

import "math/big"

// clearDeadSlots turns each last Push of a slot into a Move. Otherwise a call that waits for element n of a stream
// would keep the n elements before it. The function's code starts at entry, and only jumps forwards.
func clearDeadSlots(code []Instruction, entry int32) {
	// live[i] has a bit for each slot that instruction i or a later one may name.
	live := make([]big.Int, len(code)+1)
	for i := len(code) - 1; i >= 0; i-- {
		in, here := &code[i], &live[i]
		switch in.Opcode {
		case Return, TailCall:
		case Jump:
			here.Set(&live[in.A-entry])
		case Cond:
			here.Or(&live[i+1], &live[in.A-entry]).Or(here, &live[in.B-entry])
		case Push, Update:
			if in.Opcode == Push && live[i+1].Bit(int(in.A)) == 0 {
				in.Opcode = Move
			}
			here.SetBit(&live[i+1], int(in.A), 1)
		default:
			here.Set(&live[i+1])
		}
	}
}
