// The NEON loops. The type loops in dense.go says what each computes.

#include "textflag.h"

#define ZERO4(a, b, c, d) \
	VEOR a.B16, a.B16, a.B16; \
	VEOR b.B16, b.B16, b.B16; \
	VEOR c.B16, c.B16, c.B16; \
	VEOR d.B16, d.B16, d.B16

// SUBTRACT takes factor times the eight numbers in V24 to V27 from those in a, b, c and d.
#define SUBTRACT(factor, a, b, c, d) \
	VFMLS V24.D2, factor.D2, a.D2; \
	VFMLS V25.D2, factor.D2, b.D2; \
	VFMLS V26.D2, factor.D2, c.D2; \
	VFMLS V27.D2, factor.D2, d.D2

// func dotNEON(x, y []float64) float64
TEXT ·dotNEON(SB), NOSPLIT, $0-56
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R2
	MOVD y_base+24(FP), R1
	ZERO4(V0, V1, V2, V3)
	ZERO4(V4, V5, V6, V7)

sixteen:
	CMP    $16, R2
	BLT    fold
	VLD1.P 64(R0), [V16.D2, V17.D2, V18.D2, V19.D2]
	VLD1.P 64(R1), [V24.D2, V25.D2, V26.D2, V27.D2]
	VLD1.P 64(R0), [V20.D2, V21.D2, V22.D2, V23.D2]
	VLD1.P 64(R1), [V28.D2, V29.D2, V30.D2, V31.D2]
	VFMLA  V16.D2, V24.D2, V0.D2
	VFMLA  V17.D2, V25.D2, V1.D2
	VFMLA  V18.D2, V26.D2, V2.D2
	VFMLA  V19.D2, V27.D2, V3.D2
	VFMLA  V20.D2, V28.D2, V4.D2
	VFMLA  V21.D2, V29.D2, V5.D2
	VFMLA  V22.D2, V30.D2, V6.D2
	VFMLA  V23.D2, V31.D2, V7.D2
	SUB    $16, R2
	B      sixteen

fold:
	// The assembler has no vector addition of reals: multiply by one and add.
	FMOVD $1.0, F16
	VDUP  V16.D[0], V16.D2
	VFMLA V16.D2, V4.D2, V0.D2
	VFMLA V16.D2, V5.D2, V1.D2
	VFMLA V16.D2, V6.D2, V2.D2
	VFMLA V16.D2, V7.D2, V3.D2
	VFMLA V16.D2, V2.D2, V0.D2
	VFMLA V16.D2, V3.D2, V1.D2
	VFMLA V16.D2, V1.D2, V0.D2
	VDUP  V0.D[1], V1.D2
	FADDD F1, F0

one:
	CBZ     R2, done
	FMOVD.P 8(R0), F1
	FMOVD.P 8(R1), F2
	FMADDD  F1, F0, F2, F0
	SUB     $1, R2
	B       one

done:
	FMOVD F0, ret+48(FP)
	RET

// func axpyNEON(y, x []float64, a float64)
TEXT ·axpyNEON(SB), NOSPLIT, $0-56
	MOVD  y_base+0(FP), R0
	MOVD  y_len+8(FP), R2
	MOVD  x_base+24(FP), R1
	FMOVD a+48(FP), F28
	FNEGD F28, F28
	VDUP  V28.D[0], V28.D2

eight:
	CMP    $8, R2
	BLT    one
	VLD1   (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1.P 64(R1), [V24.D2, V25.D2, V26.D2, V27.D2]
	SUBTRACT(V28, V0, V1, V2, V3)
	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R0)
	SUB    $8, R2
	B      eight

one:
	CBZ     R2, done
	FMOVD   (R0), F0
	FMOVD.P 8(R1), F1
	FMSUBD  F1, F0, F28, F0
	FMOVD.P F0, 8(R0)
	SUB     $1, R2
	B       one

done:
	RET

// func combineNEON(y, c, x []float64, k, inc, stride int)
TEXT ·combineNEON(SB), NOSPLIT, $0-96
	MOVD y_base+0(FP), R0
	MOVD y_len+8(FP), R2
	MOVD x_base+48(FP), R1
	MOVD inc+80(FP), R3
	MOVD stride+88(FP), R4
	LSL  $3, R3
	LSL  $3, R4

next:
	CBZ  R2, done
	MOVD c_base+24(FP), R5
	MOVD R1, R6
	MOVD k+72(FP), R7
	CMP  $16, R2
	BLT  one
	ADD  $64, R0, R8
	ADD  $64, R1, R9
	VLD1 (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1 (R8), [V4.D2, V5.D2, V6.D2, V7.D2]

sixteenTerms:
	VLD1R  (R5), [V28.D2]
	VLD1   (R6), [V24.D2, V25.D2, V26.D2, V27.D2]
	SUBTRACT(V28, V0, V1, V2, V3)
	VLD1   (R9), [V24.D2, V25.D2, V26.D2, V27.D2]
	SUBTRACT(V28, V4, V5, V6, V7)
	ADD    R3, R5
	ADD    R4, R6
	ADD    R4, R9
	SUB    $1, R7
	CBNZ   R7, sixteenTerms
	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R0)
	VST1.P [V4.D2, V5.D2, V6.D2, V7.D2], 64(R0)
	ADD    $128, R1
	SUB    $16, R2
	B      next

one:
	FMOVD (R0), F0

oneTerms:
	FMOVD   (R5), F1
	FMOVD   (R6), F2
	FMSUBD  F1, F0, F2, F0
	ADD     R3, R5
	ADD     R4, R6
	SUB     $1, R7
	CBNZ    R7, oneTerms
	FMOVD.P F0, 8(R0)
	ADD     $8, R1
	SUB     $1, R2
	B       next

done:
	RET

// LOADROW and STOREROW move one row of the tile at R6, and step R6 to the next.
#define LOADROW(a, b, c, d) \
	VLD1 (R6), [a.D2, b.D2, c.D2, d.D2]; \
	PRFM 64(R6), PLDL1KEEP;              \
	ADD  R4, R6

#define STOREROW(a, b, c, d) \
	VST1 [a.D2, b.D2, c.D2, d.D2], (R6); \
	ADD  R4, R6

// func tilesNEON(c, a, b []float64, k, count, stride int)
TEXT ·tilesNEON(SB), NOSPLIT, $0-96
	MOVD c_base+0(FP), R0
	MOVD b_base+48(FP), R2
	MOVD count+80(FP), R3
	MOVD stride+88(FP), R4
	LSL  $3, R4

tile:
	MOVD a_base+24(FP), R1
	MOVD k+72(FP), R5
	MOVD R0, R6
	LOADROW(V0, V1, V2, V3)
	LOADROW(V4, V5, V6, V7)
	LOADROW(V8, V9, V10, V11)
	LOADROW(V12, V13, V14, V15)
	LOADROW(V16, V17, V18, V19)
	LOADROW(V20, V21, V22, V23)

term:
	VLD1.P  64(R2), [V24.D2, V25.D2, V26.D2, V27.D2]
	VLD2R.P 16(R1), [V28.D2, V29.D2]
	VLD2R.P 16(R1), [V30.D2, V31.D2]
	SUBTRACT(V28, V0, V1, V2, V3)
	SUBTRACT(V29, V4, V5, V6, V7)
	VLD2R.P 16(R1), [V28.D2, V29.D2]
	SUBTRACT(V30, V8, V9, V10, V11)
	SUBTRACT(V31, V12, V13, V14, V15)
	SUBTRACT(V28, V16, V17, V18, V19)
	SUBTRACT(V29, V20, V21, V22, V23)
	SUB     $1, R5
	CBNZ    R5, term

	MOVD R0, R6
	STOREROW(V0, V1, V2, V3)
	STOREROW(V4, V5, V6, V7)
	STOREROW(V8, V9, V10, V11)
	STOREROW(V12, V13, V14, V15)
	STOREROW(V16, V17, V18, V19)
	STOREROW(V20, V21, V22, V23)
	ADD  $64, R0
	SUB  $1, R3
	CBNZ R3, tile
	RET
