// The phases of a step that may cross cells. Each of its samples finds and loads its own cell.

INLINE void takeSlope(Bundle* bundles, int bundleCount, const Domain* d, const Limits* limits,
                      int stage) {
  ulong stale = 0;
  FOR_EACH(b) {
    Line* line = &b->line;
    if (stage == 1) planStep(d, limits, line);
    stale |= lineBits(b, aim(&b->sampler, d, stagePosition(&line->step, line->position, stage)));
  }
  loadCells(bundles, d, limits, stale);
  FOR_EACH(b) {
    sampleAfter(&b->sampler, limits, &b->line, stagePart(stage));
    b->line.step.k[stage] = slopeAt(&b->sampler, d, aimedAt(&b->sampler));
  }
}

// Finds the steps that clip an invalid cell's corner, which their own samples can miss.
INLINE void crossFaces(Bundle* bundles, int bundleCount, const Domain* d, const Limits* limits,
                       Round round, uint tries) {
  if (!GUARDED) return;
  FOR_EACH(b) b->line.clipsInvalid = 0;
#pragma unroll 1
  for (int which = 0; which < 2; ++which) {
    ulong stale = 0;
    FOR_EACH(b) {
      const Position crossed = inCrossedCell(b->line.position, b->line.step.move, which);
      stale |= lineBits(b, aim(&b->sampler, d, crossed));
    }
    loadCells(bundles, d, limits, stale);
    FOR_EACH(b) b->line.clipsInvalid |= holdsInvalid(&b->sampler);
  }
}

// Says which lines gained a point.
OUTLINED Mask completeStep(Bundle* b, const Domain* d, const Limits* limits, Round round) {
  Line* line = &b->line;
  pauseIfLacking(b);
  noteTry(b);
  judgeStep(&b->sampler, d, limits, line);
  pauseIfFull(b, limits, round);
  recordWithin(b, d, limits, round, line->isAccepted, 1);
  const Mask gained = advance(&b->sampler, d, limits, line, line->step.end, line->step.k[AT_END]);
  if (looksAhead(limits))
    requestCellsAt(&b->sampler, d,
                   movedBy(line->position, 2 * line->stride, line->step.k[0].cells));
  return gained;
}
