// A position in a mesh is a cell, and the coordinates r, s and t in it.
//
// Bit i of SHAPES says that the mesh may have cells of shape i: hexahedra, wedges, pyramids and
// tetrahedra. On a SURFACE t is 0, so the first two are quads and triangles.

#define ISOTROPIC 0
#define OPEN_FACES 1
#define MAY_TRAP 1
// A line that passes a corner takes a step for each of the cells around it.
#define LEAST_STEP 0.1f
// The velocity in a cell's coordinates is no polynomial, so only a short difference gives its
// slope.
#define LINEAR_SPAN 0x1p-7f

#define ONLY_HEXAHEDRA (SHAPES == 1)
#define ONLY_TETRAHEDRA (SHAPES == 8)
#define HAS_PYRAMIDS ((SHAPES & 4) != 0)

// A cell has its shape in the two bits above its number.
#define NUMBER_BITS 0x3fffffff
#define NO_CELL -1

typedef struct {
  Integer cell;
  Vec at;
  // The line's step starts this far outside the cell, as it may after it has passed a corner.
  Real outside;
} Position;

// Says which cells have r + s <= 1.
INLINE Mask isTriangular(Integer cell) {
  if (ONLY_HEXAHEDRA || ONLY_TETRAHEDRA) return (Integer)SHAPES == 8;
  return (cell & 0x40000000) != 0;
}

// Says which cells narrow to a point at t = 1.
INLINE Mask isPointed(Integer cell) {
  if (ONLY_HEXAHEDRA || ONLY_TETRAHEDRA || SURFACE) return (Integer)SHAPES == 8;
  return cell < 0;
}

INLINE Position movedBy(Position p, Real scale, Vec direction) {
  p.at = plusScaled(p.at, scale, direction);
  return p;
}

INLINE Position choosePosition(Mask first, Position a, Position b) {
  const Position result = {first ? a.cell : b.cell, choose(first, a.at, b.at),
                           first ? a.outside : b.outside};
  return result;
}

INLINE Vec between(Position from, Position to) { return minus(to.at, from.at); }

INLINE Place placeOf(const Position* p, int lane) {
  const uint cell = INT_LANE(p->cell, lane);
  const Place place = {cell >> 16,          cell & 0xffff,       LANE(p->outside, lane),
                       LANE(p->at.x, lane), LANE(p->at.y, lane), LANE(p->at.z, lane)};
  return place;
}

INLINE void setPlace(Position* p, int lane, Place place) {
  INT_LANE(p->cell, lane) = (uint)place.cellX << 16 | (uint)place.cellY;
  LANE(p->outside, lane) = place.cellZ;
  setLane(&p->at, lane, (float3)(place.offsetX, place.offsetY, place.offsetZ));
}
