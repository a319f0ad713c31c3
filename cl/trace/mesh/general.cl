// A table of cells of any shape. A record has eight points, six twins, and their corners.

INLINE global const uint* recordOf(const Domain* d, int cell) {
  return d->cells + 16 * (size_t)(cell & NUMBER_BITS);
}

INLINE int cellOfRank(const Domain* d, uint rank) {
  return rank | (recordOf(d, rank)[15] & ~NUMBER_BITS);
}

INLINE uint8 pointsOf(const Domain* d, int cell) {
  global const uint4* record = (global const uint4*)recordOf(d, cell);
  return (uint8)(record[0], record[1]);
}

INLINE void requestRecord(const Domain* d, int cell) { requestMemory(recordOf(d, cell)); }

INLINE Twin twinOf(const Domain* d, int cell, int face) {
  global const uint* record = recordOf(d, cell);
  const Twin twin = {record[8 + face],
                     face < 3 ? record[14] >> 9 * face : record[15] >> 9 * (face - 3)};
  return twin;
}
