// Arithmetic on LANES lines at once. A GPU's work-item follows one line. A CPU's follows several
// in the lanes of a vector, because no driver vectorises the tracing loop by itself.
//
// Code on these types does not branch on a line's values. It combines masks with & | ! and
// chooses with ?:, which mean the same for scalars and vectors.

// Only the fma calls below may fuse, so that a line's bits do not depend on where it is computed.
#pragma OPENCL FP_CONTRACT OFF

#if !HAS_FMA
#undef fma
#define fma(a, b, c) mad(a, b, c)
#endif

#define INLINE static inline __attribute__((always_inline))
#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)

// A CPU's lines lie in memory, so a call costs it little, and a kernel in several functions
// compiles in half the time. A GPU's lines must stay in registers.
#if LANES == 1
#define OUTLINED INLINE
#else
#define OUTLINED static __attribute__((noinline))
#endif

#if LANES == 1

typedef float Real;
typedef int Integer;
#define LANE(value, lane) (value)
#define INT_LANE(value, lane) (value)
#define toInteger(value) ((int)(value))
#define toReal(value) ((float)(value))
#define asReal(bits) as_float(bits)
#define laneBits(mask) (mask)
#define FOR_LANES(lane, mask) for (int lane = 0; lane < ((mask) != 0); ++lane)
#define larger(value, limit) fmax(value, limit)
#define smaller(value, limit) fmin(value, limit)

#ifdef __NV_CL_C_VERSION
// NVIDIA's rsqrt is this instruction, and three more for values below FLT_MIN.
INLINE float inverseRoot(float value) {
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}
#else
#define inverseRoot(value) rsqrt(value)
#endif

#else

typedef PASTE(float, LANES) Real;
typedef PASTE(int, LANES) Integer;
// A lane is read through memory, in one load. Reading it from a register takes slow shuffles.
#define LANE(value, lane) ((float*)&(value))[lane]
#define INT_LANE(value, lane) ((int*)&(value))[lane]
#define toInteger(value) PASTE(convert_int, LANES)(value)
#define toReal(value) PASTE(convert_float, LANES)(value)
#define asReal(bits) PASTE(as_float, LANES)(bits)
// Runs the next statement for each lane that is set in the mask.
#define FOR_LANES(lane, mask) \
  for (uint left = laneBits(mask), lane; lane = lowestBit(left), left != 0; left &= left - 1)

INLINE uint eightBits(int8 mask) {
#ifdef __AVX__
  return __builtin_ia32_movmskps256(as_float8(mask));
#else
  const int8 bits = mask & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
  const int4 four = bits.lo | bits.hi;
  return four.x | four.y | four.z | four.w;
#endif
}

// Bit i of the result is set if lane i of the mask is.
INLINE uint laneBits(Integer mask) {
#if LANES == 8
  return eightBits(mask);
#else
  return eightBits(mask.lo) | eightBits(mask.hi) << 8;
#endif
}

// These take one instruction each. Like fmax and fmin, they give the limit for a NaN.
INLINE Real larger(Real value, Real limit) { return value > limit ? value : limit; }
INLINE Real smaller(Real value, Real limit) { return value < limit ? value : limit; }
#define inverseRoot(value) (1.0f / sqrt(value))

// Picks from a and b alike within each four lanes, as one processor instruction can. The picks
// 0 to 3 are a's, and LANES + 0 to LANES + 3 are b's.
#define PICKS(n, i, j, k, l) n + i, n + j, n + k, n + l
#if LANES == 8
#define ALL_PICKS(i, j, k, l) PICKS(0, i, j, k, l), PICKS(4, i, j, k, l)
#else
#define ALL_PICKS(i, j, k, l) \
  PICKS(0, i, j, k, l), PICKS(4, i, j, k, l), PICKS(8, i, j, k, l), PICKS(12, i, j, k, l)
#endif
#define PICK(a, b, i, j, k, l) __builtin_shufflevector(a, b, ALL_PICKS(i, j, k, l))

// Gives one of each lane's four numbers. Those of lane i are group i / 4 of sets[i % 4].
INLINE Real transposed(const Real* sets, int which) {
#define PAIRS(a, b) \
  (which < 2 ? PICK(a, b, 0, LANES, 1, LANES + 1) : PICK(a, b, 2, LANES + 2, 3, LANES + 3))
  const Real low = PAIRS(sets[0], sets[1]), high = PAIRS(sets[2], sets[3]);
  return which % 2 == 0 ? PICK(low, high, 0, 1, LANES, LANES + 1)
                        : PICK(low, high, 2, 3, LANES + 2, LANES + 3);
}

#endif

// PoCL's floor takes fifteen instructions and its prefetch does nothing, but it compiles straight
// for the processor, so the compiler's own can stand in.
#if (defined(__x86_64__) || defined(__aarch64__)) && __clang_major__ >= 14
#define roundDown(value) __builtin_elementwise_floor(value)
#define requestMemory(address) __builtin_prefetch(address)
#else
#define roundDown(value) floor(value)
#define requestMemory(address) prefetch(address, 1)
#endif

#define anyLane(mask) (laneBits(mask) != 0)

INLINE uint lowestBit(ulong bits) { return popcount(~bits & (bits - 1)); }

typedef Integer Mask;

typedef struct {
  Real x, y, z;
} Vec;

INLINE Vec vec(Real x, Real y, Real z) {
  const Vec v = {x, y, z};
  return v;
}

INLINE float3 laneOf(Vec v, int lane) {
  return (float3)(LANE(v.x, lane), LANE(v.y, lane), LANE(v.z, lane));
}

INLINE void setLane(Vec* v, int lane, float3 value) {
  LANE(v->x, lane) = value.x;
  LANE(v->y, lane) = value.y;
  LANE(v->z, lane) = value.z;
}

INLINE Vec everyLane(float3 v) { return vec(v.x, v.y, v.z); }
INLINE Vec plus(Vec a, Vec b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
INLINE Vec minus(Vec a, Vec b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
INLINE Vec times(Vec a, Vec b) { return vec(a.x * b.x, a.y * b.y, a.z * b.z); }
INLINE Vec over(Vec a, Vec b) { return vec(a.x / b.x, a.y / b.y, a.z / b.z); }
INLINE Vec scaled(Real s, Vec a) { return vec(s * a.x, s * a.y, s * a.z); }
INLINE Vec floored(Vec a) { return vec(roundDown(a.x), roundDown(a.y), roundDown(a.z)); }
INLINE Real inner(Vec a, Vec b) { return fma(a.z, b.z, fma(a.y, b.y, a.x * b.x)); }
INLINE Real squared(Vec a) { return inner(a, a); }

// The tiny term gives a zero vector the direction zero.
INLINE Real squaredAboveZero(Vec a) {
  return fma(a.z, a.z, fma(a.y, a.y, fma(a.x, a.x, (Real)FLT_MIN)));
}

INLINE Vec plusScaled(Vec a, Real s, Vec b) {
  return vec(fma(s, b.x, a.x), fma(s, b.y, a.y), fma(s, b.z, a.z));
}

INLINE Vec choose(Mask first, Vec a, Vec b) {
  return vec(first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z);
}

INLINE Vec clamped(Vec a, Vec low, Vec high) {
  return vec(smaller(larger(a.x, low.x), high.x), smaller(larger(a.y, low.y), high.y),
             smaller(larger(a.z, low.z), high.z));
}

INLINE Mask isOutside(Vec a, Vec low, Vec high) {
  return (a.x < low.x) | (a.x > high.x) | (a.y < low.y) | (a.y > high.y) | (a.z < low.z) |
         (a.z > high.z);
}
