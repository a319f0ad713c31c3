// A position on a lattice is a cell's indices and an offset from its lowest corner. A single float
// would swallow small steps far along an axis.

#define OPEN_FACES 0
#define MAY_TRAP 0
#define LEAST_STEP 1
#define CURVED (COORDINATES != Coordinates_cartesian)
// The velocity is linear along each axis, unless those are curved.
#define LINEAR_SPAN (CURVED ? 0x1p-7f : 0.5f)

typedef struct {
  Vec cell, offset;
} Position;

INLINE Vec indexOf(Position p) { return plus(p.cell, p.offset); }

INLINE Position normalized(Position p) {
  const Vec whole = floored(p.offset);
  const Position result = {plus(p.cell, whole), minus(p.offset, whole)};
  return result;
}

// Gives the same place as an offset from another cell's corner.
INLINE Position seenFrom(Vec cell, Position p) {
  const Position result = {cell, plus(p.offset, minus(p.cell, cell))};
  return result;
}

INLINE Position movedBy(Position p, Real scale, Vec direction) {
  p.offset = plusScaled(p.offset, scale, direction);
  return p;
}

INLINE Position choosePosition(Mask first, Position a, Position b) {
  const Position result = {choose(first, a.cell, b.cell), choose(first, a.offset, b.offset)};
  return result;
}

INLINE Vec between(Position from, Position to) {
  return plus(minus(to.cell, from.cell), minus(to.offset, from.offset));
}

INLINE Place placeOf(const Position* p, int lane) {
  const Place place = {LANE(p->cell.x, lane),   LANE(p->cell.y, lane),   LANE(p->cell.z, lane),
                       LANE(p->offset.x, lane), LANE(p->offset.y, lane), LANE(p->offset.z, lane)};
  return place;
}

INLINE void setPlace(Position* p, int lane, Place place) {
  LANE(p->cell.x, lane) = place.cellX;
  LANE(p->cell.y, lane) = place.cellY;
  LANE(p->cell.z, lane) = place.cellZ;
  LANE(p->offset.x, lane) = place.offsetX;
  LANE(p->offset.y, lane) = place.offsetY;
  LANE(p->offset.z, lane) = place.offsetZ;
}
