// Turns seeds into live lines. Lines that start near each other share cache lines, so a counting
// sort puts the seeds in Morton order.

kernel void binSeeds(Batch batch, global const Place* seeds, global uint* binSizes,
                     global uint* ranks) {
  const uint seed = get_global_id(0);
  if (seed < batch.seedCount) ranks[seed] = atomic_inc(&binSizes[sortKey(seeds[seed], batch.bins)]);
}

// With one bin an axis, the seeds stay in their order and binSeeds need not have run.
kernel void startLines(Batch batch, global const Place* seeds, global const ulong* binStarts,
                       global const uint* ranks, global ParkedLine* live) {
  const uint seed = get_global_id(0);
  if (seed >= batch.seedCount) return;
  ParkedLine line = {seeds[seed]};
  uint slot =
      batch.bins.perAxis > 1 ? binStarts[sortKey(line.place, batch.bins)] + ranks[seed] : seed;
  if (batch.hasForward) {
    line.id = halfId(seed, false);
    live[slot] = line;
    slot += batch.seedCount;
  }
  if (batch.hasBackward) {
    line.id = halfId(seed, true);
    live[slot] = line;
  }
}
