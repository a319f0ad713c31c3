// A line's life: its start, each step's fate, and its end. The reasons are defined by the host.

#define RUNNING 0
// The last step went past the box or the length limit, and is yet to be cut short.
#define OVERSHOT -1
// A lane with no line.
#define VACANT -2

typedef struct {
  Position position;
  // The step being tried. Its first slope is the one at `position`.
  Step step;
  // A compensated sum, which stays exact over millions of steps.
  Real length, lengthExcess;
  Integer steps;
  Integer reason;
} Line;

// The first reason given stands.
INLINE void endWhere(Line* line, Mask where, int reason) {
  line->reason = where & (line->reason == RUNNING) ? (Integer)reason : line->reason;
}

// A limit that is a whole number of steps, but for rounding, leaves no sliver of a step.
INLINE float lengthBelowLimit(const Frame* f) { return f->maxLength * (1 - 0x1p-21f); }
INLINE float lengthAboveLimit(const Frame* f) { return f->maxLength * (1 + 0x1p-21f); }

INLINE Position intoBox(const Frame* f, Position p) {
  p.offset = clamped(p.offset, minus(everyLane(f->low), p.cell), minus(everyLane(f->high), p.cell));
  return p;
}

INLINE Mask isBeyondBox(Position p, float3 low, float3 high) {
  return isOutside(p.offset, minus(everyLane(low), p.cell), minus(everyLane(high), p.cell));
}

// A seed that misses the box by a rounding error was meant to be on its face.
INLINE void admitSeed(const Frame* f, Line* line) {
  const float3 slack = 1e-4f + 0x1p-22f * fabs(f->high);
  endWhere(line, isBeyondBox(line->position, f->low - slack, f->high + slack), SEED_OUTSIDE);
  line->position = normalized(intoBox(f, line->position));
}

// The ends that depend on the line's last point alone.
INLINE void endIfDone(const Frame* f, Line* line) {
  endWhere(line, line->length >= lengthBelowLimit(f), MAX_LENGTH);
  endWhere(line, line->step.k[0].speedSquared <= f->stagnantSpeedSquared, STAGNANT);
  endWhere(line, line->steps >= f->maxSteps, MAX_STEPS);
}

INLINE void resume(const Frame* f, Line* line) {
  endWhere(line, !(line->step.k[0].speedSquared < INFINITY), INVALID_VALUE);
  endIfDone(f, line);
}

// At a sink the stages point against each other and cancel. In time, the move shrinks until an
// offset could no longer show it.
INLINE Mask hasStalled(const Step* step) {
  return squared(step->move) < (STEPPING == FIXED_TIME ? 0x1p-48f : 0.2f * step->size * step->size);
}

// Applies a step to the running lines, and says which of them gained a point. A line that has
// ended is left untouched, so trying again gives the same step.
INLINE Mask advance(const Frame* f, Line* line) {
  Step* step = &line->step;
  Slope* slope = &step->k[0];
  const Slope atEnd = step->k[AT_END];
  const Real error = stepError(step);
  const Mask judged = !needsRedoing(f, step->size, error);
  const Real addend = stepLength(step) - line->lengthExcess;
  const Real length = line->length + addend;
  const Mask leaves = isOutside(indexOf(step->end), everyLane(f->low), everyLane(f->high));
  endWhere(line, judged & !(squared(step->move) + atEnd.speedSquared < INFINITY), INVALID_VALUE);
  endWhere(line, judged & (leaves | (length > lengthAboveLimit(f))), OVERSHOT);
  endWhere(line, judged & hasStalled(step), STAGNANT);

  const Mask running = line->reason == RUNNING;
  const Mask moved = running & judged;
  step->size = running ? nextStepSize(f, step->size, error) : step->size;
  line->position = choosePosition(moved, step->end, line->position);
  slope->cells = choose(moved, atEnd.cells, slope->cells);
  slope->length = moved ? atEnd.length : slope->length;
  slope->speedSquared = moved ? atEnd.speedSquared : slope->speedSquared;
  line->lengthExcess = moved ? (length - line->length) - addend : line->lengthExcess;
  line->length = moved ? length : line->length;
  line->steps += moved & 1;
  endIfDone(f, line);
  return moved;
}

// The cubic from 0 to `change` with the given slopes at its ends, at a fraction of the way.
INLINE Real hermite(Real change, Real first, Real last, Real t) {
  const Real cubic = first + last - 2 * change;
  return t * fma(t, fma(t, cubic, change - first - cubic), first);
}

INLINE Position partWay(const Line* line, const Step* step, Real t) {
  const Vec first = scaled(step->size, step->k[0].cells);
  const Vec last = scaled(step->size, step->k[AT_END].cells);
  return movedBy(
      line->position, 1,
      vec(hermite(step->move.x, first.x, last.x, t), hermite(step->move.y, first.y, last.y, t),
          hermite(step->move.z, first.z, last.z, t)));
}

INLINE Real lengthPartWay(const Step* step, Real t) {
  const Real size = fabs(step->size);
  return hermite(stepLength(step), size * step->k[0].length, size * step->k[AT_END].length, t);
}

// Cuts the overshooting steps where their curve meets the box or the length limit, and says which
// lines gained a point.
INLINE Mask land(const Frame* f, Line* line) {
  const Step* step = &line->step;
  const Real lengthLeft = f->maxLength - line->length + line->lengthExcess;
  Real beyond = 1;
  for (float stride = 0.5f; stride >= 0x1p-22f; stride *= 0.5f) {
    const Real t = beyond - stride;
    const Mask tooFar = isBeyondBox(partWay(line, step, t), f->low, f->high) |
                        (lengthPartWay(step, t) > lengthLeft);
    beyond = tooFar ? t : beyond;
  }
  const Position crossing = partWay(line, step, beyond);
  const Position end = intoBox(f, crossing);
  const Mask atLimit =
      (lengthPartWay(step, beyond) > lengthLeft) & !isBeyondBox(crossing, f->low, f->high);

  const Mask landing = line->reason == OVERSHOT;
  // A line that was on the face already does not repeat its last point.
  const Mask moved = landing & (squared(minus(end.offset, line->position.offset)) > 4e-12f);
  line->position = choosePosition(moved, end, line->position);
  line->steps += moved & 1;
  line->reason = landing ? (atLimit ? (Integer)MAX_LENGTH : (Integer)LEFT_DOMAIN) : line->reason;
  return moved;
}
