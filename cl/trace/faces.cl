// Steps that stay in one cell. The field has a kink at every face but is smooth between them, so
// such a step keeps its method's order, needs one cell's values, and cannot jump an invalid cell.
//
// A step is aimed past the face that it heads for, and is then cut back to just beyond that face.
// No step is shorter than leastPiece, so a line that runs along a face still advances.

#if CELLWISE

// The offsets of a cell's faces. Cell data reaches past its outer samples.
INLINE Vec lowFaces(const Frame* f, Vec cell) {
  return vec(cell.x == f->lowestCell.x ? (Real)f->lowestFace.x : (Real)0,
             cell.y == f->lowestCell.y ? (Real)f->lowestFace.y : (Real)0,
             cell.z == f->lowestCell.z ? (Real)f->lowestFace.z : (Real)0);
}

INLINE Vec highFaces(const Frame* f, Vec cell) {
  return vec(cell.x == f->highestCell.x ? (Real)f->highestFace.x : (Real)1,
             cell.y == f->highestCell.y ? (Real)f->highestFace.y : (Real)1,
             cell.z == f->highestCell.z ? (Real)f->highestFace.z : (Real)1);
}

// From a position to the faces that lie in this direction.
INLINE Vec roomToward(const Frame* f, Position p, Vec direction) {
  const Vec low = minus(p.offset, lowFaces(f, p.cell)),
            high = minus(highFaces(f, p.cell), p.offset);
  return vec(direction.x > 0 ? high.x : low.x, direction.y > 0 ? high.y : low.y,
             direction.z > 0 ? high.z : low.z);
}

INLINE Real leastSize(const Frame* f, const Step* step) {
  return STEPPING == FIXED_TIME ? f->leastPiece * inverseRoot(squared(step->k[0].cells))
                                : (Real)f->leastPiece;
}

// How far beyond its face a step is to end.
INLINE float justBeyond(const Frame* f) { return 0.2f * fmin(f->leastPiece, 0.005f); }

// How many times `heading` takes a position `beyond` its next face, but at most `most`.
INLINE Real wayToFace(const Frame* f, Position p, Vec heading, float beyond, float most) {
  const Vec room = plus(roomToward(f, p, heading), everyLane(beyond));
  const Real way =
      smaller(room.x / fabs(heading.x),
              smaller(room.y / fabs(heading.y), smaller(room.z / fabs(heading.z), (Real)most)));
  return larger(way, (Real)0);
}

// A size that passes the next face even if the line bends away a little.
INLINE Real sizeToFace(const Frame* f, Position p, const Step* step, Real stride) {
  const Real strides = wayToFace(f, p, scaled(stride, step->k[0].cells), justBeyond(f), 1);
  return fma(1.125f * fabs(stride), strides, leastSize(f, step));
}

// One axis of a step, turned so that it moves up, toward a face `room` ahead.
typedef struct {
  Real room, change, first, last;
  // Where it gets there by a parabola's reckoning, or 1.
  Real part;
} Approach;

INLINE Approach approach(Real room, Real change, Real first, Real last) {
  const Mask rises = change > 0;
  Approach a = {room, fabs(change), rises ? first : -first, rises ? last : -last, 1};
  const Real root = sqrt(larger(fma(4 * room, a.change - a.first, a.first * a.first), (Real)0));
  a.part = a.change > room ? 2 * room / (a.first + root) : a.part;
  return a;
}

INLINE Approach earlier(Approach a, Approach b) {
  const Mask isA = a.part < b.part;
  const Approach result = {isA ? a.room : b.room, isA ? a.change : b.change,
                           isA ? a.first : b.first, isA ? a.last : b.last, isA ? a.part : b.part};
  return result;
}

// A cut step may end this far past its cell, which is at most half way through the next.
INLINE Position nearOwnCell(const Frame* f, Position p) {
  const Vec slack = everyLane(10 * f->leastPiece);
  p.offset =
      clamped(p.offset, minus(lowFaces(f, p.cell), slack), plus(highFaces(f, p.cell), slack));
  return p;
}

INLINE Mask hasStrayed(const Frame* f, Position p) {
  return squared(minus(nearOwnCell(f, p).offset, p.offset)) > 0;
}

// A step that is far too long for the flow bends in ways that cutAtFace cannot foresee.
INLINE void cutStrays(const Frame* f, Position start, Step* step) {
  const Mask strays = hasStrayed(f, step->end);
  if (!anyLane(strays)) return;
  Real t = step->part;
  for (float stride = 0.5f; stride >= 0x1p-10f; stride *= 0.5f) {
    const Real nearer = t - stride * step->part;
    t = strays & hasStrayed(f, partWay(start, step, nearer)) ? nearer : t;
  }
  step->part = t;
  step->end = choosePosition(strays, nearOwnCell(f, partWay(start, step, t)), step->end);
}

INLINE void cutAtFace(const Frame* f, Position start, Step* step) {
  const Vec room = plus(roomToward(f, start, step->move), everyLane(justBeyond(f)));
  const Vec first = scaled(step->size, step->k[0].cells);
  const Vec last = INTEGRATOR == EULER ? first : scaled(step->size, step->k[AT_END].cells);
  const Approach a = earlier(approach(room.x, step->move.x, first.x, last.x),
                             earlier(approach(room.y, step->move.y, first.y, last.y),
                                     approach(room.z, step->move.z, first.z, last.z)));
  // One of Newton's steps on the cubic. Where that grazes the face, the parabola's answer stands.
  const Real correction = (hermite(a.change, a.first, a.last, a.part) - a.room) /
                          hermiteSlope(a.change, a.first, a.last, a.part);
  const Real part = (a.part < 1) & (fabs(correction) < 0.25f) ? a.part - correction : a.part;
  step->part = smaller(larger(part, leastSize(f, step) / fabs(step->size)), (Real)1);
  step->end = partWay(start, step, step->part);
  cutStrays(f, start, step);
}

// Past a face where the flow stops, or nearly does, the cell's polynomial points back, though the
// field need not. Such a step goes straight instead: onto the face if that is a wall, or across it.
// Says which steps end on a wall.
INLINE Mask meetStillFace(const Frame* f, const Sampler* s, Position start, Step* step,
                          Mask where) {
  const Slope first = step->k[0];
  where &= (inner(first.cells, step->k[AT_END - 1].cells) < 0) |
           (inner(first.cells, step->k[AT_END].cells) < 0);
  if (STEPPING == FIXED_TIME || !anyLane(where)) return 0;
  const Vec heading = scaled(step->size, first.cells);
  const Real way = wayToFace(f, start, heading, 1e-6f, 2);
  Position onFace = movedBy(start, way, heading);
  onFace.offset = clamped(onFace.offset, lowFaces(f, start.cell), highFaces(f, start.cell));
  const Slope there = slopeAt(s, f, onFace.offset);
  // Solvers leave rounding errors on walls: a millionth of the speed a cell away, or less.
  const Real distance = larger(way * fabs(step->size), (Real)1e-6f);
  const Real speed = sqrt(there.speedSquared);
  const Mask isWall = speed * distance <= 1e-6f * (sqrt(first.speedSquared) - speed);
  where &= (way < 2) & (isWall | (inner(first.cells, there.cells) > 0.5f));
  const Real part = smaller(isWall ? way : way + f->leastPiece / fabs(step->size), (Real)1);
#pragma unroll
  for (int i = 1; i < SLOPES; ++i) step->k[i] = chooseSlope(where, first, step->k[i]);
  step->move = choose(where, heading, step->move);
  step->part = where ? part : step->part;
  const Mask arrives = where & isWall & (way <= 1);
  step->end = choosePosition(arrives, onFace,
                             choosePosition(where, movedBy(start, part, heading), step->end));
  return arrives;
}

INLINE Real cellsOn(Real offset) { return offset > 1 ? (Real)1 : offset < 0 ? (Real)-1 : (Real)0; }

// The cell that an offset has reached: this one or a neighbour.
INLINE Vec cellReached(const Frame* f, Position p) {
  return clamped(plus(p.cell, vec(cellsOn(p.offset.x), cellsOn(p.offset.y), cellsOn(p.offset.z))),
                 everyLane(f->lowestCell), everyLane(f->highestCell));
}

INLINE Real offsetAfter(Real offset, Real cellsOn, Real widthRatio) {
  return cellsOn > 0   ? smaller((offset - 1) * widthRatio, (Real)1)
         : cellsOn < 0 ? larger(fma(offset, widthRatio, (Real)1), (Real)0)
                       : offset;
}

// The same place as seen from `cell`. The ratios are of the old cell's widths to the new one's.
INLINE Position enter(Position p, Vec cell, Vec widthRatio) {
  const Vec on = minus(cell, p.cell);
  const Position result = {cell, vec(offsetAfter(p.offset.x, on.x, widthRatio.x),
                                     offsetAfter(p.offset.y, on.y, widthRatio.y),
                                     offsetAfter(p.offset.z, on.z, widthRatio.z))};
  return result;
}

#endif
