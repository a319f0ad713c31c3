// Lines on a lattice stay in a box of point indices.

typedef struct {
  Vec low, high;
} Boundary;

INLINE Mask isBeyondBox(Boundary boundary, Position p) {
  return isOutside(p.offset, minus(boundary.low, p.cell), minus(boundary.high, p.cell));
}

INLINE Mask isBeyond(const Sampler* s, const Domain* d, Boundary boundary, Position p) {
  return isBeyondBox(boundary, p);
}

INLINE Position ontoBoundary(Boundary boundary, Position p) {
  p.offset = clamped(p.offset, minus(boundary.low, p.cell), minus(boundary.high, p.cell));
  return p;
}

INLINE Boundary boxOf(float3 low, float3 high) {
  const Boundary box = {everyLane(low), everyLane(high)};
  return box;
}

INLINE Mask isOutsideDomain(const Sampler* s, const Domain* d, Position p) {
  const Boundary box = boxOf(d->low, d->high);
  return CELLWISE ? isBeyondBox(box, p) : isOutside(indexOf(p), box.low, box.high);
}

INLINE Real wayToBoundary(const Domain* d, Position p, Vec heading, float beyond) {
  const Vec low = minus(indexOf(p), everyLane(d->low - beyond)),
            high = minus(everyLane(d->high + beyond), indexOf(p));
  const Vec rates =
      over(heading, vec(heading.x > 0 ? high.x : -low.x, heading.y > 0 ? high.y : -low.y,
                        heading.z > 0 ? high.z : -low.z));
  return 1 / larger(larger(rates.x, rates.y), larger(rates.z, (Real)FLT_MIN));
}

INLINE Boundary boundaryFor(const Domain* d, Position p, Mask isBlocked) {
  const Boundary box = boxOf(d->low, d->high);
  const Boundary result = {
      choose(isBlocked, clamped(plus(p.cell, lowFaces(d, p.cell)), box.low, box.high), box.low),
      choose(isBlocked, clamped(plus(p.cell, highFaces(d, p.cell)), box.low, box.high), box.high)};
  return result;
}

INLINE Mask admitSeed(const Domain* d, Position* seed) {
  const Mask isOutside = isBeyondBox(boxOf(d->low - (1e-4f + 0x1p-22f * fabs(d->low)),
                                           d->high + (1e-4f + 0x1p-22f * fabs(d->high))),
                                     *seed);
  const Position p = ontoBoundary(boxOf(d->low, d->high), *seed);
  // A seed on a face keeps its cell, since the host has chosen the side that is valid.
  *seed = CELLWISE ? inReachableCell(d, p) : normalized(p);
  return isOutside;
}
