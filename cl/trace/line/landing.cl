// A line's last point, where its curve meets the boundary, an invalid cell, a gate, or the limit of
// length or time.

INLINE Boundary boundaryAhead(const Domain* d, const Line* line) {
  const Mask isBlocked = MASKED ? line->isBlocked : 0;
  return boundaryFor(d, line->position, OPEN_FACES ? isBlocked | line->hasLeft : isBlocked);
}

INLINE Mask isTooLong(const Limits* limits, const Line* line, Real t) {
  return lengthPartWay(&line->step, t) > leftUntil(line->length, limits->maxLength);
}

INLINE Mask isTooLate(const Limits* limits, const Line* line, Real t) {
  if (!TIMED || UNSTEADY) return 0;
  return timePartWay(&line->step, t, false) > leftUntil(line->time, limits->timing.maxTime);
}

// Gives the part of their steps after which the overshooting lines end.
INLINE Real partToEnd(const Sampler* s, const Domain* d, const Limits* limits, const Line* line) {
  const Boundary boundary = boundaryAhead(d, line);
  const Real whole = CUTS ? line->step.part : 1;
  Real t = whole;
  for (float stride = 0.5f; stride >= 0x1p-22f; stride *= 0.5f) {
    const Real nearer = t - stride * whole;
    const Position p = partWay(line->position, &line->step, nearer);
    const Mask tooFar = isBeyond(s, d, boundary, p) | hasStopped(s, d, limits, line, p, nearer) |
                        isTooLong(limits, line, nearer) | isTooLate(limits, line, nearer);
    t = tooFar ? nearer : t;
  }
  return t;
}

// Takes the overshooting lines to the part `t` of their steps, and says which of them moved.
INLINE Mask land(const Sampler* s, const Domain* d, const Limits* limits, Line* line, Real t) {
  const Step* step = &line->step;
  const Position start = line->position;
  const Mask isBlocked = MASKED ? line->isBlocked : 0;
  const Boundary boundary = boundaryAhead(d, line);
  const Position crossing = partWay(start, step, t);
  const Position end =
      ontoBoundary(boundary, CELLWISE ? intoOwnCell(d, crossing, cellSlack(limits)) : crossing);
  const Mask isInside = !isBeyond(s, d, boundary, crossing);
  Integer reason = isBlocked ? (Integer)Reason_invalid_value : (Integer)Reason_left_domain;
  if (LOOPS) reason = isInside & (line->closing != 0) ? line->closing : reason;
  reason = hasStopped(s, d, limits, line, crossing, t) ? (Integer)Reason_stop_condition : reason;
  reason = isInside & isTooLate(limits, line, t) ? (Integer)Reason_max_time : reason;
  reason = isInside & isTooLong(limits, line, t) ? (Integer)Reason_max_length : reason;

  const Mask landing = line->reason == OVERSHOT;
  // A line that was on the boundary already does not repeat its last point.
  const Mask moved = landing & (squared(between(start, end)) > 4e-12f);
  line->position = choosePosition(moved, end, start);
  addWhere(&line->length, moved, lengthPartWay(step, t));
  if (MEASURED) addWhere(&line->time, moved, timePartWay(step, t, false));
  if (UNSTEADY) addWhere(&line->clock, moved, timePartWay(step, t, false));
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
