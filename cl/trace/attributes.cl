// Values at the points of packed lines: from the vectors, from any other array, or from the
// lengths and times that the tracing kernel noted.

// One axis of a point's cell: the samples on either side, and the way from the first to the second.
typedef struct {
  int low, high;
  float offset, width;
} Span;

// The cell's start and width are entry `cell` of `axis`.
INLINE Span spanOf(global const float2* axis, int wrapsAt, int cell, float x) {
  const float2 entry = axis[cell];
  const float offset = (x - entry.s0) / entry.s1;
  // A point that was put on a face is on it still, in spite of its rounding.
  const float slack = fmin(1e-6f + 0x1p-21f * fabs(x) / entry.s1, 1e-3f);
  const Span span = {cell, cell + 1 < wrapsAt ? cell + 1 : 0,
                     fabs(offset) <= slack       ? 0
                     : fabs(offset - 1) <= slack ? 1
                                                 : offset,
                     entry.s1};
  return span;
}

// With `below`, a point on a face is given to the cell below it, and otherwise to the one above.
INLINE Span locate(global const float2* axis, int wrapsAt, int cells, float period, float x,
                   bool below) {
  const float first = axis[0].s0;
  if (period > 0) x -= period * floor((x - first) / period);
  // The guess is right on a uniform axis.
  int low = (int)clamp((x - first) / axis[0].s1, 0.0f, (float)(cells - 1));
  if (x < axis[low].s0 || x > axis[low].s0 + axis[low].s1) {
    low = 0;
    for (int high = cells; high - low > 1;) {
      const int middle = (low + high) / 2;
      if (x < axis[middle].s0) {
        high = middle;
      } else {
        low = middle;
      }
    }
  }
  const Span span = spanOf(axis, wrapsAt, low, x);
  const int next = span.offset == 0 && below ? low - 1 : span.offset == 1 && !below ? low + 1 : low;
  if (next == low || (period == 0 && (next < 0 || next == cells))) return span;
  const int cell = (next + cells) % cells;
  Span other = spanOf(axis, wrapsAt, cell, x);
  other.offset = 1 - span.offset;
  return other;
}

typedef struct {
  Span x, y, z;
} Spans;

// The bits of `sides` choose among the cells that share a point on their faces.
INLINE Spans locateAll(Lattice lattice, global const float2* axes, float3 p, uint sides) {
  const int3 n = lattice.samples, wrap = lattice.wrapsAt;
  const Spans spans = {
      locate(axes, wrap.x, lattice.cells.x, lattice.period.x, p.x, sides & 1),
      locate(axes + n.x, wrap.y, lattice.cells.y, lattice.period.y, p.y, sides & 2),
      locate(axes + n.x + n.y, wrap.z, lattice.cells.z, lattice.period.z, p.z, sides & 4)};
  return spans;
}

INLINE size_t sampleAt(Lattice lattice, Spans s, uint corner) {
  const size_t i = corner & 1 ? s.x.high : s.x.low, j = corner & 2 ? s.y.high : s.y.low,
               k = corner & 4 ? s.z.high : s.z.low;
  return i + lattice.stored.x * (j + lattice.stored.y * k);
}

// With blocks, the kernels run in passes. A point that lacks its block asks for it, and notes
// where it got to: eight times that block, plus the sides that it was trying.
#define DONE -1

typedef struct {
  uint pass;
  global const int* slots;
  global uint* asked;
  global int* states;
} Paging;

// The sides that a point tries first in this pass, or DONE if it has nothing to do.
INLINE int firstSides(Lattice lattice, Paging paging, size_t point) {
  if (lattice.blocks.size == 0) return 0;
  const int state = paging.pass == 0 ? 0 : paging.states[point];
  if (state == DONE) return DONE;
  if (paging.pass > 0 && paging.slots[state / 8] == ABSENT) {
    paging.asked[state / 8] = 1;
    return DONE;
  }
  paging.states[point] = DONE;
  return state % 8;
}

INLINE void enterBlock(Span* span, int shift, int stored) {
  span->low = withinBlock(span->low, shift);
  span->high = min(span->low + 1, stored - 1);
}

// Makes `s` count in the pool of blocks, if there is one. False if its block is absent.
INLINE bool findStored(Lattice lattice, Paging paging, size_t point, uint sides, Spans* s) {
  if (lattice.blocks.size == 0) return true;
  const int block = blockOf(lattice.blocks, s->x.low, s->y.low, s->z.low);
  const int slot = paging.slots[block];
  if (slot == ABSENT) {
    paging.asked[block] = 1;
    paging.states[point] = 8 * block + sides;
    return false;
  }
  enterBlock(&s->x, lattice.blocks.shift.x, lattice.stored.x);
  enterBlock(&s->y, lattice.blocks.shift.y, lattice.stored.y);
  enterBlock(&s->z, lattice.blocks.shift.z, lattice.stored.z);
  s->z.low += slot * lattice.stored.z;
  s->z.high += slot * lattice.stored.z;
  return true;
}

INLINE float3 cornerWeights(float3 offset, uint corner) {
  return (float3)(corner & 1 ? offset.x : 1 - offset.x, corner & 2 ? offset.y : 1 - offset.y,
                  corner & 4 ? offset.z : 1 - offset.z);
}

// In two factors, since their product alone may not fit a float.
INLINE float inUnits(float value, Conversion to) { return value * to.factors.s0 * to.factors.s1; }

INLINE void storeInWorld(float3 v, Conversion to, size_t point, global float* out) {
  vstore3((float3)(inUnits(dot(to.rowX, v), to), inUnits(dot(to.rowY, v), to),
                   inUnits(dot(to.rowZ, v), to)),
          point, out);
}

typedef struct {
  float3 velocity, curl;
} Flow;

INLINE Flow flowIn(Lattice lattice, Spans s, global const float* vectors, float vectorScale) {
  const float3 offset = (float3)(s.x.offset, s.y.offset, s.z.offset);
  global const float* base = vectors + STORED_WIDTH * sampleAt(lattice, s, 0);
  // Differences from one corner keep the digits of a fast and nearly even flow.
  const float3 first = vload3(0, base) * vectorScale;
  float3 sum = 0, alongX = 0, alongY = 0, alongZ = 0;
  // Unrolled, so that the corners' cache misses overlap.
#pragma unroll
  for (uint corner = 1; corner < 8; ++corner) {
    const float3 v =
        vload3(0, vectors + STORED_WIDTH * sampleAt(lattice, s, corner)) * vectorScale - first;
    const float3 w = cornerWeights(offset, corner);
    sum += w.x * w.y * w.z * v;
    alongX += (corner & 1 ? w.y : -w.y) * w.z * v;
    alongY += (corner & 2 ? w.z : -w.z) * w.x * v;
    alongZ += (corner & 4 ? w.x : -w.x) * w.y * v;
  }
  alongX /= s.x.width;
  alongY /= s.y.width;
  alongZ /= s.z.width;
  const Flow flow = {first + sum,
                     (float3)(alongY.z - alongZ.y, alongZ.x - alongX.z, alongX.y - alongY.x)};
  return flow;
}

INLINE bool isValid(Flow flow) { return dot(flow.velocity, flow.velocity) < INFINITY; }

kernel void deriveFromVectors(ulong count, uint quantity, Lattice lattice, Conversion to,
                              float vectorScale, global const float2* restrict axes,
                              global const float* restrict vectors,
                              global const float* restrict points, global float* restrict out,
                              uint pass, global const int* slots, global uint* asked,
                              global int* states) {
  const size_t point = get_global_id(0);
  const Paging paging = {pass, slots, asked, states};
  int sides = point < count ? firstSides(lattice, paging, point) : DONE;
  if (sides == DONE) return;
  // A line that ends at an invalid cell takes its values from the side that it came from.
  const float3 p = vload3(point, points);
  Flow flow = {(float3)NAN};
  for (; sides < 8 && !isValid(flow); ++sides) {
    Spans s = locateAll(lattice, axes, p, sides);
    if (!findStored(lattice, paging, point, sides, &s)) return;
    flow = flowIn(lattice, s, vectors, vectorScale);
  }
  if (!isValid(flow)) flow.velocity = flow.curl = 0;
  if (quantity == SPEED) {
    out[point] = inUnits(sqrt(dot(flow.velocity, flow.velocity)), to);
  } else {
    storeInWorld(quantity == VELOCITY ? flow.velocity : flow.curl, to, point, out);
  }
}

kernel void sampleArray(ulong count, uint components, Lattice lattice,
                        global const float2* restrict axes, global const float* restrict values,
                        global const float* restrict points, global float* restrict out, uint pass,
                        global const int* slots, global uint* asked, global int* states) {
  const size_t point = get_global_id(0);
  const Paging paging = {pass, slots, asked, states};
  if (point >= count || firstSides(lattice, paging, point) == DONE) return;
  Spans s = locateAll(lattice, axes, vload3(point, points), 0);
  if (!findStored(lattice, paging, point, 0, &s)) return;
  // Carried past the outer cells' centres, a density could turn negative.
  const float3 offset = clamp((float3)(s.x.offset, s.y.offset, s.z.offset), 0.0f, 1.0f);
  for (uint component = 0; component < components; ++component) {
    float sum = 0;
#pragma unroll
    for (uint corner = 0; corner < 8; ++corner) {
      const float3 w = cornerWeights(offset, corner);
      const float weight = w.x * w.y * w.z;
      if (weight != 0)
        sum += weight * values[sampleAt(lattice, s, corner) * components + component];
    }
    out[point * components + component] = sum;
  }
}

// A point's measures are its length, its time and a spare.
kernel void convertMeasure(ulong count, uint which, Conversion to,
                           global const float* restrict measures, global float* restrict out) {
  const size_t point = get_global_id(0);
  if (point < count) out[point] = inUnits(measures[3 * point + which], to);
}
