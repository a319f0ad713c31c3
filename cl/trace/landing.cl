// A line's last point, where its curve meets the box, an invalid cell, the length limit or a gate.

// Says which of the overshooting lines moved.
INLINE Mask land(const Frame* f, Line* line) {
  const Step* step = &line->step;
  const Position start = line->position;
  const Vec boxLow = everyLane(f->low), boxHigh = everyLane(f->high);
  Vec low = boxLow, high = boxHigh;
  Integer otherwise = LEFT_DOMAIN;
#if MASKED
  low = choose(line->isBlocked, clamped(plus(start.cell, lowFaces(f, start.cell)), low, high), low);
  high = choose(line->isBlocked, clamped(plus(start.cell, highFaces(f, start.cell)), boxLow, high),
                high);
  otherwise = line->isBlocked ? (Integer)INVALID_VALUE : otherwise;
#endif
  const Real lengthLeft = f->maxLength - line->length.value + line->length.excess;
  const Real whole = CUTS ? step->part : 1;
  Real t = whole;
  for (float stride = 0.5f; stride >= 0x1p-22f; stride *= 0.5f) {
    const Real nearer = t - stride * whole;
    const Mask tooFar = isBeyondBox(partWay(start, step, nearer), low, high) |
                        (lengthPartWay(step, nearer) > lengthLeft);
    t = tooFar ? nearer : t;
  }
  const Position crossing = partWay(start, step, t);
#if CELLWISE
  const Position end = intoBox(nearOwnCell(f, crossing), low, high);
#else
  const Position end = intoBox(crossing, low, high);
#endif
  const Mask isInside = !isBeyondBox(crossing, low, high);
#if LOOPS
  otherwise = isInside & (line->closing != 0) ? line->closing : otherwise;
#endif
  const Mask atLimit = isInside & (lengthPartWay(step, t) > lengthLeft);

  const Mask landing = line->reason == OVERSHOT;
  // A line that was on the face already does not repeat its last point.
  const Mask moved = landing & (squared(minus(end.offset, start.offset)) > 4e-12f);
  line->position = choosePosition(moved, end, start);
  addWhere(&line->length, moved, lengthPartWay(step, t));
#if MEASURED
  addWhere(&line->time, moved, timePartWay(step, t, false));
#endif
  line->reason = landing ? (atLimit ? (Integer)MAX_LENGTH : otherwise) : line->reason;
  return moved;
}

// Says which of the lines that have ended gain one more point.
INLINE Mask finish(const Frame* f, Line* line) {
  Mask gained =
      IN_PIECES ? (line->reason != RUNNING) & (line->reason != VACANT) & (line->covered > 0) : 0;
  if (anyLane(line->reason == OVERSHOT)) gained |= land(f, line);
  line->steps += gained & 1;
  return gained;
}
