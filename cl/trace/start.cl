// Turns seeds into live lines. Lines that start near each other share cache lines, so a counting
// sort puts the seeds in Morton order.

// Puts two zero bits after each of the low ten.
INLINE uint spreadBits(uint bits) {
  bits = (bits | bits << 16) & 0x030000ff;
  bits = (bits | bits << 8) & 0x0300f00f;
  bits = (bits | bits << 4) & 0x030c30c3;
  return (bits | bits << 2) & 0x09249249;
}

INLINE uint binOf(Place seed, Batch batch) {
  const float3 along =
      ((float3)(seed.cellX, seed.cellY, seed.cellZ) - batch.firstCell) * batch.binsPerCell;
  const uint3 bin = convert_uint3(clamp(along, 0.0f, (float)(batch.binsPerAxis - 1)));
  return spreadBits(bin.x) | spreadBits(bin.y) << 1 | spreadBits(bin.z) << 2;
}

kernel void binSeeds(Batch batch, global const Place* seeds, global uint* binSizes,
                     global uint* ranks) {
  const uint seed = get_global_id(0);
  if (seed < batch.seedCount) ranks[seed] = atomic_inc(&binSizes[binOf(seeds[seed], batch)]);
}

// With one bin an axis, the seeds stay in their order and binSeeds need not have run.
kernel void startLines(Batch batch, global const Place* seeds, global const ulong* binStarts,
                       global const uint* ranks, global ParkedLine* live) {
  const uint seed = get_global_id(0);
  if (seed >= batch.seedCount) return;
  ParkedLine line = {seeds[seed]};
  uint slot = batch.binsPerAxis > 1 ? binStarts[binOf(line.place, batch)] + ranks[seed] : seed;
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
