// One block of hexahedra, which needs no records. A cell has the number of its first point.

INLINE int cellOfRank(const Domain* d, uint rank) { return d->cells[rank]; }

INLINE uint8 pointsOf(const Domain* d, int cell) {
  const uint4 low = (uint)cell + (uint4)(0, 1, d->mesh.strides.y, d->mesh.strides.y + 1);
  return (uint8)(low, low + d->mesh.strides.z);
}

INLINE void requestRecord(const Domain* d, int cell) {}

INLINE Twin twinOf(const Domain* d, int cell, int face) {
  const int axis = face < 3 ? face : face - 3;
  const uint4 strides = d->mesh.strides;
  const uint stride = axis == 0 ? 1 : axis == 1 ? strides.y : strides.z;
  const uint period = axis == 0 ? strides.y : axis == 1 ? strides.z : strides.w;
  const uint along = (uint)cell % period;
  const bool isOpen = face < 3 ? along < stride : along >= period - 2 * stride;
  const int first = face < 3 ? 1 << axis : 0;
  const Twin twin = {isOpen     ? NO_CELL
                     : face < 3 ? cell - (int)stride
                                : cell + (int)stride,
                     CORNERS(first, first | (axis == 0 ? 2 : 1), first | (axis == 2 ? 2 : 4))};
  return twin;
}
