// All of a lattice's cells share their axes, so any position serves as a landmark.

INLINE Position landmarkAt(const Sampler* s, const Domain* d, Position p) { return p; }

INLINE Vec fromLandmark(const Sampler* s, const Domain* d, Position landmark, Position p) {
  return plus(withinTurn(d, minus(p.cell, landmark.cell)), minus(p.offset, landmark.offset));
}

INLINE Vec headingAt(const Sampler* s, const Domain* d, Position p, Vec direction) {
  return direction;
}
