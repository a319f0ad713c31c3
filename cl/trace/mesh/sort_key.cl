// Seeds in a mesh are sorted by their positions, which order the cells in memory too.

INLINE uint sortKey(Place seed, SeedBins bins) {
  return mortonCode((float3)(seed.offsetX, seed.offsetY, seed.offsetZ), bins);
}
