// The points that a step gives besides its end, and the last point of a line.

#if SPANS

// A step of several cells is recorded in pieces, none longer than Limits.maxStep.
#define MOST_PIECES 16

INLINE Integer piecesOf(const Limits* limits, const Line* line, Real part) {
  if (UNSTEADY && limits->timing.tick > 0) return 1;
  // A GPU's neighbouring lines gain points alike, so that their stores coalesce.
  const Real reach =
      HANDS_OVER && LANES == 1 ? (Real)(POINTS_A_TRY * limits->maxStep) : reachOf(&line->step);
  const Real pieces = roundDown(part * reach / limits->maxStep + 0.9999f);
  const Integer most = min(limits->maxSteps - line->steps, (Integer)MOST_PIECES);
  return max(min(toInteger(smaller(pieces, (Real)MOST_PIECES)), most), (Integer)1);
}

// A pathline whose slot has no room for its step's points takes that step in the next round.
INLINE void pauseIfFull(Bundle* b, const Limits* limits, Round round) {
  if (ENDS_ONLY || HANDS_OVER) return;
  Line* line = &b->line;
  const Mask takesStep = line->isAccepted | (line->reason == OVERSHOT);
  const Mask isFull = takesStep & (b->count + piecesOf(limits, line, 1) >= (int)round.capacity);
  line->reason = isFull ? (Integer)PAUSED : line->reason;
  line->isAccepted &= !isFull;
}

// Records the points between the pieces of this part of the step.
OUTLINED void recordWithin(Bundle* b, const Domain* d, const Limits* limits, Round round,
                           Mask where, Real part) {
  Line* line = &b->line;
  const Integer pieces = where ? piecesOf(limits, line, part) : (Integer)1;
  line->steps += pieces - 1;
  if (ENDS_ONLY) return;
  const Real each = part / toReal(pieces);
  for (int i = 1; anyLane(i < pieces); ++i) {
    const Real t = (float)i * each;
    recordAt(b, d, round, i < pieces, partWay(line->position, &line->step, t),
             measuresAfter(limits, line, lengthPartWay(&line->step, t),
                           timePartWay(&line->step, t, false)));
  }
}

#else
#define pauseIfFull(b, limits, round)
#define recordWithin(b, d, limits, round, where, part)
#endif

// Says which of the lines that have ended gain one more point.
OUTLINED Mask finish(Bundle* b, const Domain* d, const Limits* limits, Round round) {
  Line* line = &b->line;
  if (STEPPING == Stepping_fixed_length) confirmSinks(&b->sampler, d, limits, line);
  const Mask overshot = line->reason == OVERSHOT;
  Mask gained =
      SUBSTEPS && !SECTION ? ((line->reason > RUNNING) | overshot) & (line->covered > 0) : 0;
  if (anyLane(overshot)) {
    const Real t = partToEnd(&b->sampler, d, limits, line);
    recordWithin(b, d, limits, round, overshot, t);
    gained |= land(&b->sampler, d, limits, line, t);
    if (SECTION) gained = overshot & line->crossing.crosses & (line->crossing.part <= t);
  }
  line->steps += gained & 1;
  return gained;
}
