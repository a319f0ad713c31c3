// Loads the cells of all of a work-item's lines together.
//
// A step is one long chain of dependent operations. A GPU hides that behind other work-items. A
// CPU's work-item takes several bundles through each phase in turn, so that their chains overlap.

#if BUNDLES == 1
// With no real loop, the bundle can live in registers. The loop ends by a flag, because AMD's
// compiler does not fold a private pointer's comparison with null.
#define FOR_EACH(bundle)                        \
  for (bool isDue = true; isDue; isDue = false) \
    for (Bundle* bundle = bundles; isDue; isDue = false)
#else
#define FOR_EACH(bundle) \
  _Pragma("unroll 1") for (Bundle* bundle = bundles; bundle < bundles + bundleCount; ++bundle)
#endif

// Short fixed steps meet every cell on their way, so a CPU can ask for each well before it is due.
INLINE bool looksAhead(const Limits* limits) {
  return LANES > 1 && !CELLWISE && STEPPING == Stepping_fixed_length && limits->firstStep <= 0.5f;
}

// Gives a bit for each lane of the mask, at the lane's number among the work-item's lines.
INLINE ulong lineBits(const Bundle* b, Mask mask) {
  return (ulong)laneBits(mask) << (BUNDLES == 1 ? 0 : b->firstBit);
}

INLINE void loadCells(Bundle* bundles, const Domain* d, const Limits* limits, ulong stale) {
  if (LANES == 1) {
    if (stale) loadCell(&bundles->sampler, d, 0);
    return;
  }
  // All the cells are asked for before any is needed, so their cache misses overlap.
  for (ulong left = looksAhead(limits) ? 0 : stale; left != 0; left &= left - 1)
    requestCell(&bundles[lowestBit(left) / LANES].sampler, d, lowestBit(left) % LANES);
  for (ulong left = stale; left != 0; left &= left - 1)
    loadCell(&bundles[lowestBit(left) / LANES].sampler, d, lowestBit(left) % LANES);
}

OUTLINED void loadOwnCells(Bundle* bundles, int bundleCount, const Domain* d,
                           const Limits* limits) {
  ulong stale = 0;
  FOR_EACH(b) stale |= lineBits(b, aim(&b->sampler, d, b->line.position));
  loadCells(bundles, d, limits, stale);
  FOR_EACH(b) measureCells(&b->sampler, d);
}
