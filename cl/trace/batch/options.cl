// The kernels that only some options need.

// Packs one part of the tips: their points, their measures or their marks.
kernel void packTips(Batch batch, uint part, uint isMeasures, global const float* restrict tips,
                     global const LineEnd* restrict ends, global const ulong* restrict offsets,
                     global float* restrict packed) {
  const uint seed = get_global_id(0);
  if (seed >= batch.seedCount) return;
  const size_t first = offsets[seed] - offsets[0], count = offsets[seed + 1] - offsets[seed];
  if (count == 0) return;
  const uint last = halfId(seed, !batch.hasForward);
  const bool isLoop = batch.hasForward && batch.hasBackward && ends[last].reason == BACK_AT_SEED;
  // A loop begins where it ends, but with no length or time.
  const float3 start = vload3((size_t)batch.parts * (isLoop ? last : last ^ 1) + part, tips);
  vstore3(isLoop && isMeasures ? (float3)0 : start, first, packed);
  if (count > 1) vstore3(vload3((size_t)batch.parts * last + part, tips), first + 1, packed);
}

// Forgets the points of the halves that are to be traced again.
kernel void dropChunks(Round round, global const LineEnd* ends, global Chunk* chunks) {
  if (get_global_id(0) >= round.lineCount) return;
  global Chunk* chunk = &chunks[round.chunkBase + get_global_id(0)];
  if (ends[chunk->id].reason == 0) chunk->count = 0;
}

// A point's measures start with its length and its time. The conversion has two factors, since
// their product alone may not fit a float.
kernel void convertMeasure(ulong count, uint which, float2 factors,
                           global const float* restrict measures, global float* restrict out) {
  const size_t point = get_global_id(0);
  if (point < count) out[point] = measures[3 * point + which] * factors.s0 * factors.s1;
}
