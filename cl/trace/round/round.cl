// One round of tracing: each live line tries a bounded number of steps, and is then parked for
// the next round or has ended. The parked lines close ranks, so ended ones hold no lanes.

INLINE uint linesPerItem(Round round) { return (BUNDLES == 1 ? 1 : round.bundles) * LANES; }

INLINE uint firstOwnSlot(Round round) { return get_global_id(0) * linesPerItem(round); }

INLINE bool hasNoLines(Round round) { return firstOwnSlot(round) >= round.lineCount; }

// Extras lie in the order of the seeds, so a CPU asks for all of its own before it needs any.
INLINE void requestExtras(Round round, uint firstSlot, const RoundBuffers* buffers) {
  if (LANES == 1 || !HAS_EXTRAS || round.isFirst) return;
  const uint end = min(firstSlot + linesPerItem(round), round.lineCount);
  for (uint slot = firstSlot; slot < end; ++slot) {
    global const ParkedExtras* extras = &buffers->extras[buffers->live[slot].id];
    requestMemory(&extras->covered);
    requestMemory(&extras->side);
  }
}

INLINE void setStride(Bundle* b, float size, Mask where) {
  b->line.stride = where ? ((b->id & 1) != 0 ? (Real)-size : (Real)size) : b->line.stride;
}

OUTLINED void startAtSeeds(Bundle* b, const Domain* d, const Limits* limits) {
  endWhere(&b->line, admitSeed(d, &b->line.position), Reason_seed_outside);
  // A new pathline comes with the time of its release in place of a stride.
  if (UNSTEADY) b->line.clock.value = limits->timing.legStart + b->line.stride;
  setStride(b, HANDS_OVER ? 2.5f * limits->maxStep : limits->firstStep, b->id >= 0);
}

// Readies the lines that are handed over, as the other kernel would start them.
INLINE void handOver(Bundle* b, const Domain* d, const Limits* limits) {
#if HANDS_OVER
  const Mask arrives = b->line.reason == ARRIVED;
  setStride(b, limits->firstStep, arrives);
  b->line.position =
      choosePosition(arrives, inReachableCell(d, b->line.position), b->line.position);
#endif
}

// The work-item must have some lines.
INLINE void traceRound(const Domain* d, const Limits* limits, Round round,
                       const RoundBuffers* buffers, WorldInfo world, global ClabiLog* log) {
  const uint firstSlot = firstOwnSlot(round);
  Bundle bundles[BUNDLES];
  const int bundleCount =
      BUNDLES == 1 ? 1 : min(round.bundles, (round.lineCount - firstSlot + LANES - 1) / LANES);

  requestExtras(round, firstSlot, buffers);
  uint slot = firstSlot;
  FOR_EACH(b) {
    unpark(b, round, slot, buffers);
    forgetCell(&b->sampler);
    b->firstBit = slot - firstSlot;
    b->points = KEEPS_TIPS ? buffers->points : buffers->points + slotStart(round, slot);
    b->count = 0;
    if (round.isFirst) startAtSeeds(b, d, limits);
    slot += LANES;
  }
  loadOwnCells(bundles, bundleCount, d, limits);
  Mask running = 0;
  FOR_EACH(b) {
    if (UNSTEADY) sampleAtClock(&b->sampler, limits, b->line.clock.value);
    b->line.step.k[0] = slopeAt(&b->sampler, d, aimedAt(&b->sampler));
    if (round.isFirst) recordSeeds(b, d, limits, round);
    pauseIfLacking(b);
    const Mask begins = takeBeginnings(b, round);
    resume(&b->sampler, d, limits, &b->line, begins);
    if (INT_LANE(begins, 0)) explainSeed(log, d, world, b);
    running |= b->line.reason == RUNNING;
  }

  // A slot keeps room for the seed and for a spare store.
  for (uint tries = 2; tries + POINTS_A_TRY <= round.capacity && anyLane(running);
       tries += POINTS_A_TRY) {
#pragma unroll
    for (int stage = 1; stage < SLOPES; ++stage) takeSlope(bundles, bundleCount, d, limits, stage);
    crossFaces(bundles, bundleCount, d, limits, round, tries);
    running = 0;
    FOR_EACH(b) {
      const Step tried = b->line.step;
      const Mask gained = completeStep(b, d, limits, round);
      record(b, d, limits, round, gained);
      explainStep(log, d, world, b, &tried, gained);
      if (OPEN_FACES) unpause(&b->line);
      running |= b->line.reason == RUNNING;
    }
    // A blocked line goes back to its own cell, to land there.
    if (MASKED) loadOwnCells(bundles, bundleCount, d, limits);
  }

  uint survivors = 0, arrivals = 0;
  FOR_EACH(b) {
    if (PAGED || SPANS) unpause(&b->line);
    recordEnds(b, d, limits, round, finish(b, d, limits, round));
    explainEnd(log, d, world, b);
    noteNeeds(b, d, buffers->needs);
    survivors += popcount(laneBits(b->line.reason == RUNNING));
    handOver(b, d, limits);
    if (MAY_ARRIVE) arrivals += popcount(laneBits(b->line.reason == ARRIVED));
  }
  // An atomic sum waits for all earlier stores, so there is one for all the bundles.
  Places next = {claimPlaces(survivors, buffers->counts) - round.survivorBase,
                 claimPlaces(arrivals, buffers->counts + 1)};
  for (uint i = 0; LANES > 1 && i < arrivals; ++i)
    requestMemory(&buffers->arrivals[next.arrival + i].id);
  FOR_EACH(b) park(b, round, firstSlot + b->firstBit, buffers, &next);
}
