// Sampling of a uniform grid. A line takes many samples in each cell, so each lane keeps its
// cell. aim() says which lanes need another, loadCell() fetches one, and sample() evaluates all.
//
// Past the grid's edge the last cell's polynomial goes on, so a step across the boundary keeps its
// order. A sample depends on the position alone, never on what was sampled before.

typedef struct {
  Cells cells;
  // The cell's lowest corner, as a point index and as a stored vector's number.
  Vec corner;
  Integer index;
  Vec within;
} Sampler;

INLINE void forgetCell(Sampler* s) {
  s->corner = everyLane(INFINITY);
  s->index = -1;
}

// It is in the grid even for a NaN.
INLINE Vec cornerAt(const Frame* f, Position p) {
  return clamped(plus(p.cell, floored(p.offset)), everyLane(f->firstCell), everyLane(f->lastCell));
}

INLINE Integer storedIndex(const Frame* f, Vec corner) {
  const Vec held = minus(corner, everyLane(f->firstCell));
  return toInteger(held.x) + toInteger(held.y) * f->rowSize + toInteger(held.z) * f->layerSize;
}

INLINE Vec withinCell(Vec corner, Position p) { return minus(p.offset, minus(corner, p.cell)); }

INLINE Vec sample(const Sampler* s) { return interpolate(&s->cells, s->within); }

#if LANES == 1

// Vectors are stored as float4, so that each takes one load.
#define STORED_WIDTH 4
#define loadVector(address) (*(global const float4*)(address))

INLINE Mask aim(Sampler* s, const Frame* f, Position p) {
  const Vec t = s->within = withinCell(s->corner, p);
  // As unsigned bits, just the floats from 0 up to 1 are less than 1.
  if (max(max(as_uint(t.x), as_uint(t.y)), as_uint(t.z)) < as_uint(1.0f)) return false;
  s->corner = cornerAt(f, p);
  s->within = withinCell(s->corner, p);
  s->index = storedIndex(f, s->corner);
  return true;
}

#else

// Vectors are the host's triples, read where they are. The fourth float is never used.
#define STORED_WIDTH 3
#define loadVector(address) vload4(0, address)

INLINE Mask aim(Sampler* s, const Frame* f, Position p) {
  const Vec corner = cornerAt(f, p);
  const Integer before = s->index;
  s->within = withinCell(corner, p);
  s->index = storedIndex(f, corner);
  return s->index != before;
}

#endif

// Where an edge of a lane's cell starts, or ends.
INLINE global const float* edgeAt(const Sampler* s, const Frame* f, global const float* vectors,
                                  uint lane, int edge, int isEnd) {
  const size_t right = (uint)f->neighbour.x, up = (uint)f->neighbour.y, back = (uint)f->neighbour.z;
  global const float* corner = vectors + STORED_WIDTH * (size_t)(uint)INT_LANE(s->index, lane);
  return corner + STORED_WIDTH * (edge / 2 * right + edge % 2 * up + isEnd * back);
}

INLINE void loadCell(Sampler* s, const Frame* f, global const float* vectors, uint lane) {
#pragma unroll
  for (int edge = 0; edge < 4; ++edge) {
    setEdge(&s->cells, lane, edge, loadVector(edgeAt(s, f, vectors, lane, edge, 0)),
            loadVector(edgeAt(s, f, vectors, lane, edge, 1)));
  }
}

// The first float of the low x face and the last of the high one span a row's cache lines.
INLINE void requestCell(const Sampler* s, const Frame* f, global const float* vectors, uint lane) {
#pragma unroll
  for (int edge = 0; edge < 4; ++edge) {
    requestMemory(edgeAt(s, f, vectors, lane, edge, 0) + edge / 2 * 3);
    requestMemory(edgeAt(s, f, vectors, lane, edge, 1) + edge / 2 * 3);
  }
}
