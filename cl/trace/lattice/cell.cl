// The corners of each lane's cell, and trilinear interpolation between them.
//
// A cell is kept as whole vectors, four floats each, so that loading it takes few instructions.
// A Quads holds one such vector for every fourth lane, and so fills a register as a Real does.

#if LANES == 1
typedef float4 Quads;
#define QUAD_SETS 1
#else
typedef Real Quads;
#define QUAD_SETS 4
#endif

// Each of a cell's four edges along z has its value at the start, and its rise to the end.
typedef struct {
  Quads start[4], rise[4];
} Edges;

typedef struct {
  Edges sets[QUAD_SETS];
} Cells;

INLINE void setEdge(Cells* cells, uint lane, int edge, float4 start, float4 end) {
  Edges* edges = &cells->sets[lane % QUAD_SETS];
  ((float4*)&edges->start[edge])[lane / 4] = start;
  ((float4*)&edges->rise[edge])[lane / 4] = end - start;
}

INLINE Quads blend(Quads a, Quads b, Quads t) { return fma(t, b - a, a); }

INLINE Quads interpolateEdges(const Edges* e, Quads x, Quads y, Quads z) {
  return blend(blend(fma(z, e->rise[0], e->start[0]), fma(z, e->rise[1], e->start[1]), y),
               blend(fma(z, e->rise[2], e->start[2]), fma(z, e->rise[3], e->start[3]), y), x);
}

#if LANES == 1

INLINE Vec interpolate(const Cells* cells, Vec t) {
  return everyLane(interpolateEdges(cells->sets, t.x, t.y, t.z).xyz);
}

#else

#define SPREAD(a, i) PICK(a, a, i, i, i, i)
#define INTERPOLATE_SET(i) \
  interpolateEdges(&cells->sets[i], SPREAD(t.x, i), SPREAD(t.y, i), SPREAD(t.z, i))

INLINE Vec interpolate(const Cells* cells, Vec t) {
  const Quads sets[4] = {INTERPOLATE_SET(0), INTERPOLATE_SET(1), INTERPOLATE_SET(2),
                         INTERPOLATE_SET(3)};
  return vec(transposed(sets, 0), transposed(sets, 1), transposed(sets, 2));
}

#endif

// Gives the cells whose values are the changes of these cells' values along an axis. Subtracting
// before interpolating keeps the digits of a fast and nearly even flow.
INLINE Cells differencesAlong(const Cells* cells, int axis) {
  const int bit = axis == 0 ? 2 : 1;
  Cells result;
  for (int set = 0; set < QUAD_SETS; ++set) {
    const Edges* from = &cells->sets[set];
#pragma unroll
    for (int edge = 0; edge < 4; ++edge) {
      const int high = edge | bit, low = edge & ~bit;
      result.sets[set].start[edge] =
          axis == 2 ? from->rise[edge] : from->start[high] - from->start[low];
      result.sets[set].rise[edge] = axis == 2 ? (Quads)0 : from->rise[high] - from->rise[low];
    }
  }
  return result;
}
