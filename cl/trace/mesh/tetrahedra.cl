// A table of tetrahedra. A record has four points and four twins.

INLINE int cellOfRank(const Domain* d, uint rank) { return rank; }

INLINE uint8 pointsOf(const Domain* d, int cell) {
  const uint4 points = ((global const uint4*)d->cells)[2 * (size_t)cell];
  return points.s01203000;
}

INLINE void requestRecord(const Domain* d, int cell) { requestMemory(d->cells + 8 * (size_t)cell); }

// Both cells list a face's points in one order, so the twin's face settles its corners.
INLINE Twin twinOf(const Domain* d, int cell, int face) {
  const uint entry = d->cells[8 * (size_t)cell + 4 + face], otherFace = entry >> 30;
  const Twin twin = {entry == UINT_MAX ? NO_CELL : (int)(entry & NUMBER_BITS),
                     otherFace < 2 ? (otherFace == 0 ? CORNERS(0, 2, 4) : CORNERS(0, 1, 4))
                                   : (otherFace == 2 ? CORNERS(0, 1, 2) : CORNERS(1, 2, 4))};
  return twin;
}
