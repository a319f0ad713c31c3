// The phases of a step that stays in one cell. It loads a cell only once it has crossed a face.

INLINE void takeSlope(Bundle* bundles, int bundleCount, const Domain* d, const Limits* limits,
                      int stage) {
  FOR_EACH(b) {
    Line* line = &b->line;
    if (stage == 1) planStep(d, limits, line);
    line->step.k[stage] =
        slopeAt(&b->sampler, d, stagePosition(&line->step, line->position, stage));
  }
}

// Judges the steps, and loads the cells that the accepted ones have reached.
INLINE void crossFaces(Bundle* bundles, int bundleCount, const Domain* d, const Limits* limits) {
  ulong stale = 0;
  FOR_EACH(b) {
    judgeStep(&b->sampler, d, limits, &b->line);
    stale |= lineBits(b, aimAtNext(&b->sampler, d, b->line.step.end, b->line.isAccepted));
  }
  loadCells(bundles, d, limits, stale);
}

// Says which lines gained a point.
INLINE Mask completeStep(Bundle* b, const Domain* d, const Limits* limits) {
  pauseIfLacking(b);
  noteTry(b);
  measureCells(&b->sampler, d);
  const Position end = enterNext(&b->sampler, d, b->line.step.end);
  return advance(limits, &b->line, end, slopeAt(&b->sampler, d, end));
}
