// Lines in a mesh end on a face of their cell, or on the box that they are to stay in.

// A line ends when it is this far outside its cell.
typedef Real Boundary;

INLINE Mask isOutsideBox(const Domain* d, Vec point) {
  return isOutside(point, everyLane(d->low - 0x1p-22f * fmax(fabs(d->low), 4)),
                   everyLane(d->high + 0x1p-22f * fmax(fabs(d->high), 4)));
}

INLINE Mask isOutsideDomain(const Sampler* s, const Domain* d, Position p) {
  return d->isBounded ? isOutsideBox(d, localPoint(s, d, p)) : (Mask)0;
}

INLINE Boundary boundaryFor(const Domain* d, Position p, Mask isBlocked) {
  return isBlocked ? p.outside + 0.2f * d->skin : (Real)INFINITY;
}

INLINE Mask isBeyond(const Sampler* s, const Domain* d, Boundary boundary, Position p) {
  return isOutsideDomain(s, d, p) | (pastCell(p) > boundary);
}

INLINE Position ontoBoundary(Boundary boundary, Position p) {
  return choosePosition(boundary < INFINITY, intoCell(p, 0), p);
}

// A seed comes with its whole coordinates over 32 in `at`, and ten more bits of each in `cell`.
INLINE Mask admitSeed(const Domain* d, Position* seed) {
  Integer cells;
  const Vec point = scaled(32 * d->mesh.unit, seed->at);
  Vec rest;
#pragma unroll 1
  for (int lane = 0; lane < LANES; ++lane) {
    const int3 bits = (int3)(INT_LANE(seed->cell, lane)) >> (int3)(0, 10, 20) & 1023;
    const Query query = {32 * convert_int3(laneOf(seed->at, lane)),
                         convert_float3(bits) * (d->mesh.unit / 32), NO_CELL};
    const Found found = locate(*d, query);
    INT_LANE(cells, lane) = found.cell;
    setLane(&seed->at, lane, found.at);
    setLane(&rest, lane, query.offset);
  }
  seed->cell = cells == NO_CELL ? (Integer)cellOfRank(d, 0) : cells;
  return (cells == NO_CELL) | isOutsideBox(d, plus(point, rest));
}
