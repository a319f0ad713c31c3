// Joins the chunks of all rounds into lines, in seed order.

// A line with both halves runs with the flow. A single half runs from its seed.
INLINE bool isReversed(Round round, Chunk chunk) {
  return round.hasForward && isBackward(chunk.id);
}

kernel void summarizeLines(Batch batch, global const LineEnd* ends, global LineSummary* summaries,
                           global uint* pointCounts) {
  const uint seed = get_global_id(0);
  if (seed >= batch.seedCount) return;
  LineEnd forward = {0}, backward = {0};
  if (batch.hasForward) forward = ends[halfId(seed, false)];
  if (batch.hasBackward) backward = ends[halfId(seed, true)];
  const LineSummary summary = {batch.hasForward ? backward.steps : 0,
                               backward.steps + forward.steps, forward.reason, backward.reason};
  summaries[seed] = summary;
  const bool outside = forward.reason == SEED_OUTSIDE || backward.reason == SEED_OUTSIDE;
  pointCounts[seed] = outside ? 0 : backward.steps + 1 + forward.steps;
}

// Where a chunk's first point goes, in floats from the batch's first point.
INLINE long destinationOf(Round round, Chunk chunk, global const ulong* offsets,
                          global const LineSummary* summaries) {
  const uint seed = seedOf(chunk.id);
  const long seedPoint = offsets[seed] - offsets[0] + summaries[seed].seed_place;
  return 3 * (isReversed(round, chunk) ? seedPoint - chunk.first : seedPoint + chunk.first);
}

#if LANES == 1

// A group transposes TILE steps of TILE slots in local memory, so loads and stores both coalesce.
kernel void packChunks(Round round, global const float* restrict points,
                       global const Chunk* restrict chunks, global const ulong* restrict offsets,
                       global const LineSummary* restrict summaries,
                       global float* restrict packed) {
  local float tile[TILE][3 * TILE + 1];  // the odd width avoids bank conflicts
  local long destinations[TILE];
  local int counts[TILE], strides[TILE];

  const uint tilesPerSlot = round.capacity / TILE;
  const uint column = get_local_id(0) % TILE, firstRow = get_local_id(0) / TILE;
  const uint slot = get_group_id(0) / tilesPerSlot * TILE + column;
  const int firstStep = get_group_id(0) % tilesPerSlot * TILE;
  Chunk chunk = {0};
  if (slot < round.lineCount) chunk = chunks[round.chunkBase + slot];
  const int count = (int)chunk.count - firstStep;

  if (firstRow == 0) {
    const int stride = isReversed(round, chunk) ? -3 : 3;
    counts[column] = count;
    strides[column] = stride;
    destinations[column] = destinationOf(round, chunk, offsets, summaries) + stride * firstStep;
  }
  global const float* from = points + slotStart(round, slot) + firstStep * POINT_STRIDE;
#pragma unroll
  for (int row = 0; row < 3 * TILE; row += GROUP_SIZE / TILE) {
    const int value = row + firstRow;
    tile[column][value] = value < 3 * count ? from[value * TILE] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int line = firstRow; line < TILE; line += GROUP_SIZE / TILE) {
#pragma unroll
    for (int third = 0; third < 3; ++third) {
      const int value = third * TILE + column, step = value / 3;
      if (step < counts[line]) {
        packed[destinations[line] + step * strides[line] + value % 3] = tile[line][value];
      }
    }
  }
}

#else

kernel void packChunks(Round round, global const float* restrict points,
                       global const Chunk* restrict chunks, global const ulong* restrict offsets,
                       global const LineSummary* restrict summaries,
                       global float* restrict packed) {
  const uint slot = get_global_id(0);
  if (slot >= round.lineCount) return;
  const Chunk chunk = chunks[round.chunkBase + slot];
  global const float* from = points + slotStart(round, slot);
  global float* to = packed + destinationOf(round, chunk, offsets, summaries);
  if (isReversed(round, chunk)) {
    for (long i = 0; i < chunk.count; ++i) vstore3(vload3(i, from), 0, to - 3 * i);
  } else {
    for (long i = 0; i < 3 * chunk.count; ++i) to[i] = from[i];
  }
}

#endif
