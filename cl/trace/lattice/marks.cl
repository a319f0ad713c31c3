// A point's mark is its index, wrapped and counted from the first cell. Its whole part is the cell
// that the line was in, so a point on a face is sampled from the side that is valid.

// Keeps an index within its cell, in spite of rounding. The outer cells reach past their samples.
INLINE Real indexWithin(Real cell, Real offset, float lastCell) {
  const Real index = larger(cell + offset, cell > 0 ? cell : (Real)-INFINITY);
  return smaller(index, cell < lastCell ? (cell + 1) * (1 - 0x1p-24f) : (Real)INFINITY);
}

INLINE Vec markOf(const Domain* d, Position p) {
  // A step that crosses cells may land a line in any of them.
  if (!CELLWISE) p = seenFrom(reachableCell(d, normalized(p).cell), p);
  Wrap unused;
  const Vec cell = minus(storedCell(&unused, d, p.cell), everyLane(d->firstCell));
  const float3 last = d->lastCell - d->firstCell;
  return vec(indexWithin(cell.x, p.offset.x, last.x), indexWithin(cell.y, p.offset.y, last.y),
             indexWithin(cell.z, p.offset.z, last.z));
}
