// The six faces of a lattice's cell, and the ways across them.

// These give the offsets of a cell's faces. Cell data reaches past its outer samples.
INLINE Vec lowFaces(const Domain* d, Vec cell) {
  return vec(cell.x == d->lowestCell.x ? (Real)d->lowestFace.x : (Real)0,
             cell.y == d->lowestCell.y ? (Real)d->lowestFace.y : (Real)0,
             cell.z == d->lowestCell.z ? (Real)d->lowestFace.z : (Real)0);
}

INLINE Vec highFaces(const Domain* d, Vec cell) {
  return vec(cell.x == d->highestCell.x ? (Real)d->highestFace.x : (Real)1,
             cell.y == d->highestCell.y ? (Real)d->highestFace.y : (Real)1,
             cell.z == d->highestCell.z ? (Real)d->highestFace.z : (Real)1);
}

// Gives the distances from a position to `beyond` the three faces that lie in this direction.
INLINE Vec roomToward(const Domain* d, Position p, Vec direction, float beyond) {
  const Vec low = minus(p.offset, lowFaces(d, p.cell)),
            high = minus(highFaces(d, p.cell), p.offset);
  return plus(vec(direction.x > 0 ? high.x : low.x, direction.y > 0 ? high.y : low.y,
                  direction.z > 0 ? high.z : low.z),
              everyLane(beyond));
}

INLINE Real wayToFace(const Domain* d, Position p, Vec heading, float beyond, float most) {
  const Vec room = roomToward(d, p, heading, beyond);
  const Real way =
      smaller(room.x / fabs(heading.x),
              smaller(room.y / fabs(heading.y), smaller(room.z / fabs(heading.z), (Real)most)));
  return larger(way, (Real)0);
}

INLINE Real safeWay(Position p, Vec heading, Real way) { return way; }

INLINE Approach approachToFace(const Domain* d, Position p, Vec move, Vec first, Vec last,
                               float beyond) {
  const Vec room = roomToward(d, p, move, beyond);
  return earlier(approach(room.x, move.x, first.x, last.x),
                 earlier(approach(room.y, move.y, first.y, last.y),
                         approach(room.z, move.z, first.z, last.z)));
}

INLINE Mask isBeyondOwnCell(const Domain* d, Position p, float slack) {
  return isOutside(p.offset, minus(lowFaces(d, p.cell), everyLane(slack)),
                   plus(highFaces(d, p.cell), everyLane(slack)));
}

INLINE Position intoOwnCell(const Domain* d, Position p, float slack) {
  p.offset = clamped(p.offset, minus(lowFaces(d, p.cell), everyLane(slack)),
                     plus(highFaces(d, p.cell), everyLane(slack)));
  return p;
}

INLINE Real cellsOn(Real offset) { return offset > 1 ? (Real)1 : offset < 0 ? (Real)-1 : (Real)0; }

// Gives the cell that an offset has reached: its own or a neighbour.
INLINE Vec cellReached(const Domain* d, Position p) {
  return reachableCell(
      d, plus(p.cell, vec(cellsOn(p.offset.x), cellsOn(p.offset.y), cellsOn(p.offset.z))));
}

// Keeps a step from crossing several faces at once where values are on faces. The cell beyond a
// corner may be land, to which no open face leads.
INLINE Position throughOneFace(Position p) {
  if (!STAGGERED) return p;
  const Vec inside = clamped(p.offset, everyLane(0), everyLane(1)), past = minus(p.offset, inside);
  const Real x = fabs(past.x), y = fabs(past.y), z = fabs(past.z);
  const Mask isX = (x >= y) & (x >= z), isY = !isX & (y >= z);
  p.offset = vec(isX ? p.offset.x : inside.x, isY ? p.offset.y : inside.y,
                 isX | isY ? inside.z : p.offset.z);
  return p;
}

OUTLINED Mask aimAtNext(Sampler* s, const Domain* d, Position end, Vec direction, Mask moves,
                        uint turn) {
  leaveCell(&s->metric);
  s->nextCell = choose(moves, cellReached(d, throughOneFace(end)), end.cell);
  passPole(s, d, end, moves);
  end.cell = s->nextCell;
  return aim(s, d, end);
}

INLINE Real offsetAfter(Real offset, Real cellsOn, Real widthRatio) {
  return cellsOn > 0   ? smaller((offset - 1) * widthRatio, (Real)1)
         : cellsOn < 0 ? larger(fma(offset, widthRatio, (Real)1), (Real)0)
                       : offset;
}

INLINE Position enterNext(const Sampler* s, const Domain* d, Position end) {
  end = throughOneFace(end);
  const Vec on = minus(s->nextCell, end.cell), ratio = widthRatio(&s->metric);
  const Position result = {s->nextCell, vec(offsetAfter(end.offset.x, on.x, ratio.x),
                                            offsetAfter(end.offset.y, on.y, ratio.y),
                                            offsetAfter(end.offset.z, on.z, ratio.z))};
  return afterPole(s, result);
}

// Gives the part of a move, of at most one cell, after which it meets a face, or 1.
INLINE Real partToFace(Real offset, Real move) {
  return smaller(fabs((move > 0 ? 1 - offset : offset) / move), (Real)1);
}

// The result is half way through the cell. Where the move crosses fewer cells, it is in the last.
INLINE Position inCrossedCell(Position p, Vec move, int which) {
  const Real x = partToFace(p.offset.x, move.x), y = partToFace(p.offset.y, move.y),
             z = partToFace(p.offset.z, move.z);
  const Real middle = larger(smaller(x, y), smaller(larger(x, y), z));
  const Real outer = which == 0 ? smaller(x, smaller(y, z)) : larger(x, larger(y, z));
  return movedBy(p, 0.5f * (middle + outer), move);
}
