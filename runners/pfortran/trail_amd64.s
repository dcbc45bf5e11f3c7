#include "textflag.h"

// func returnAddresses() (first, second, third uintptr)
TEXT ·returnAddresses(SB), NOSPLIT|NOFRAME, $0-24
	MOVQ 8(BP), AX
	MOVQ AX, first+0(FP)
	MOVQ (BP), BX
	MOVQ 8(BX), AX
	MOVQ AX, second+8(FP)
	MOVQ (BX), BX
	MOVQ 8(BX), AX
	MOVQ AX, third+16(FP)
	RET
