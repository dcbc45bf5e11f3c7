// The NEON loops that treat each element alike, and the transposition. The type loops in dense.go says what each does.

#include "textflag.h"

// The assembler lacks these three, on pairs of reals in the registers that have these numbers.
#define VFMUL2(m, n, d) WORD $(0x6E60DC00 | m<<16 | n<<5 | d)
#define VFMAXNM2(m, n, d) WORD $(0x4E60C400 | m<<16 | n<<5 | d)
#define VFABS2(n, d) WORD $(0x4EE0F800 | n<<5 | d)

// func addIntsNEON(dst, src []int64)
TEXT ·addIntsNEON(SB), NOSPLIT, $0-48
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R2
	MOVD src_base+24(FP), R1

eight:
	CMP    $8, R2
	BLT    one
	VLD1   (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1.P 64(R1), [V4.D2, V5.D2, V6.D2, V7.D2]
	VADD   V4.D2, V0.D2, V0.D2
	VADD   V5.D2, V1.D2, V1.D2
	VADD   V6.D2, V2.D2, V2.D2
	VADD   V7.D2, V3.D2, V3.D2
	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R0)
	SUB    $8, R2
	B      eight

one:
	CBZ    R2, done
	MOVD   (R0), R3
	MOVD.P 8(R1), R4
	ADD    R4, R3
	MOVD.P R3, 8(R0)
	SUB    $1, R2
	B      one

done:
	RET

// func scaleNEON(x []float64, a float64)
TEXT ·scaleNEON(SB), NOSPLIT, $0-32
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R2
	FMOVD a+24(FP), F4
	VDUP  V4.D[0], V4.D2

eight:
	CMP    $8, R2
	BLT    one
	VLD1   (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	VFMUL2(4, 0, 0)
	VFMUL2(4, 1, 1)
	VFMUL2(4, 2, 2)
	VFMUL2(4, 3, 3)
	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R0)
	SUB    $8, R2
	B      eight

one:
	CBZ     R2, done
	FMOVD   (R0), F0
	FMULD   F4, F0
	FMOVD.P F0, 8(R0)
	SUB     $1, R2
	B       one

done:
	RET

// func swapNEON(x, y []float64)
TEXT ·swapNEON(SB), NOSPLIT, $0-48
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R2
	MOVD y_base+24(FP), R1

eight:
	CMP    $8, R2
	BLT    one
	VLD1   (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1   (R1), [V4.D2, V5.D2, V6.D2, V7.D2]
	VST1.P [V4.D2, V5.D2, V6.D2, V7.D2], 64(R0)
	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R1)
	SUB    $8, R2
	B      eight

one:
	CBZ    R2, done
	MOVD   (R0), R3
	MOVD   (R1), R4
	MOVD.P R4, 8(R0)
	MOVD.P R3, 8(R1)
	SUB    $1, R2
	B      one

done:
	RET

// func maxAbsNEON(x []float64) float64
TEXT ·maxAbsNEON(SB), NOSPLIT, $0-32
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R2
	VEOR V4.B16, V4.B16, V4.B16
	VEOR V5.B16, V5.B16, V5.B16

eight:
	CMP    $8, R2
	BLT    fold
	VLD1.P 64(R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	VFABS2(0, 0)
	VFABS2(1, 1)
	VFABS2(2, 2)
	VFABS2(3, 3)
	VFMAXNM2(1, 0, 0)
	VFMAXNM2(3, 2, 2)
	VFMAXNM2(0, 4, 4)
	VFMAXNM2(2, 5, 5)
	SUB    $8, R2
	B      eight

fold:
	VFMAXNM2(5, 4, 4)
	VDUP    V4.D[1], V5.D2
	FMAXNMD F5, F4

one:
	CBZ     R2, done
	FMOVD.P 8(R0), F0
	FABSD   F0, F0
	FMAXNMD F0, F4
	SUB     $1, R2
	B       one

done:
	FMOVD F4, ret+24(FP)
	RET

// func transpose4NEON(dst, src []float64, cols, dstStride, srcStride int)
TEXT ·transpose4NEON(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD src_base+24(FP), R1
	MOVD cols+48(FP), R5
	MOVD dstStride+56(FP), R6
	MOVD srcStride+64(FP), R7
	ADD  R7<<3, R1, R2
	ADD  R7<<3, R2, R3
	ADD  R7<<3, R3, R4

two:
	VLD1.P 16(R1), [V0.D2]
	VLD1.P 16(R2), [V1.D2]
	VLD1.P 16(R3), [V2.D2]
	VLD1.P 16(R4), [V3.D2]
	VZIP1  V1.D2, V0.D2, V4.D2
	VZIP1  V3.D2, V2.D2, V5.D2
	VZIP2  V1.D2, V0.D2, V6.D2
	VZIP2  V3.D2, V2.D2, V7.D2
	VST1   [V4.D2, V5.D2], (R0)
	ADD    R6<<3, R0
	VST1   [V6.D2, V7.D2], (R0)
	ADD    R6<<3, R0
	SUBS   $2, R5
	BGT    two
	RET
