#include "textflag.h"

// func Pause()
TEXT ·Pause(SB), NOSPLIT, $0-0
	YIELD
	RET

// func Own(line unsafe.Pointer)
TEXT ·Own(SB), NOSPLIT, $0-8
	MOVD line+0(FP), R0
	PRFM (R0), PSTL1KEEP
	RET
