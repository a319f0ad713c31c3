// The way from one cell to the next. A place on a face is carried over by the face's corners, so no
// line leaks between cells, however thin they are.

INLINE Vec cornerAt(Integer corners, int which) {
  const Integer code = corners >> 3 * which;
  return vec(toReal(code & 1), toReal(code >> 1 & 1), toReal(code >> 2 & 1));
}

// Gives the coordinates on the twin of a place on a face across r, s or t.
INLINE Vec onTwin(Vec at, Integer axis, Integer corners) {
  const Vec first = cornerAt(corners, 0);
  const Real u = axis == 0 ? at.y : at.x, v = axis == 2 ? at.y : at.z;
  return plusScaled(plusScaled(first, u, minus(cornerAt(corners, 1), first)), v,
                    minus(cornerAt(corners, 2), first));
}

INLINE Vec alongAxis(Integer axis, Vec x, Vec y, Vec z) {
  return choose(axis == 0, x, choose(axis == 1, y, z));
}

// Looks beyond the open faces that these lanes have passed. `next` gets the cells that it finds.
OUTLINED void searchBeyond(Sampler* s, const Domain* d, Position end, Vec direction,
                           Integer exitFace, Mask where, Integer* next) {
  direction = scaled(inverseRoot(squaredAboveZero(direction)), direction);
  const Vec warp = warpAt(s, end);
  Real farthest = 0;
  FOR_FACES(face) {
    const Real gap = THIN_GAP - outward(end.cell, warp, face % 3);
    farthest = exitFace == face ? gap / fabs(outward(end.cell, direction, face)) : farthest;
  }
  farthest = smaller(farthest, (Real)0.25f);
  const Vec offset = evaluate(&s->map, end), heading = headingAt(s, d, end, direction);
  FOR_LANES(lane, where) {
    const Query query = {
        (int3)(INT_LANE(s->cornerX, lane), INT_LANE(s->cornerY, lane), INT_LANE(s->cornerZ, lane)),
        laneOf(offset, lane), INT_LANE(end.cell, lane), laneOf(heading, lane),
        LANE(farthest, lane)};
    const Found found = locate(*d, query);
    INT_LANE(*next, lane) = found.cell;
    setLane(&s->entry, lane, found.at);
  }
  s->overshoot = choose(where, everyLane(0), s->overshoot);
}

OUTLINED Mask aimAtNext(Sampler* s, const Domain* d, Position end, Vec direction, Mask moves,
                        uint turn) {
  Real past = 0;
  Integer exitFace = 0;
  FOR_FACES(face) {
    exitFace = pastFace(end, face) > past ? (Integer)face : exitFace;
    past = larger(pastFace(end, face), past);
  }
  const Mask passes = moves & (past > 0);
  Integer next = NO_CELL, corners = 0;
  FOR_LANES(lane, passes) {
    const Twin twin = twinOf(d, INT_LANE(end.cell, lane), INT_LANE(exitFace, lane));
    INT_LANE(next, lane) = twin.cell;
    INT_LANE(corners, lane) = twin.corners;
    if (LANES > 1 && twin.cell != NO_CELL) requestRecord(d, twin.cell);
  }
  const Integer axis = exitFace < 3 ? exitFace : exitFace - 3;
  const Matrix edges = derivatives(&s->map, end);
  s->entry = onTwin(end.at, axis, corners);
  s->overshoot = scaled(exitFace < 3 ? -past : past, alongAxis(axis, edges.x, edges.y, edges.z));

  // A GPU's lines search together at every so many tries, since all of a warp waits for each
  // search.
  const bool maySearch = LANES > 1 || EXPLAINS || ((turn + 1) & (d->mesh.searchPeriod - 1)) == 0;
  const Mask seeks = passes & (next == NO_CELL) & (past > d->skin);
  if (__builtin_expect(maySearch && anyLane(seeks), 0))
    searchBeyond(s, d, end, direction, exitFace, seeks, &next);
  s->crosses = next != NO_CELL;
  s->waits = maySearch ? (Mask)0 : seeks;
  s->hasLeft = seeks & !s->waits & !s->crosses;
  s->cell = s->crosses ? next : end.cell;
  return s->crosses;
}

INLINE Mask waitsToSearch(const Sampler* s) { return s->waits; }
INLINE Mask hasLeftDomain(const Sampler* s) { return s->hasLeft; }

// Near a corner, or in a thin cell, the result may lie outside. The next steps then walk on.
INLINE Position enterNext(const Sampler* s, const Domain* d, Position end) {
  const Position onFace = {s->cell, s->entry, 0};
  Position p = choosePosition(s->crosses, movedBy(onFace, 1, inCell(s, onFace, s->overshoot)), end);
  // The cell beyond a corner may be land, to which no open face leads.
  if (STAGGERED) p = choosePosition(s->crosses, intoCell(p, 0), p);
  p.outside = pastCell(p);
  const Mask isFar = p.outside > 0.5f;
  if (!anyLane(isFar)) return p;
  p.outside = smaller(p.outside, (Real)0.5f);
  return choosePosition(isFar, intoCell(p, 0.5f), p);
}
