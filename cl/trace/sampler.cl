// Sampling of a uniform or rectilinear grid. A line takes many samples in each cell, so each lane
// keeps its cell. aim() says which lanes need another, loadCell() fetches one, and sample()
// evaluates all.
//
// Past its faces a cell's polynomial goes on, so a step across the boundary keeps its order. A
// sample depends on the position alone, never on what was sampled before.

// A block has its own copy of the points across the wrap.
#define LOADS_ACROSS (PERIODIC && !PAGED)

typedef struct {
  Cells cells;
  // The cell's lowest corner, as a point index and as a stored vector's number.
  Vec corner;
  Integer index;
  Vec within;
  // The cell that was last requested ahead of the line.
  Integer expected;
#if PAGED
  // The block in which `index` counts, and the first that was found absent.
  Integer block, lacking;
#endif
#if PERIODIC
  // Stored vectors to the corner's neighbours, which may lie across the wrap.
  Integer right, up, back;
  // From the cell held to its copy that the line is in.
  Vec shift;
#endif
#if RECTILINEAR
  // The cell's places in the table of the axes, and what is there.
  Integer entryX, entryY, entryZ;
  Vec start, width;
  Vec toCells;
#endif
} Sampler;

INLINE void forgetCorner(Sampler* s) { s->corner = everyLane(INFINITY); }

INLINE void forgetCell(Sampler* s) {
  forgetCorner(s);
  s->index = s->expected = -1;
#if PAGED
  s->block = s->lacking = ABSENT;
#endif
}

// It is in the grid even for a NaN.
INLINE Vec heldCell(const Frame* f, Vec cell) {
  return clamped(cell, everyLane(f->firstCell), everyLane(f->lastCell));
}

typedef struct {
  Integer index, block;
} Address;

INLINE Address addressOf(const Frame* f, Vec corner) {
  const Vec held = minus(corner, everyLane(f->firstCell));
  const Integer i = toInteger(held.x), j = toInteger(held.y), k = toInteger(held.z);
#if PAGED
  const int3 shift = f->blocks.shift;
  const Address address = {withinBlock(i, shift.x) + withinBlock(j, shift.y) * f->rowSize +
                               withinBlock(k, shift.z) * f->layerSize,
                           blockOf(f->blocks, i, j, k)};
#else
  const Address address = {i + j * f->rowSize + k * f->layerSize, (Integer)0};
#endif
  return address;
}

// Says which lanes held another cell.
INLINE Mask moveTo(Sampler* s, Address address) {
  Mask isOther = s->index != address.index;
  s->index = address.index;
#if PAGED
  isOther |= s->block != address.block;
  s->block = address.block;
#endif
  return isOther;
}

#if PAGED
// The first slot stands in for an absent block.
#define storedAt(f, index, block) ((uint)(max(f->slots[block], 0) * f->blocks.size + (index)))
#else
#define storedAt(f, index, block) ((uint)(index))
#endif
#define storedCorner(s, f, lane) storedAt(f, INT_LANE(s->index, lane), INT_LANE(s->block, lane))

INLINE Vec sample(const Sampler* s, Vec within) { return interpolate(&s->cells, within); }

INLINE Mask holdsInvalid(const Sampler* s) {
  const Vec middle = sample(s, everyLane(0.5f));
  return !(fabs(middle.x + middle.y + middle.z) < INFINITY);
}

#if STORED_WIDTH == 4
// Each vector takes one load.
#define loadVector(address) (*(global const float4*)(address))
#else
// Vectors are the host's triples, read where they are. The fourth float is never used.
#define loadVector(address) vload4(0, address)
#endif

#if PERIODIC

// How many whole periods lie between the first cell and this one.
INLINE Real periodsTo(Real cells, float periodCells, float periodsPerCell) {
  const Real guess = roundDown(cells * periodsPerCell);
  const Real rest = cells - guess * periodCells;
  return guess + (rest >= periodCells ? (Real)1 : rest < 0 ? (Real)-1 : (Real)0);
}

// Points that do not repeat the first have one more cell, whose far side is the first point.
INLINE Integer toNeighbour(Real cell, float periodCells, int neighbour) {
  const int across = (1 - (int)periodCells) * neighbour;
  return cell == periodCells - 1 ? (Integer)across : (Integer)neighbour;
}

INLINE Vec wrap(Sampler* s, const Frame* f, Vec cell) {
  const Vec from = minus(cell, everyLane(f->firstCell));
  const Vec periods = vec(periodsTo(from.x, f->periodCells.x, f->periodsPerCell.x),
                          periodsTo(from.y, f->periodCells.y, f->periodsPerCell.y),
                          periodsTo(from.z, f->periodCells.z, f->periodsPerCell.z));
  const Vec held = heldCell(f, minus(cell, times(periods, everyLane(f->periodCells))));
  s->shift = times(periods, everyLane(f->periodLength));
  s->right = toNeighbour(held.x - f->firstCell.x, f->periodCells.x, f->neighbour.x);
  s->up = toNeighbour(held.y - f->firstCell.y, f->periodCells.y, f->neighbour.y);
  s->back = toNeighbour(held.z - f->firstCell.z, f->periodCells.z, f->neighbour.z);
  return held;
}

#else
#define wrap(s, f, cell) heldCell(f, cell)
#endif

#if CELLWISE

// The position names its cell, and its offset may lie a little outside.
INLINE Mask aim(Sampler* s, const Frame* f, Position p) {
  const Vec held = wrap(s, f, p.cell);
  s->within = p.offset;
#if RECTILINEAR
  s->entryX = toInteger(held.x) + f->axisStart.x;
  s->entryY = toInteger(held.y) + f->axisStart.y;
  s->entryZ = toInteger(held.z) + f->axisStart.z;
#endif
  return moveTo(s, addressOf(f, held));
}

#else

INLINE Vec withinCell(Vec corner, Position p) { return minus(p.offset, minus(corner, p.cell)); }

INLINE Mask aim(Sampler* s, const Frame* f, Position p) {
#if LANES == 1
  const Vec t = s->within = withinCell(s->corner, p);
  // As unsigned bits, just the floats from 0 up to 1 are less than 1.
  if (max(max(as_uint(t.x), as_uint(t.y)), as_uint(t.z)) < as_uint(1.0f)) return false;
#endif
  const Vec corner = heldCell(f, plus(p.cell, floored(p.offset)));
  if (LANES == 1) s->corner = corner;
  s->within = withinCell(corner, p);
  const Mask isOther = moveTo(s, addressOf(f, corner));
  return LANES == 1 ? (Mask)1 : isOther;
}

#endif

// Where an edge starts, or ends, of the cell that has this index.
INLINE global const float* edgeAt(const Sampler* s, const Frame* f, global const float* vectors,
                                  uint lane, uint corner, int edge, int isEnd) {
#if LOADS_ACROSS
  const ptrdiff_t right = INT_LANE(s->right, lane), up = INT_LANE(s->up, lane),
                  back = INT_LANE(s->back, lane);
#else
  const size_t right = (uint)f->neighbour.x, up = (uint)f->neighbour.y, back = (uint)f->neighbour.z;
#endif
  // One sum of 32 bits, or of 64, is what each kind of processor folds into an address.
  if (LANES == 1 && !LOADS_ACROSS)
    return vectors + STORED_WIDTH * ((size_t)(corner + edge % 2 * (uint)up + isEnd * (uint)back) +
                                     edge / 2 * right);
  return vectors + STORED_WIDTH * (size_t)corner +
         STORED_WIDTH * (edge / 2 * right + edge % 2 * up + isEnd * back);
}

INLINE void loadCell(Sampler* s, const Frame* f, global const float* vectors,
                     global const float2* axes, uint lane) {
  const uint corner = storedCorner(s, f, lane);
#if PAGED
  if (f->slots[INT_LANE(s->block, lane)] == ABSENT && INT_LANE(s->lacking, lane) == ABSENT)
    INT_LANE(s->lacking, lane) = INT_LANE(s->block, lane);
#endif
#pragma unroll
  for (int edge = 0; edge < 4; ++edge) {
    setEdge(&s->cells, lane, edge, loadVector(edgeAt(s, f, vectors, lane, corner, edge, 0)),
            loadVector(edgeAt(s, f, vectors, lane, corner, edge, 1)));
  }
#if RECTILINEAR
  const float2 x = axes[INT_LANE(s->entryX, lane)], y = axes[INT_LANE(s->entryY, lane)],
               z = axes[INT_LANE(s->entryZ, lane)];
  LANE(s->start.x, lane) = x.s0;
  LANE(s->start.y, lane) = y.s0;
  LANE(s->start.z, lane) = z.s0;
  LANE(s->width.x, lane) = x.s1;
  LANE(s->width.y, lane) = y.s1;
  LANE(s->width.z, lane) = z.s1;
#endif
}

// The first float of the low x face and the last of the high one span a row's cache lines.
INLINE void requestCell(const Sampler* s, const Frame* f, global const float* vectors, uint lane,
                        uint corner) {
#pragma unroll
  for (int edge = 0; edge < 4; ++edge) {
    requestMemory(edgeAt(s, f, vectors, lane, corner, edge, 0) + edge / 2 * 3);
    requestMemory(edgeAt(s, f, vectors, lane, corner, edge, 1) + edge / 2 * 3);
  }
}

// Short fixed steps meet every cell on their way, so a CPU can ask for each well before it is due.
INLINE bool looksAhead(const Frame* f) {
  return LANES > 1 && !CELLWISE && STEPPING == FIXED_LENGTH && f->firstStep <= 0.5f;
}

INLINE void requestCellsAt(Sampler* s, const Frame* f, global const float* vectors, Position p) {
  const Integer before = s->expected;
  const Address ahead = addressOf(f, heldCell(f, floored(indexOf(p))));
  s->expected = ahead.index;
  for (uint left = laneBits(s->expected != before); left != 0; left &= left - 1) {
    const uint lane = lowestBit(left);
    requestCell(s, f, vectors, lane,
                storedAt(f, INT_LANE(s->expected, lane), INT_LANE(ahead.block, lane)));
  }
}

// The measures of each lane's cell. measureCells() follows any loadCell().
#if RECTILINEAR

INLINE void measureCells(Sampler* s, const Frame* f) {
  s->toCells = over(everyLane(f->toCells), s->width);
}
INLINE Vec toCells(const Sampler* s, const Frame* f) { return s->toCells; }
INLINE Vec toLength(const Sampler* s, const Frame* f) { return s->width; }

INLINE Vec toOutput(const Sampler* s, const Frame* f, Position p) {
  const Vec point = plus(s->start, times(p.offset, s->width));
#if PERIODIC
  return plus(point, s->shift);
#else
  return point;
#endif
}

#else

INLINE void measureCells(Sampler* s, const Frame* f) {}
INLINE Vec toCells(const Sampler* s, const Frame* f) { return everyLane(f->toCells); }
INLINE Vec toLength(const Sampler* s, const Frame* f) { return everyLane(f->toLength); }

INLINE Vec toOutput(const Sampler* s, const Frame* f, Position p) {
  return plus(times(indexOf(p), everyLane(f->spacing)), everyLane(f->origin));
}

#endif
