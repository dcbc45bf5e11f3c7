#include "textflag.h"

// func returnAddresses() (first, second, third uintptr)
TEXT ·returnAddresses(SB), NOSPLIT|NOFRAME, $0-24
	MOVD 8(R29), R0
	MOVD R0, first+0(FP)
	MOVD (R29), R1
	MOVD 8(R1), R0
	MOVD R0, second+8(FP)
	MOVD (R1), R1
	MOVD 8(R1), R0
	MOVD R0, third+16(FP)
	RET
