// A pathline gains only a few points in a leg, so each round's points are gathered at once, and get
// their attributes while the leg's snapshots are on the device.

kernel void countChunks(Round round, global const Chunk* chunks, global uint* counts) {
  const uint slot = get_global_id(0);
  if (slot < round.lineCount) counts[slot] = chunks[round.chunkBase + slot].count;
}

kernel void gatherChunks(Round round, global const float* restrict points,
                         global const ulong* restrict starts, global float* restrict gathered) {
  const uint slot = get_global_id(0);
  if (slot >= round.lineCount) return;
  global const float* from = points + slotStart(round, slot);
  for (ulong i = 3 * starts[slot]; i < 3 * starts[slot + 1]; ++i, from += COORDINATE_STRIDE)
    gathered[i] = *from;
}

// A snapshot with no weight does not count, even if it has a NaN.
INLINE float blended(float from, float to, float part) {
  return part <= 0 ? from : part >= 1 ? to : mix(from, to, part);
}

// Interpolates an attribute between its values in two snapshots. With `isMagnitude`, those are
// vectors, and the result is their length.
kernel void blendSnapshots(ulong count, uint components, uint isMagnitude,
                           global const float* restrict measures, global const float* restrict from,
                           global const float* restrict to, global float* restrict out) {
  const size_t point = get_global_id(0);
  if (point >= count) return;
  float magnitude = 0;
  for (size_t i = point * components; i < (point + 1) * components; ++i) {
    const float value = blended(from[i], to[i], measures[3 * point + 2]);
    if (isMagnitude) {
      magnitude = hypot(magnitude, value);
    } else {
      out[i] = value;
    }
  }
  if (isMagnitude) out[point] = magnitude;
}
