// A cell's faces. Faces 0 to 2 are r = 0, s = 0 and t = 0. Faces 3 to 5 are where these are 1:
//
//   hexahedron   r           s           t
//   wedge        r + s       the same    t
//   pyramid      r + t       s + t       t, just the apex
//   tetrahedron  r + s + t   the same    the same
//
// Where two faces are the same, the first is always chosen.

INLINE bool mayHaveFace(int face) { return SURFACE ? face % 3 < 2 : !ONLY_TETRAHEDRA || face < 4; }

#define FOR_FACES(face) \
  _Pragma("unroll") for (int face = 0; face < 6; ++face) if (mayHaveFace(face))

// Gives a vector's part through a face, outward.
INLINE Real outward(Integer cell, Vec v, int face) {
  const Real own = face % 3 == 0 ? v.x : face % 3 == 1 ? v.y : v.z;
  if (face < 3) return -own;
  if (face == 5) return isTriangular(cell) & isPointed(cell) ? v.x + v.y + v.z : own;
  const Real inPlane = isTriangular(cell) ? v.x + v.y : own;
  return isPointed(cell) ? inPlane + v.z : inPlane;
}

INLINE Real pastFace(Position p, int face) {
  return face < 3 ? outward(p.cell, p.at, face) : outward(p.cell, p.at, face) - 1;
}

// The result is 0 within the cell.
INLINE Real pastCell(Position p) {
  Real farthest = 0;
  FOR_FACES(face) farthest = larger(pastFace(p, face), farthest);
  return farthest;
}

// Moves a position to within `slack` of its cell.
INLINE Position intoCell(Position p, Real slack) {
  const Real most = 1 + slack;
  p.at = clamped(p.at, vec(0 - slack, 0 - slack, 0 - slack), vec(most, most, most));
  if (ONLY_HEXAHEDRA) return p;
  const Real sum = larger(outward(p.cell, p.at, 3), outward(p.cell, p.at, 4));
  const Vec shrunk = scaled(most / sum, p.at);
  p.at = choose(sum > most, vec(shrunk.x, shrunk.y, isPointed(p.cell) ? shrunk.z : p.at.z), p.at);
  return p;
}

// Finds the face that a straight move passes first, within `most` times the move.
INLINE Approach straightToFace(Position p, Vec move, Vec first, Vec last, float beyond,
                               float most) {
  Approach a = {most, 1, 1, 1, 1};
  FOR_FACES(face) {
    const Real room = beyond - pastFace(p, face), change = outward(p.cell, move, face);
    const Mask isEarlier = (change > 0) & (room * a.change < a.room * change);
    a.room = isEarlier ? room : a.room;
    a.change = isEarlier ? change : a.change;
    a.first = isEarlier ? outward(p.cell, first, face) : a.first;
    a.last = isEarlier ? outward(p.cell, last, face) : a.last;
  }
  return a;
}

INLINE Real wayToFace(const Domain* d, Position p, Vec heading, float beyond, float most) {
  const Approach a = straightToFace(p, heading, heading, heading, beyond, most);
  return larger(a.room / a.change, (Real)0);
}

// A pyramid's Jacobian changes over the distance from its apex.
INLINE Real safeWay(Position p, Vec heading, Real way) {
  if (!HAS_PYRAMIDS) return way;
  const Real most = fma((Real)0.35f, fabs(1 - p.at.z), (Real)1e-3f) * inverseRoot(squared(heading));
  return isPointed(p.cell) & !isTriangular(p.cell) ? smaller(most, way) : way;
}

INLINE Approach approachToFace(const Domain* d, Position p, Vec move, Vec first, Vec last,
                               float beyond) {
  const Approach a = straightToFace(p, move, first, last, beyond, 1);
  return approach(larger(a.room, (Real)1e-7f), a.change, a.first, a.last);
}

// A line that is still on its way to the right cell must not be pushed into this one.
INLINE Real slackOf(Position p, float slack) { return slack > 0 ? slack + p.outside : (Real)0; }

INLINE Mask isBeyondOwnCell(const Domain* d, Position p, float slack) {
  return pastCell(p) > slackOf(p, slack);
}

INLINE Position intoOwnCell(const Domain* d, Position p, float slack) {
  return intoCell(p, slackOf(p, slack));
}
