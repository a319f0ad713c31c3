// Finds, loads and interpolates a lattice's cells. A line takes many samples in each cell, so each
// lane keeps its cell.
//
// Past its faces a cell's polynomial goes on, so a step across the boundary keeps its order. A
// sample depends on the position alone, never on what was sampled before.

// A plane has no use for a cell's third axis, so with TIME_AS_Z that leads to the next snapshot.
#define CELL_SETS (TIME_AS_Z ? 1 : SETS)

typedef struct {
  Cells cells[CELL_SETS];
  Moment moment;
  Address address;
  // The last aim was at this offset from the cell's lowest corner.
  Vec corner, within;
  // This cell was the last to be prefetched ahead of the line.
  Address expected;
  // This is the first block that was found absent.
  Integer absent;
  // The step being tried has reached this cell.
  Vec nextCell;
  // It has passed a pole, and has these offsets along the polar axis and the azimuth.
  Mask passesPole;
  Vec pastPole;
  Wrap wrap;
  Metric metric;
} Sampler;

INLINE void forgetCell(Sampler* s) {
  s->corner = everyLane(INFINITY);
  s->address.index = s->expected.index = -1;
  if (PAGED) s->address.block = s->expected.block = s->absent = ABSENT;
}

// Says which lanes held another cell.
INLINE Mask moveTo(Address* held, Address address) {
  Mask isOther = held->index != address.index;
  held->index = address.index;
  if (!PAGED) return isOther;
  isOther |= held->block != address.block;
  held->block = address.block;
  return isOther;
}

// The position names its cell, and its offset may lie a little outside.
INLINE Mask aimAtOwnCell(Sampler* s, const Domain* d, Position p) {
  const Vec cell = storedCell(&s->wrap, d, p.cell);
  s->within = p.offset;
  aimMetric(&s->metric, d, cell);
  return moveTo(&s->address, addressOf(d, cell));
}

INLINE Vec offsetFrom(Vec corner, Position p) { return minus(p.offset, minus(corner, p.cell)); }

// The position's offset may lead to any cell. Only a uniform grid that does not wrap allows that.
INLINE Mask aimAtAnyCell(Sampler* s, const Domain* d, Position p) {
  if (LANES == 1) {
    s->within = offsetFrom(s->corner, p);
    const uint3 bits = as_uint3(laneOf(s->within, 0));
    // As unsigned bits, just the floats from 0 up to 1 are less than 1.
    if (max(max(bits.x, bits.y), bits.z) < as_uint(1.0f)) return 0;
  }
  const Vec corner = clampedCell(d, plus(p.cell, floored(p.offset)));
  if (LANES == 1) s->corner = corner;
  s->within = offsetFrom(corner, p);
  const Mask isOther = moveTo(&s->address, addressOf(d, corner));
  return LANES == 1 ? (Mask)1 : isOther;
}

INLINE Mask aim(Sampler* s, const Domain* d, Position p) {
  return CELLWISE ? aimAtOwnCell(s, d, p) : aimAtAnyCell(s, d, p);
}

// Gives the address of the start or the end of one edge of the cell with this lowest corner.
// Each set of values has four edges.
INLINE global const float* edgeAt(const Sampler* s, const Domain* d, uint lane, uint corner,
                                  int edge, int isEnd) {
  global const float* first = startOf(d->values, TIME_AS_Z ? isEnd : edge / 4);
  edge %= 4;
  if (TIME_AS_Z) isEnd = 0;
  const ptrdiff_t right =
                      PERIODIC ? INT_LANE(s->wrap.right, lane) : (ptrdiff_t)(uint)d->neighbour.x,
                  up = PERIODIC ? INT_LANE(s->wrap.up, lane) : (ptrdiff_t)(uint)d->neighbour.y,
                  back = PERIODIC ? INT_LANE(s->wrap.back, lane) : (ptrdiff_t)(uint)d->neighbour.z;
  const int width = widthOf(d->values);
  // A GPU folds one sum of 32 bits into an address, and a CPU one of 64.
  if (LANES == 1 && !PERIODIC) {
    return first +
           width * ((size_t)(corner + edge % 2 * (uint)up + isEnd * (uint)back) + edge / 2 * right);
  }
  return first + width * (size_t)corner + width * (edge / 2 * right + edge % 2 * up + isEnd * back);
}

// Each component is linear between the two faces that it crosses, and the same along them.
INLINE void loadFaces(Sampler* s, const Domain* d, uint lane, uint corner, int set) {
  const float4 low = loadValue(d->values, edgeAt(s, d, lane, corner, 4 * set, 0));
  const float3 high = (float3)(loadValue(d->values, edgeAt(s, d, lane, corner, 4 * set + 2, 0)).x,
                               loadValue(d->values, edgeAt(s, d, lane, corner, 4 * set + 1, 0)).y,
                               loadValue(d->values, edgeAt(s, d, lane, corner, 4 * set, 1)).z);
#pragma unroll
  for (int edge = 0; edge < 4; ++edge) {
    const float2 across = (float2)(edge / 2 ? high.x : low.x, edge % 2 ? high.y : low.y);
    setEdge(&s->cells[set], lane, edge, (float4)(across, low.z, 0), (float4)(across, high.z, 0));
  }
}

INLINE void loadCell(Sampler* s, const Domain* d, uint lane) {
  const uint corner = storedCorner(d, &s->address, lane);
  if (PAGED) {
    const int block = INT_LANE(s->address.block, lane);
    if (d->slots[block] == ABSENT && INT_LANE(s->absent, lane) == ABSENT)
      INT_LANE(s->absent, lane) = block;
  }
#pragma unroll
  for (int edge = 0; edge < 4 * CELL_SETS; ++edge) {
    if (isOnFaces(d->values) && edge < 4 * SNAPSHOTS) {
      if (edge % 4 == 0) loadFaces(s, d, lane, corner, edge / 4);
      continue;
    }
    setEdge(&s->cells[edge / 4], lane, edge % 4,
            loadValue(d->values, edgeAt(s, d, lane, corner, edge, 0)),
            loadValue(d->values, edgeAt(s, d, lane, corner, edge, 1)));
  }
  loadMetric(&s->metric, d, lane);
}

OUTLINED void measureCells(Sampler* s, const Domain* d) { measureMetric(&s->metric, d); }

// The first float of the low x face and the last of the high one span a row's cache lines.
INLINE void requestCellOf(const Sampler* s, const Domain* d, const Address* address, uint lane) {
  const uint corner = storedCorner(d, address, lane);
#pragma unroll
  for (int edge = 0; edge < 4 * CELL_SETS; ++edge) {
    requestMemory(edgeAt(s, d, lane, corner, edge, 0) + edge % 4 / 2 * 3);
    requestMemory(edgeAt(s, d, lane, corner, edge, 1) + edge % 4 / 2 * 3);
  }
}

INLINE void requestCell(const Sampler* s, const Domain* d, uint lane) {
  requestCellOf(s, d, &s->address, lane);
}

INLINE void requestCellsAt(Sampler* s, const Domain* d, Position p) {
  const Mask isOther = moveTo(&s->expected, addressOf(d, clampedCell(d, floored(indexOf(p)))));
  for (uint left = laneBits(isOther); left != 0; left &= left - 1)
    requestCellOf(s, d, &s->expected, lowestBit(left));
}

INLINE Integer absentBlock(const Sampler* s) { return s->absent; }

INLINE Integer blockAt(Sampler* s, const Domain* d, Position p) {
  s->corner = everyLane(INFINITY);
  aim(s, d, p);
  return s->address.block;
}

INLINE void setMoment(Sampler* s, Moment moment) { s->moment = moment; }

INLINE Vec valueAt(const Sampler* s, Position p) {
  if (TIME_AS_Z) {
    const Real weight = s->moment.from + s->moment.to;
    return scaled(weight,
                  interpolate(s->cells, vec(p.offset.x, p.offset.y, s->moment.to / weight)));
  }
  const Vec from = interpolate(s->cells, p.offset);
  return UNSTEADY
             ? atMoment(s->moment, from, interpolate(&s->cells[UNSTEADY % CELL_SETS], p.offset))
             : from;
}

INLINE Vec watchedAt(const Sampler* s, Position p, Real part) {
  const Vec from = interpolate(&s->cells[WATCHES * SNAPSHOTS], p.offset);
  return UNSTEADY ? partOfWay(from, interpolate(&s->cells[CELL_SETS - 1], p.offset), part) : from;
}

INLINE Vec gradientAt(const Sampler* s, const Domain* d, Position p, int axis) {
  const Cells differences = differencesAlong(s->cells, axis);
  const Vec widths = toLength(&s->metric, d), scales = timesScale(&s->metric, d, p, everyLane(1));
  const Real width = axis == 0 ? widths.x : axis == 1 ? widths.y : widths.z;
  const Real scale = axis == 0 ? scales.x : axis == 1 ? scales.y : scales.z;
  const Vec change = over(interpolate(&differences, p.offset), vec(width, width, width));
  return scaled(1 / scale, withScaleChange(&s->metric, d, p, axis, valueAt(s, p), change));
}

INLINE Vec inOutputAxes(const Sampler* s, const Domain* d, Position p, Vec v, bool isCurl) {
  return cartesianOf(&s->metric, &s->wrap, d, p, v, isCurl);
}

INLINE Mask holdsInvalid(const Sampler* s) {
  const Vec middle = interpolate(s->cells, everyLane(0.5f));
  return !(fabs(middle.x + middle.y + middle.z) < INFINITY);
}

INLINE Position aimedAt(const Sampler* s) {
  const Position p = {s->corner, s->within};
  return p;
}

INLINE Vec velocityAt(const Sampler* s, const Domain* d, Position p) {
  const Vec stored = valueAt(s, p);
  return ISOTROPIC && COPIED_FIELD
             ? stored
             : overScale(&s->metric, d, p, times(stored, toCells(&s->metric, d)));
}

INLINE Real lengthSquaredOf(const Sampler* s, const Domain* d, Position p, Vec move) {
  return ISOTROPIC ? squaredAboveZero(move)
                   : squared(timesScale(&s->metric, d, p, times(move, toLength(&s->metric, d))));
}

INLINE Real speedSquaredAt(const Sampler* s, const Domain* d, Position p, Vec velocity) {
  return lengthSquaredOf(s, d, p, velocity);
}

INLINE Vec inSpace(const Sampler* s, const Domain* d, Position p) {
  return cartesianAt(&s->metric, &s->wrap, d, p);
}

INLINE Vec toOutput(const Sampler* s, const Domain* d, Position p) {
  return COORDINATES == Coordinates_lonlat ? pointAt(&s->metric, &s->wrap, d, p) : inSpace(s, d, p);
}
