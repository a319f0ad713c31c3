// A line's last point, where its curve meets the boundary, an invalid cell, the length limit or a
// gate.

// Says which of the overshooting lines moved.
INLINE Mask land(const Sampler* s, const Domain* d, const Limits* limits, Line* line) {
  const Step* step = &line->step;
  const Position start = line->position;
  const Mask isBlocked = MASKED ? line->isBlocked : 0;
  const Boundary boundary =
      boundaryFor(d, start, OPEN_FACES ? isBlocked | line->hasLeft : isBlocked);
  const Real lengthLeft = limits->maxLength - line->length.value + line->length.excess;
  const Real whole = CUTS ? step->part : 1;
  Real t = whole;
  for (float stride = 0.5f; stride >= 0x1p-22f; stride *= 0.5f) {
    const Real nearer = t - stride * whole;
    const Mask tooFar = isBeyond(s, d, boundary, partWay(start, step, nearer)) |
                        (lengthPartWay(step, nearer) > lengthLeft);
    t = tooFar ? nearer : t;
  }
  const Position crossing = partWay(start, step, t);
  const Position end =
      ontoBoundary(boundary, CELLWISE ? intoOwnCell(d, crossing, cellSlack(limits)) : crossing);
  const Mask isInside = !isBeyond(s, d, boundary, crossing);
  Integer reason = isBlocked ? (Integer)Reason_invalid_value : (Integer)Reason_left_domain;
  if (LOOPS) reason = isInside & (line->closing != 0) ? line->closing : reason;
  reason = isInside & (lengthPartWay(step, t) > lengthLeft) ? (Integer)Reason_max_length : reason;

  const Mask landing = line->reason == OVERSHOT;
  // A line that was on the boundary already does not repeat its last point.
  const Mask moved = landing & (squared(between(start, end)) > 4e-12f);
  line->position = choosePosition(moved, end, start);
  addWhere(&line->length, moved, lengthPartWay(step, t));
  if (MEASURED) addWhere(&line->time, moved, timePartWay(step, t, false));
  line->reason = landing ? reason : line->reason;
  return moved;
}

// A fixed step that stalled has met a sink only if the flow comes to rest within a few steps.
INLINE void confirmSinks(const Sampler* s, const Domain* d, const Limits* limits, Line* line) {
  const Mask hasStalled = line->reason == NOT_FOLLOWED;
  if (!anyLane(hasStalled)) return;
  const LinearFlow flow = linearFlowAt(s, d, CELLWISE ? line->position : aimedAt(s), line->stride);
  const Mask rests = comesToRest(&flow, hasStalled, 4 * limits->firstStep);
  line->reason = rests ? (Integer)Reason_stagnant : line->reason;
}

// Says which of the lines that have ended gain one more point.
OUTLINED Mask finish(const Sampler* s, const Domain* d, const Limits* limits, Line* line) {
  if (STEPPING == Stepping_fixed_length) confirmSinks(s, d, limits, line);
  Mask gained =
      SUBSTEPS ? (line->reason != RUNNING) & (line->reason != VACANT) & (line->covered > 0) : 0;
  if (anyLane(line->reason == OVERSHOT)) gained |= land(s, d, limits, line);
  line->steps += gained & 1;
  return gained;
}
