// Values at the points of packed lines, one point a work-item. A geometry's kernels turn each
// point's mark back into a position, and sample there as tracing does.

// With blocks, the kernels run in passes. A point that lacks its block asks for it, and waits.
#define DONE -1

typedef struct {
  uint pass;
  global const int* slots;
  global uint* asked;
  // Each point has the block that it waits for here, or DONE.
  global int* waitsFor;
} Paging;

// Says whether a point is to be sampled in this pass.
INLINE bool isDue(Paging paging, size_t point) {
  if (!PAGED || paging.pass == 0) return true;
  const int block = paging.waitsFor[point];
  if (block == DONE) return false;
  if (paging.slots[block] != ABSENT) return true;
  paging.asked[block] = 1;
  return false;
}

// Loads the cell that was aimed at. If its block is absent, this asks for it and returns false.
INLINE bool loadOrAsk(Sampler* s, const Domain* d, Paging paging, size_t point) {
  loadCell(s, d, 0);
#if PAGED
  const int block = absentBlock(s);
  paging.waitsFor[point] = block == ABSENT ? DONE : block;
  if (block != ABSENT) paging.asked[block] = 1;
  return block == ABSENT;
#else
  return true;
#endif
}

// The conversion has two factors, since their product alone may not fit a float.
INLINE float inUnits(float value, Conversion to) { return value * to.factors.s0 * to.factors.s1; }

INLINE void storeInWorld(float3 v, Conversion to, size_t point, global float* out) {
  vstore3((float3)(inUnits(dot(to.rowX, v), to), inUnits(dot(to.rowY, v), to),
                   inUnits(dot(to.rowZ, v), to)),
          point, out);
}

INLINE void storeComponents(Vec value, int count, global float* out) {
  out[0] = value.x;
  if (count > 1) out[1] = value.y;
  if (count > 2) out[2] = value.z;
}

INLINE Vec curlAt(const Sampler* s, const Domain* d, Position p) {
  const Vec x = gradientAt(s, d, p, 0), y = gradientAt(s, d, p, 1), z = gradientAt(s, d, p, 2);
  return vec(y.z - z.y, z.x - x.z, x.y - y.x);
}

// A seed in an invalid cell is a line of one point, whose values are 0.
INLINE void storeFromVectors(const Sampler* s, const Domain* d, Position p, uint quantity,
                             Conversion to, size_t point, global float* out) {
  const Vec velocity = valueAt(s, p);
  const bool isValid = squared(velocity) < INFINITY;
  if (quantity == Quantity_speed) {
    out[point] = isValid ? inUnits(sqrt(squared(velocity)), to) : 0;
    return;
  }
  const bool isCurl = quantity != Quantity_velocity;
  const Vec value = inOutputAxes(s, d, p, isCurl ? curlAt(s, d, p) : velocity, isCurl);
  storeInWorld(isValid ? laneOf(value, 0) : (float3)0, to, point, out);
}
