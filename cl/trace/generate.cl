// One round of tracing: each live line tries a bounded number of steps, and is then parked for
// the next round or has ended. The parked lines close ranks, so ended ones hold no lanes.
//
// A step is one long chain of dependent operations. A GPU hides that behind other work-items. A
// CPU's work-item takes several bundles through each phase in turn, so that their chains overlap.

#if BUNDLES == 1
// With no real loop, the bundle can live in registers.
#define FOR_EACH(bundle) for (Bundle* bundle = bundles; bundle != 0; bundle = 0)
#else
#define FOR_EACH(bundle) \
  _Pragma("unroll 1") for (Bundle* bundle = bundles; bundle < bundles + bundleCount; ++bundle)
#endif

INLINE uint lowestBit(ulong bits) { return popcount(~bits & (bits - 1)); }

INLINE void takeSlope(Bundle* bundles, int bundleCount, const Frame* f, global const float* vectors,
                      int stage) {
  ulong stale = 0;
  int shift = 0;
  FOR_EACH(b) {
    Line* line = &b->line;
    const Position p =
        stage == 0 ? line->position : stagePosition(&line->step, line->position, stage);
    stale |= (ulong)laneBits(aim(&b->sampler, f, p)) << shift;
    shift += LANES;
  }
  if (LANES == 1) {
    if (stale) loadCell(&bundles->sampler, f, vectors, 0);
  } else {
    // All the cells are asked for before any is needed, so their cache misses overlap.
    for (ulong left = stale; left != 0; left &= left - 1) {
      requestCell(&bundles[lowestBit(left) / LANES].sampler, f, vectors, lowestBit(left) % LANES);
    }
    for (ulong left = stale; left != 0; left &= left - 1) {
      loadCell(&bundles[lowestBit(left) / LANES].sampler, f, vectors, lowestBit(left) % LANES);
    }
  }
  FOR_EACH(b) b->line.step.k[stage] = slopeOf(f, sample(&b->sampler));
}

kernel void generateStreamlines(GenerationParameters parameters, UniformGridInfo grid,
                                FieldInfo field, Round round, global const float* restrict vectors,
                                global const ParkedLine* restrict live,
                                global ParkedLine* restrict survivors, global uint* survivorCount,
                                global float* restrict points, global Chunk* restrict chunks,
                                global LineEnd* restrict ends, WorldInfo world,
                                global ClabiLog* log) {
  const uint firstSlot = get_global_id(0) * BUNDLES * LANES;
  if (firstSlot >= round.lineCount) return;
  const Frame frame = makeFrame(parameters, grid, field);
  const Frame* f = &frame;
  Bundle bundles[BUNDLES];
  const int bundleCount =
      BUNDLES == 1 ? 1 : min((uint)BUNDLES, (round.lineCount - firstSlot + LANES - 1) / LANES);

  uint slot = firstSlot;
  FOR_EACH(b) {
    unpark(b, live, slot, round.lineCount);
    forgetCell(&b->sampler);
    b->points = points + slotStart(round, slot);
    b->count = 0;
    if (round.isFirst) {
      begin(b, f, round, STEPPING == FIXED_TIME ? f->timeStep : parameters.initStepSize);
    }
    slot += LANES;
  }
  takeSlope(bundles, bundleCount, f, vectors, 0);
  Mask running = 0;
  FOR_EACH(b) {
    resume(f, &b->line);
    if (round.isFirst) explainSeed(log, f, world, b);
    running |= b->line.reason == RUNNING;
  }

  // A slot keeps room for the seed and for a spare store.
  for (uint tries = 2; tries < round.capacity && anyLane(running); ++tries) {
#pragma unroll
    for (int stage = 1; stage < SLOPES; ++stage) takeSlope(bundles, bundleCount, f, vectors, stage);
    running = 0;
    FOR_EACH(b) {
      const Line before = b->line;
      const Mask moved = advance(f, &b->line);
      record(b, f, round.capacity, moved);
      explainStep(log, f, world, b, &before, moved);

      running |= b->line.reason == RUNNING;
    }
  }

  chunks += round.chunkBase + firstSlot;
  FOR_EACH(b) {
    if (anyLane(b->line.reason == OVERSHOT)) record(b, f, round.capacity, land(f, &b->line));
    explainEnd(log, f, world, b);
    park(b, round, survivors, survivorCount, chunks, ends);
    chunks += LANES;
  }
}
