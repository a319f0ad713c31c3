// Seeds on a lattice are sorted by their cells' indices, which order the cells in memory too.

INLINE uint sortKey(Place seed, SeedBins bins) {
  return mortonCode((float3)(seed.cellX, seed.cellY, seed.cellZ), bins);
}
