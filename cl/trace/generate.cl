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

// The arrays that the sampler reads.
#define FIELD_PARAMETERS global const float *vectors, global const float2 *axes
#define FIELD vectors, axes

// Bit i of `stale` is for the work-item's line i.
INLINE void loadCells(Bundle* bundles, const Frame* f, FIELD_PARAMETERS, ulong stale) {
  if (LANES == 1) {
    if (stale) loadCell(&bundles->sampler, f, FIELD, 0);
    return;
  }
  // All the cells are asked for before any is needed, so their cache misses overlap.
  for (ulong left = looksAhead(f) ? 0 : stale; left != 0; left &= left - 1) {
    const Sampler* s = &bundles[lowestBit(left) / LANES].sampler;
    const uint lane = lowestBit(left) % LANES;
    requestCell(s, f, vectors, lane, storedCorner(s, f, lane));
  }
  for (ulong left = stale; left != 0; left &= left - 1) {
    loadCell(&bundles[lowestBit(left) / LANES].sampler, f, FIELD, lowestBit(left) % LANES);
  }
}

INLINE ulong aimBundle(Bundle* b, const Frame* f, Position p) {
  return (ulong)laneBits(aim(&b->sampler, f, p)) << (BUNDLES == 1 ? 0 : b->firstBit);
}

INLINE void loadOwnCells(Bundle* bundles, int bundleCount, const Frame* f, FIELD_PARAMETERS) {
  ulong stale = 0;
  FOR_EACH(b) stale |= aimBundle(b, f, b->line.position);
  loadCells(bundles, f, FIELD, stale);
  FOR_EACH(b) measureCells(&b->sampler, f);
}

INLINE void takeSlope(Bundle* bundles, int bundleCount, const Frame* f, FIELD_PARAMETERS,
                      int stage) {
  ulong stale = 0;
  FOR_EACH(b) {
    Line* line = &b->line;
    if (stage == 1) planStep(f, line);
    const Position p = stagePosition(&line->step, line->position, stage);
    if (CELLWISE) {
      line->step.k[stage] = slopeAt(&b->sampler, f, p.offset);
    } else {
      stale |= aimBundle(b, f, p);
    }
  }
  if (CELLWISE) return;
  loadCells(bundles, f, FIELD, stale);
  FOR_EACH(b) b->line.step.k[stage] = slopeAt(&b->sampler, f, b->sampler.within);
}

#if CELLWISE

// Judges the steps, and loads the cells that the accepted ones have reached.
INLINE void crossFaces(Bundle* bundles, int bundleCount, const Frame* f, FIELD_PARAMETERS) {
  ulong stale = 0;
  FOR_EACH(b) {
    Line* line = &b->line;
    judgeStep(f, &b->sampler, line);
    b->nextCell = choose(line->isAccepted, cellReached(f, line->step.end), line->position.cell);
    if (RECTILINEAR) b->widthBefore = toLength(&b->sampler, f);
    const Position reached = {b->nextCell, line->step.end.offset};
    stale |= aimBundle(b, f, reached);
  }
  loadCells(bundles, f, FIELD, stale);
}

INLINE Mask completeStep(Bundle* b, const Frame* f) {
  pauseIfLacking(b);
  noteTry(b);
  measureCells(&b->sampler, f);
  const Vec widthRatio =
      RECTILINEAR ? over(b->widthBefore, toLength(&b->sampler, f)) : everyLane(1);
  const Position end = enter(b->line.step.end, b->nextCell, widthRatio);
  return advance(f, &b->line, end, slopeAt(&b->sampler, f, end.offset));
}

#else

#if GUARDED

// The part of a move, of at most one cell, after which it meets a face, or 1.
INLINE Real partToFace(Real offset, Real move) {
  return smaller(fabs((move > 0 ? 1 - offset : offset) / move), (Real)1);
}

// Half way through the first or the second of the cells that a step's chord crosses between its
// ends. Where it crosses fewer, that is in the last.
INLINE Position inCrossedCell(const Line* line, int which) {
  const Vec from = line->position.offset, move = line->step.move;
  const Real x = partToFace(from.x, move.x), y = partToFace(from.y, move.y),
             z = partToFace(from.z, move.z);
  const Real middle = larger(smaller(x, y), smaller(larger(x, y), z));
  const Real outer = which == 0 ? smaller(x, smaller(y, z)) : larger(x, larger(y, z));
  return movedBy(line->position, 0.5f * (middle + outer), move);
}

// Finds the steps that clip an invalid cell's corner, which their own samples can miss.
INLINE void crossFaces(Bundle* bundles, int bundleCount, const Frame* f, FIELD_PARAMETERS) {
  FOR_EACH(b) b->line.clipsInvalid = 0;
#pragma unroll 1
  for (int which = 0; which < 2; ++which) {
    ulong stale = 0;
    FOR_EACH(b) stale |= aimBundle(b, f, inCrossedCell(&b->line, which));
    loadCells(bundles, f, FIELD, stale);
    FOR_EACH(b) b->line.clipsInvalid |= holdsInvalid(&b->sampler);
  }
}

#else
#define crossFaces(bundles, bundleCount, f, ...)
#endif

INLINE Mask completeStep(Bundle* b, const Frame* f) {
  pauseIfLacking(b);
  noteTry(b);
  judgeStep(f, &b->sampler, &b->line);
  return advance(f, &b->line, b->line.step.end, b->line.step.k[AT_END]);
}

#endif

kernel void generateStreamlines(GenerationParameters parameters, UniformGridInfo grid,
                                FieldInfo field, Round round, global const float* restrict vectors,
                                global const float2* restrict axes,
                                global const int* restrict slots, global Needs* restrict needs,
                                global const ParkedLine* restrict live,
                                global ParkedLine* restrict survivors, global uint* survivorCount,
                                global ParkedExtras* restrict extras,
                                global ParkedGate* restrict gates, global float* restrict points,
                                global Chunk* restrict chunks, global LineEnd* restrict ends,
                                WorldInfo world, global ClabiLog* log) {
  const uint firstSlot = get_global_id(0) * BUNDLES * LANES;
  if (firstSlot >= round.lineCount) return;
  const Frame frame = makeFrame(parameters, grid, field, slots);
  const Frame* f = &frame;
  Bundle bundles[BUNDLES];
  const int bundleCount =
      BUNDLES == 1 ? 1 : min((uint)BUNDLES, (round.lineCount - firstSlot + LANES - 1) / LANES);

  uint slot = firstSlot;
  FOR_EACH(b) {
    unpark(b, round, slot, live, extras, gates);
    forgetCell(&b->sampler);
    b->firstBit = slot - firstSlot;
    b->points = ENDS_ONLY ? points : points + slotStart(round, slot);
    b->count = 0;
    if (round.isFirst) {
      admitSeed(f, &b->line);
      b->line.stride = (b->id & 1) != 0 ? (Real)-f->firstStep : (Real)f->firstStep;
    }
    slot += LANES;
  }
  loadOwnCells(bundles, bundleCount, f, FIELD);
  Mask running = 0;
  FOR_EACH(b) {
    b->line.step.k[0] = slopeAt(&b->sampler, f, b->sampler.within);
    if (round.isFirst) recordSeeds(b, f, round);
    pauseIfLacking(b);
    const Mask begins = takeBeginnings(b, round);
    resume(f, &b->line, begins);
    if (INT_LANE(begins, 0)) explainSeed(log, f, world, b);
    running |= b->line.reason == RUNNING;
  }

  // A slot keeps room for the seed and for a spare store.
  for (uint tries = 2; tries < round.capacity && anyLane(running); ++tries) {
#pragma unroll
    for (int stage = 1; stage < SLOPES; ++stage) takeSlope(bundles, bundleCount, f, FIELD, stage);
    crossFaces(bundles, bundleCount, f, FIELD);
    running = 0;
    FOR_EACH(b) {
      const Step tried = b->line.step;
      const Mask gained = completeStep(b, f);
      if (looksAhead(f)) {
        requestCellsAt(&b->sampler, f, vectors,
                       movedBy(b->line.position, 2 * b->line.stride, b->line.step.k[0].cells));
      }
      record(b, f, round, gained);
      explainStep(log, f, world, b, &tried, gained);
      running |= b->line.reason == RUNNING;
    }
    // A blocked line goes back to its own cell, to land there.
    if (MASKED) loadOwnCells(bundles, bundleCount, f, FIELD);
  }

  FOR_EACH(b) {
    unpause(&b->line);
    recordEnds(b, f, round, finish(f, &b->line));
    explainEnd(log, f, world, b);
    noteNeeds(b, f, needs);
    park(b, round, survivors, survivorCount, extras, gates,
         ENDS_ONLY ? chunks : chunks + round.chunkBase + firstSlot + b->firstBit, ends);
  }
}
