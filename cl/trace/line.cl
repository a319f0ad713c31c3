// A line's life: its start, each step's fate, and its end. The reasons are defined by the host.
//
// A line that has ended is left untouched, so trying again gives the same step.

#define RUNNING 0
// The last step met the line's end on its way, and is yet to be cut short.
#define OVERSHOT -1
// A lane with no line.
#define VACANT -2
// The step being tried needs a block that is absent.
#define PAUSED -3

// A fixed step is taken in pieces, one for each cell, and only its end becomes a point.
#define IN_PIECES (CELLWISE && STEPPING != ADAPTIVE)
// Some step may be cut short while the line goes on, or before it lands.
#define CUTS (CELLWISE || LOOPS)

// A compensated sum, which stays exact over millions of steps.
typedef struct {
  Real value, excess;
} Sum;

INLINE void addWhere(Sum* sum, Mask where, Real amount) {
  const Real addend = amount - sum->excess;
  const Real value = sum->value + addend;
  sum->excess = where ? (value - sum->value) - addend : sum->excess;
  sum->value = where ? value : sum->value;
}

typedef struct {
  Position position;
  // The size planned for the next step. It is negative when tracing backward.
  Real stride;
  // The step being tried. Its first slope is the one at `position`.
  Step step;
  Mask isAccepted;
  Sum length;
  Integer steps;
  Integer reason;
  // How much of a fixed step the pieces so far have covered.
  Real covered;
  // Steps in a row that were tiny and turned sharply.
  Integer tightTurns;
#if CELLWISE
  Mask meetsWall;
#endif
#if MASKED
  // The step that overshot would have entered an invalid cell.
  Mask isBlocked;
#endif
#if GUARDED
  // The step being tried passes through an invalid cell between its samples.
  Mask clipsInvalid;
#endif
#if MEASURED
  Sum time;
#endif
#if LOOPS
  Gate gates[GATES];
  // The reason, if the step being tried closes a loop.
  Integer closing;
#endif
} Line;

// The first reason given stands.
INLINE void endWhere(Line* line, Mask where, int reason) {
  line->reason = where & (line->reason == RUNNING) ? (Integer)reason : line->reason;
}

// A limit that is a whole number of steps, but for rounding, leaves no sliver of a step.
INLINE float lengthBelowLimit(const Frame* f) { return f->maxLength * (1 - 0x1p-21f); }
INLINE float lengthAboveLimit(const Frame* f) { return f->maxLength * (1 + 0x1p-21f); }

// A seed that misses the box by a rounding error was meant to be on its face.
INLINE void admitSeed(const Frame* f, Line* line) {
  const float3 low = f->low - (1e-4f + 0x1p-22f * fabs(f->low)),
               high = f->high + (1e-4f + 0x1p-22f * fabs(f->high));
  endWhere(line, isBeyondBox(line->position, everyLane(low), everyLane(high)), SEED_OUTSIDE);
  const Position p = intoBox(line->position, everyLane(f->low), everyLane(f->high));
  // On a face, the host has chosen the side that is valid.
  const Vec cell = clamped(p.cell, everyLane(f->lowestCell), everyLane(f->highestCell));
  const Position inCell = {cell, plus(p.offset, minus(p.cell, cell))};
  line->position = CELLWISE ? inCell : normalized(p);
}

// A lone line skips the work of ending. Among several, one has nearly always ended.
#define isUsual(ends) (LANES == 1 && __builtin_expect(!anyLane(ends), 1))

// The ends that depend on the line's last point alone.
INLINE void endIfDone(const Frame* f, Line* line) {
  const Mask isLong = line->length.value >= lengthBelowLimit(f);
  const Mask isSlow = line->step.k[0].speedSquared <= f->stagnantSpeedSquared;
  const Mask isSpent = line->steps >= f->maxSteps;
  if (isUsual(isLong | isSlow | isSpent)) return;
  endWhere(line, isLong, MAX_LENGTH);
  endWhere(line, isSlow, STAGNANT);
  endWhere(line, isSpent, MAX_STEPS);
}

INLINE Mask isInvalid(Slope slope) { return !(slope.speedSquared < INFINITY); }

INLINE void resume(const Frame* f, Line* line, Mask begins) {
  endWhere(line, isInvalid(line->step.k[0]), INVALID_VALUE);
  endIfDone(f, line);
#if MASKED
  line->isBlocked = 0;
#endif
#if LOOPS
  for (int i = 0; i < GATES; ++i) {
    placeGate(&line->gates[i], begins, line->position,
              scaled(sign(line->stride), line->step.k[0].cells));
  }
#endif
}

INLINE void planStep(const Frame* f, Line* line) {
#if CELLWISE
  const Real wanted = fabs(line->stride) - (IN_PIECES ? line->covered : 0);
  const Real size = smaller(sizeToFace(f, line->position, &line->step, line->stride), wanted);
  line->step.size = line->stride < 0 ? -size : size;
#else
  line->step.size = line->stride;
#endif
}

INLINE Real lengthTaken(const Step* step) {
  return CUTS ? lengthPartWay(step, step->part) : stepLength(step);
}

// Cuts the step, decides whether it stands, and ends the lines that cannot take it.
INLINE void judgeStep(const Frame* f, const Sampler* sampler, Line* line) {
  Step* step = &line->step;
  const Real error = stepError(step);
  const Mask judged = !needsRedoing(f, step->size, error);
  Mask overshoots = 0;
#if CELLWISE
  cutAtFace(f, line->position, step);
  line->meetsWall = meetStillFace(f, sampler, line->position, step, judged);
#else
  if (CUTS) step->part = 1;
#endif
#if LOOPS
  line->closing =
      cutAtGate(&line->gates[0], line->position, step) ? (Integer)BACK_AT_SEED : (Integer)0;
  line->closing = cutAtGate(&line->gates[1], line->position, step) & (line->closing == 0)
                      ? (Integer)CLOSED_LOOP
                      : line->closing;
  overshoots = line->closing != 0;
#endif
  const Vec low = everyLane(f->low), high = everyLane(f->high);
  overshoots |=
      CELLWISE ? isBeyondBox(step->end, low, high) : isOutside(indexOf(step->end), low, high);
  overshoots |=
      line->length.value + (lengthTaken(step) - line->length.excess) > lengthAboveLimit(f);
  Mask fails = !(squared(step->move) + step->k[AT_END].speedSquared < INFINITY);
#if GUARDED
  fails |= line->clipsInvalid;
#endif
  const Mask stalls = hasStalled(step, line->stride);
  if (!isUsual(fails | stalls | overshoots)) {
    endWhere(line, judged & fails, INVALID_VALUE);
    // A cut step's far part may be nonsense, so there a stall comes first.
    if (CELLWISE) endWhere(line, judged & stalls, STAGNANT);
    endWhere(line, judged & overshoots, OVERSHOT);
    endWhere(line, judged & stalls, STAGNANT);
  }
  line->isAccepted = judged & (line->reason == RUNNING);
}

// Near a spiral's centre even the least steps cannot follow it in, and would circle for ever.
INLINE void endIfCircling(Line* line, Mask moved, Slope next) {
  const Mask isTight =
      (fabs(line->stride) < 0.02f) & (inner(line->step.k[0].cells, next.cells) < 0.92f);
  line->tightTurns = moved ? (isTight ? line->tightTurns + 1 : (Integer)0) : line->tightTurns;
  endWhere(line, line->tightTurns >= 32, STAGNANT);
}

// Says which steps are complete.
INLINE Mask coverPiece(Line* line, Mask moved) {
  const Real covered = fma(line->step.part, fabs(line->step.size), line->covered);
  const Mask isComplete = moved & (covered >= fabs(line->stride) * (1 - 0x1p-20f));
  line->covered = isComplete ? (Real)0 : moved ? covered : line->covered;
  return isComplete;
}

// Takes the accepted steps to `end`, where the slope is `next`. Says which lines gained a point.
INLINE Mask advance(const Frame* f, Line* line, Position end, Slope next) {
  Step* step = &line->step;
#if MASKED
  line->isBlocked |= line->isAccepted & isInvalid(next);
  endWhere(line, line->isBlocked, OVERSHOT);
#endif
  const Mask running = line->reason == RUNNING;
  if (LANES == 1 && !anyLane(running)) return 0;
  const Mask moved = running & line->isAccepted;
  const Mask gained = IN_PIECES ? coverPiece(line, moved) : moved;
  addWhere(&line->length, moved, lengthTaken(step));
#if MEASURED
  addWhere(&line->time, moved, timePartWay(step, CUTS ? step->part : 1, !CUTS));
#endif
  line->steps += gained & 1;
  line->position = choosePosition(moved, end, line->position);
  if (STEPPING == ADAPTIVE) {
    endIfCircling(line, moved, next);
    line->stride =
        running ? nextStride(f, line->stride, step->size, stepError(step)) : line->stride;
  }
  step->k[0] = chooseSlope(moved, next, step->k[0]);
#if CELLWISE
  endWhere(line, moved & line->meetsWall, STAGNANT);
#endif
#if LOOPS
  // Oclgrind cannot run what its optimiser makes of n & (n - 1).
  const Mask movesGate = gained & (popcount(line->steps) == 1);
  placeGate(&line->gates[1], movesGate, end, scaled(sign(line->stride), next.cells));
  for (int i = 0; i < GATES; ++i) noteReach(&line->gates[i], line->position);
#endif
  endIfDone(f, line);
  return gained;
}
