#include "textflag.h"

// A kernel's arguments are in CX, DI, SI, DX and BX, and AX counts the bytes that are done.
#define START \
	MOVQ bytes+0(FP), CX   \
	MOVQ into+8(FP), DI    \
	MOVQ first+16(FP), SI  \
	MOVQ second+24(FP), DX \
	MOVQ third+32(FP), BX  \
	XORQ AX, AX            \
loop:                      \
	VMOVUPD (SI)(AX*1), Y0

#define STORE \
	VMOVUPD Y0, (DI)(AX*1) \
	ADDQ    $32, AX        \
	CMPQ    AX, CX         \
	JLT     loop           \
	VZEROUPPER             \
	RET

#define BINARY(op) START; op (DX)(AX*1), Y0, Y0; STORE

#define TRIAD(outer, inner) START; VMOVUPD (DX)(AX*1), Y1; inner (BX)(AX*1), Y1, Y1; outer Y1, Y0, Y0; STORE

#define ROOT(op) START; op Y0, Y0; STORE

// The mask is all ones, shifted to leave the signs out.
#define ABS(shift) VPCMPEQD Y1, Y1, Y1; shift $1, Y1, Y1; START; VANDPD Y1, Y0, Y0; STORE

// These comparisons hold if a value is not below, or not above, the result, and so also for a NaN.
#define NOT_BELOW 5
#define NOT_ABOVE 10

#define SKIP(broadcast, compare, predicate) \
	MOVQ      bytes+0(FP), CX                \
	MOVQ      from+8(FP), SI                 \
	MOVQ      result+16(FP), DI              \
	broadcast (DI), Y1                       \
	XORQ      AX, AX                         \
loop:                                        \
	CMPQ      AX, CX                         \
	JGE       done                           \
	VMOVUPD   (SI)(AX*1), Y0                 \
	compare   $predicate, Y1, Y0, Y0         \
	VPTEST    Y0, Y0                         \
	JNE       done                           \
	ADDQ      $32, AX                        \
	JMP       loop                           \
done:                                        \
	MOVQ      AX, ret+24(FP)                 \
	VZEROUPPER                               \
	RET

TEXT ·add32(SB), NOSPLIT, $0-40
	BINARY(VADDPS)

TEXT ·add64(SB), NOSPLIT, $0-40
	BINARY(VADDPD)

TEXT ·subtract32(SB), NOSPLIT, $0-40
	BINARY(VSUBPS)

TEXT ·subtract64(SB), NOSPLIT, $0-40
	BINARY(VSUBPD)

TEXT ·multiply32(SB), NOSPLIT, $0-40
	BINARY(VMULPS)

TEXT ·multiply64(SB), NOSPLIT, $0-40
	BINARY(VMULPD)

TEXT ·divide32(SB), NOSPLIT, $0-40
	BINARY(VDIVPS)

TEXT ·divide64(SB), NOSPLIT, $0-40
	BINARY(VDIVPD)

TEXT ·root32(SB), NOSPLIT, $0-40
	ROOT(VSQRTPS)

TEXT ·root64(SB), NOSPLIT, $0-40
	ROOT(VSQRTPD)

TEXT ·abs32(SB), NOSPLIT, $0-40
	ABS(VPSRLD)

TEXT ·abs64(SB), NOSPLIT, $0-40
	ABS(VPSRLQ)

TEXT ·addProducts32(SB), NOSPLIT, $0-40
	TRIAD(VADDPS, VMULPS)

TEXT ·addProducts64(SB), NOSPLIT, $0-40
	TRIAD(VADDPD, VMULPD)

TEXT ·subtractProducts32(SB), NOSPLIT, $0-40
	TRIAD(VSUBPS, VMULPS)

TEXT ·subtractProducts64(SB), NOSPLIT, $0-40
	TRIAD(VSUBPD, VMULPD)

TEXT ·addSums32(SB), NOSPLIT, $0-40
	TRIAD(VADDPS, VADDPS)

TEXT ·addSums64(SB), NOSPLIT, $0-40
	TRIAD(VADDPD, VADDPD)

TEXT ·skipBelow32(SB), NOSPLIT, $0-32
	SKIP(VBROADCASTSS, VCMPPS, NOT_BELOW)

TEXT ·skipBelow64(SB), NOSPLIT, $0-32
	SKIP(VBROADCASTSD, VCMPPD, NOT_BELOW)

TEXT ·skipAbove32(SB), NOSPLIT, $0-32
	SKIP(VBROADCASTSS, VCMPPS, NOT_ABOVE)

TEXT ·skipAbove64(SB), NOSPLIT, $0-32
	SKIP(VBROADCASTSD, VCMPPD, NOT_ABOVE)
