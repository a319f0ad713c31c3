// Joins the chunks of all rounds into lines, in seed order.

// A line with both halves runs with the flow. A single half runs from its seed.
INLINE bool isReversed(Round round, Chunk chunk) { return round.hasBoth && isBackward(chunk.id); }

kernel void summarizeLines(Batch batch, global const LineEnd* ends, global LineSummary* summaries,
                           global uint* pointCounts, global uint* notFollowed) {
  const uint seed = get_global_id(0);
  if (seed >= batch.seedCount) return;
  LineEnd forward = {0}, backward = {0};
  if (batch.hasForward) forward = ends[halfId(seed, false)];
  if (batch.hasBackward) backward = ends[halfId(seed, true)];
  if (batch.hasBackward && forward.reason == BACK_AT_SEED) {
    backward.steps = 0;
    backward.reason = Reason_closed_loop;
  }
  if (forward.reason == NOT_FOLLOWED || backward.reason == NOT_FOLLOWED) atomic_inc(notFollowed);
  const uint steps = backward.steps + forward.steps, most = batch.endsOnly ? 1 : UINT_MAX;
  const LineSummary summary = {batch.hasForward ? min(backward.steps, most) : 0, steps,
                               publicReason(forward.reason), publicReason(backward.reason)};
  summaries[seed] = summary;
  const bool outside =
      forward.reason == Reason_seed_outside || backward.reason == Reason_seed_outside;
  pointCounts[seed] = outside ? 0 : batch.hasSeeds + min(steps, most);
}

// Says how many of a chunk's points are kept: none for the backward half of a closed loop.
INLINE int pointsKept(Round round, Chunk chunk, global const LineSummary* summaries) {
  return isReversed(round, chunk) && summaries[seedOf(chunk.id)].seed_place == 0 ? 0 : chunk.count;
}

// Says where a chunk's first point goes, in floats from the batch's first point.
INLINE long destinationOf(Round round, Chunk chunk, global const ulong* offsets,
                          global const LineSummary* summaries) {
  const uint seed = seedOf(chunk.id);
  const long seedPoint = offsets[seed] - offsets[0] + summaries[seed].seed_place;
  return 3 * (isReversed(round, chunk) ? seedPoint - chunk.first : seedPoint + chunk.first);
}

// Packs the slot that has the work-item's number.
INLINE void packSlot(Round round, global const float* points, global const Chunk* chunks,
                     global const ulong* offsets, global const LineSummary* summaries,
                     global float* packed) {
  const uint slot = get_global_id(0), stride = POINT_STRIDE / 3;
  if (slot >= round.lineCount) return;
  const Chunk chunk = chunks[round.chunkBase + slot];
  global const float* from = points + slotStart(round, slot);
  global float* to = packed + destinationOf(round, chunk, offsets, summaries);
  const long count = pointsKept(round, chunk, summaries);
  if (isReversed(round, chunk)) {
    for (long i = 0; i < count; ++i, from += POINT_STRIDE)
      vstore3((float3)(from[0], from[stride], from[2 * stride]), 0, to - 3 * i);
  } else {
    for (long i = 0; i < 3 * count; ++i) to[i] = from[i * stride];
  }
}

// On a GPU, a group transposes TILE steps of TILE slots in local memory, so loads and stores both
// coalesce. A device that cannot run so large a group packs slot by slot, as a CPU does.
kernel void packChunks(Round round, global const float* restrict points,
                       global const Chunk* restrict chunks, global const ulong* restrict offsets,
                       global const LineSummary* restrict summaries,
                       global float* restrict packed) {
#if LANES == 1
  local float tile[TILE][3 * TILE + 1];  // the odd width avoids bank conflicts
  // Each line's run of floats in the tile: where the lowest goes, and how many, negative if
  // reversed.
  local long destinations[TILE];
  local int sizes[TILE];
  if (get_local_size(0) < GROUP_SIZE) {
    packSlot(round, points, chunks, offsets, summaries, packed);
    return;
  }

  const uint tilesPerSlot = round.capacity / TILE;
  const uint column = get_local_id(0) % TILE, firstRow = get_local_id(0) / TILE;
  const uint slot = get_group_id(0) / tilesPerSlot * TILE + column;
  const int firstStep = get_group_id(0) % tilesPerSlot * TILE;
  Chunk chunk = {0};
  if (slot < round.lineCount) chunk = chunks[round.chunkBase + slot];
  const int size = 3 * clamp(pointsKept(round, chunk, summaries) - firstStep, 0, TILE);

  if (firstRow == 0) {
    const bool reversed = isReversed(round, chunk);
    sizes[column] = reversed ? -size : size;
    destinations[column] = destinationOf(round, chunk, offsets, summaries) +
                           (reversed ? 3 - size - 3 * firstStep : 3 * firstStep);
  }
  global const float* from = points + slotStart(round, slot) + firstStep * POINT_STRIDE;
#pragma unroll
  for (int row = 0; row < 3 * TILE; row += GROUP_SIZE / TILE) {
    const int value = row + firstRow;
    tile[column][value] = value < size ? from[value * TILE] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int line = firstRow; line < TILE; line += GROUP_SIZE / TILE) {
    const long destination = destinations[line];
    const int floats = abs(sizes[line]);
    const bool reversed = sizes[line] < 0;
    // Each of a warp's stores lies in one cache line.
    const int first = column - destination % TILE;
#pragma unroll
    for (int part = 0; part < 4; ++part) {
      const uint i = first + part * TILE;
      if (i < floats)
        packed[destination + i] = tile[line][reversed ? floats - 3 - i + i % 3 * 2 : i];
    }
  }
#else
  packSlot(round, points, chunks, offsets, summaries, packed);
#endif
}
