// The phases of a step that stays in one cell. It loads a cell only once it has crossed a face.

INLINE void takeSlope(Bundle* bundles, int bundleCount, const Domain* d, const Limits* limits,
                      int stage) {
  FOR_EACH(b) {
    Line* line = &b->line;
    if (stage == 1) planStep(d, limits, line);
    sampleAfter(&b->sampler, limits, line, stagePart(stage));
    line->step.k[stage] =
        slopeAt(&b->sampler, d, stagePosition(&line->step, line->position, stage));
  }
}

// Stores a step's crossing while the sampler has its cell. It counts only if the step is taken.
INLINE void noteCrossing(Bundle* b, const Domain* d, const Limits* limits, Round round) {
  Line* line = &b->line;
  findCrossing(&b->sampler, d, limits, line->position, &line->step, &line->crossing);
  if (!anyLane(line->crossing.crosses)) return;
  const Real t = line->crossing.part;
  recordAt(b, d, round, 0, partWay(line->position, &line->step, t),
           measuresAfter(limits, line, lengthPartWay(&line->step, t),
                         timePartWay(&line->step, t, false)));
}

// Judges the steps, and loads the cells that the accepted ones have reached.
INLINE void crossFaces(Bundle* bundles, int bundleCount, const Domain* d, const Limits* limits,
                       Round round, uint tries) {
  // Lines that come to a round waiting for a search get it at their first try.
  const uint turn = round.defersSearch ? 0 : tries == 2 ? TILE - 1 : tries;
  ulong stale = 0;
  FOR_EACH(b) {
    judgeStep(&b->sampler, d, limits, &b->line);
    if (SECTION) noteCrossing(b, d, limits, round);
    const Step* step = &b->line.step;
    const Vec direction = scaled(step->size, step->k[AT_END].cells);
    stale |= lineBits(b, aimAtNext(&b->sampler, d, step->end, direction, b->line.isAccepted, turn));
  }
  loadCells(bundles, d, limits, stale);
}

#if OPEN_FACES
INLINE void holdAtOpenFaces(Bundle* b, Round round) {
  b->line.hasLeft |= hasLeftDomain(&b->sampler);
  endWhere(&b->line, b->line.hasLeft, OVERSHOT);
  endWhere(&b->line, waitsToSearch(&b->sampler), round.defersSearch ? ARRIVED : PAUSED);
}
#else
#define holdAtOpenFaces(b, round)
#endif

// Says which lines gained a point.
OUTLINED Mask completeStep(Bundle* b, const Domain* d, const Limits* limits, Round round) {
  pauseIfLacking(b);
  noteTry(b);
  holdAtOpenFaces(b, round);
  measureCells(&b->sampler, d);
  const Position end = enterNext(&b->sampler, d, b->line.step.end);
  sampleAfter(&b->sampler, limits, &b->line, b->line.step.part);
  return advance(&b->sampler, d, limits, &b->line, end, slopeAt(&b->sampler, d, end));
}
