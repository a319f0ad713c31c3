// A line's life: its start, each step's fate, and its end. The reasons are defined by the host.
//
// A line that has ended is left untouched, so trying again gives the same step.

#define RUNNING 0
// The last step met the line's end on its way, and is yet to be cut short.
#define OVERSHOT -1
// The lane has no line.
#define VACANT -2
// The step being tried needs a block that is absent, or room for its points, or it waits for its
// turn to search for a cell.
#define PAUSED -3
// The line has reached the next snapshot, or is handed over to steps within cells.
#define ARRIVED -4

// A fixed step is taken in substeps, one for each cell, and only its end becomes a point. So is
// the time from one point of a pathline to the next, if those are to be at even times.
#define SUBSTEPS (UNSTEADY || (CELLWISE && STEPPING != Stepping_adaptive))
// Some step may be cut short while the line goes on, or before it lands.
#define CUTS (CELLWISE || LOOPS)

// After this many tiny steps the flow may be stiff, and it is taken to be once a step has stalled.
#define MAY_BE_STIFF 64
#define IS_STIFF 65
// Stiff flow gets exponential steps.
#define FOLLOWS_STIFF (CELLWISE && !BY_TIME && STEPPING == Stepping_adaptive)

// A variant of the kernel pays nothing for the members that it does not use.
typedef struct {
  Position position;
  // This size is planned for the next step. It is negative when tracing backward.
  Real stride;
  // This step is being tried. Its first slope is the one at `position`.
  Step step;
  Mask isAccepted;
  Sum length, time, clock;
  Integer steps;
  Integer reason;
  // The substeps so far have covered this much of a fixed step.
  Real covered;
  // This many adaptive steps in a row were tiny, up to MAY_BE_STIFF.
  Integer tinySteps;
  Mask meetsWall;
  // The step that overshot would have entered an invalid cell.
  Mask isBlocked;
  // The step that overshot would have passed an open face, beyond which there is no cell.
  Mask hasLeft;
  // The step being tried passes through an invalid cell between its samples.
  Mask clipsInvalid;
  // If the step being tried closes a loop, this is the reason with which the line ends.
  Integer closing;
  Gate gates[GATES];
  Trap trap;
  Crossing crossing;
} Line;

// The first reason given stands.
INLINE void endWhere(Line* line, Mask where, int reason) {
  line->reason = where & (line->reason == RUNNING) ? (Integer)reason : line->reason;
}

// A limit that is a whole number of steps, but for rounding, leaves no sliver of a step.
INLINE float justBelow(float limit) { return limit * (1 - 0x1p-21f); }
INLINE float justAbove(float limit) { return limit * (1 + 0x1p-21f); }

// With one lane, this branches past the end checks. With several, some lane has nearly always
// ended.
#define isUsual(ends) (LANES == 1 && __builtin_expect(!anyLane(ends), 1))

// Ends the lines for the reasons that depend on their last point alone.
INLINE void endIfDone(const Limits* limits, Line* line) {
  const TimeLimits* timing = &limits->timing;
  const Mask isLong = line->length.value >= justBelow(limits->maxLength);
  const Mask isLate = TIMED ? line->time.value >= justBelow(timing->maxTime) : 0;
  const Mask arrives = UNSTEADY ? line->clock.value >= justBelow(timing->legEnd) : 0;
  const Mask isSlow = line->step.k[0].speedSquared <= limits->stagnantSpeedSquared;
  const Mask isSpent = line->steps >= limits->maxSteps;
  if (isUsual(isLong | isLate | arrives | isSlow | isSpent)) return;
  endWhere(line, isLong, Reason_max_length);
  if (TIMED) endWhere(line, timing->isLastLeg ? isLate | arrives : isLate, Reason_max_time);
  endWhere(line, isSlow, Reason_stagnant);
  // A line with a section counts its crossings as its steps.
  endWhere(line, isSpent, SECTION ? Reason_max_crossings : Reason_max_steps);
  if (UNSTEADY) endWhere(line, arrives, ARRIVED);
}

INLINE Mask isInvalid(Slope slope) { return !(slope.speedSquared < INFINITY); }

// Readies a line for a round, once it has its first slope.
OUTLINED void resume(const Sampler* s, const Domain* d, const Limits* limits, Line* line,
                     Mask begins) {
  endWhere(line, isInvalid(line->step.k[0]), Reason_invalid_value);
  if (WATCHES) {
    endWhere(line, begins & passesThreshold(s, limits, line->position, line->clock.value),
             Reason_stop_condition);
  }
  if (SECTION) {
    const Real height = heightOverSection(limits, inSpace(s, d, line->position));
    line->crossing.side = begins ? sideOfSection(limits, height, 0) : line->crossing.side;
  }
  endIfDone(limits, line);
  line->isBlocked = line->hasLeft = 0;
  for (int i = 0; LOOPS && i < GATES; ++i) {
    placeGate(s, d, &line->gates[i], begins, line->position,
              scaled(sign(line->stride), line->step.k[0].cells));
  }
}

// A point that is due this near to a snapshot is recorded there.
INLINE float tickSlack(const Limits* limits) { return 1e-4f * limits->timing.tick; }

// Gives the time to a pathline's next snapshot, its next point or its end.
INLINE Real timeToStop(const Limits* limits, const Line* line) {
  const TimeLimits* timing = &limits->timing;
  const Real toEnd =
      smaller(leftUntil(line->clock, timing->legEnd), leftUntil(line->time, timing->maxTime));
  const Real toTick = timing->tick - line->covered;
  if (timing->tick == 0) return toEnd;
  return toTick < toEnd - tickSlack(limits) ? toTick : toEnd;
}

// Gives the size that the next step is to have, unless it meets a face.
INLINE Real wantedSize(const Domain* d, const Limits* limits, const Line* line) {
  const Vec heading = line->step.k[0].cells;
  const Real perCell = UNSTEADY ? inverseRoot(squaredAboveZero(heading)) : (Real)1;
  Real wanted = fabs(line->stride) - (SUBSTEPS && !UNSTEADY ? line->covered : 0);
  if (UNSTEADY && (CELLWISE || STEPPING == Stepping_adaptive))
    wanted = smaller(limits->timing.longestStep * perCell, wanted);
#if SPANS
  // Far past the boundary, the outer cells' polynomials are nothing like the field.
  const Vec forward = scaled(line->stride < 0 ? (Real)-1 : (Real)1, heading);
  wanted = smaller(wayToBoundary(d, line->position, forward, 0.5f), wanted);
  wanted = smaller(toReal(limits->maxSteps - line->steps) * limits->maxStep * perCell, wanted);
#endif
  return UNSTEADY ? timeToward(limits, timeToStop(limits, line), wanted) : wanted;
}

INLINE void planStep(const Domain* d, const Limits* limits, Line* line) {
  if (!CELLWISE && !SPANS && !UNSTEADY) {
    line->step.size = line->stride;
    return;
  }
  Real size = wantedSize(d, limits, line);
#if HANDS_OVER
  const Real span =
      smaller(spanAllowed(d, limits, line->position, line->step.k[0]), fabs(line->stride));
  endWhere(line, span < LEAST_SPAN, ARRIVED);
  size = smaller(span, size);
#endif
  const Real stride = !UNSTEADY ? line->stride : line->stride < 0 ? -size : size;
  if (CELLWISE) size = smaller(sizeToFace(d, limits, line->position, &line->step, stride), size);
  line->step.size = line->stride < 0 ? -size : size;
}

// Makes the sampler give the field at the time when a line has taken this part of its step.
INLINE void sampleAfter(Sampler* s, const Limits* limits, const Line* line, Real part) {
  if (UNSTEADY) sampleAtClock(s, limits, valueAfter(line->clock, part * fabs(line->step.size)));
}

INLINE Real lengthTaken(const Step* step) {
  return CUTS ? lengthPartWay(step, step->part) : stepLength(step);
}

// Cuts the steps that close a loop, and says which those are.
INLINE Mask cutAtGates(const Sampler* s, const Domain* d, Line* line) {
  const Mask atSeed = cutAtGate(s, d, &line->gates[0], line->position, &line->step);
  const Mask elsewhere = cutAtGate(s, d, &line->gates[1], line->position, &line->step);
  line->closing = atSeed      ? (Integer)BACK_AT_SEED
                  : elsewhere ? (Integer)Reason_closed_loop
                              : (Integer)0;
  return atSeed | elsewhere;
}

// Says which lines have met a stop by the part `t` of their steps, at which they are at `p`.
INLINE Mask hasStopped(const Sampler* s, const Domain* d, const Limits* limits, const Line* line,
                       Position p, Real t) {
  Mask stops = 0;
  if (STOPS) {
    stops |= meetsSphere(limits, inSpace(s, d, line->position), inSpace(s, d, p),
                         line->length.value == 0);
  }
  if (WATCHES)
    stops |= passesThreshold(s, limits, p, line->clock.value + t * fabs(line->step.size));
  return stops;
}

INLINE float tinyStep(const Limits* limits) { return fmax(limits->minStep, 0.005f); }

// Ends the lines that have reached a sink, and replaces the steps of those in stiff flow. Says
// which steps it replaced.
INLINE Mask followStiffFlow(const Sampler* s, const Domain* d, const Limits* limits, Line* line) {
  // A line that is yet to land must get the same step at each try.
  const Mask suspects =
      (line->tinySteps >= MAY_BE_STIFF) & ((line->reason == RUNNING) | (line->reason == OVERSHOT));
  if (__builtin_expect(!anyLane(suspects), 1)) return 0;
  const LinearFlow flow = linearFlowAt(s, d, line->position, line->stride);
  // A tiny step takes a time in which stiff flow changes much.
  const Mask isStiff = suspects & ((line->tinySteps == IS_STIFF) |
                                   (0.4f * sqrt(squared(flow.velocity)) < tinyStep(limits)));
  line->tinySteps = suspects & !isStiff ? (Integer)0 : line->tinySteps;
  const Mask rests = comesToRest(&flow, isStiff, clamp(4 * limits->minStep, 1e-4f, 0.004f));
  endWhere(line, rests, Reason_stagnant);
  takeExponentialStep(s, d, limits, line->position, &flow, &line->step, isStiff & !rests);
  return isStiff;
}

// Cuts the step, decides whether it stands, and ends the lines that cannot take it.
OUTLINED void judgeStep(const Sampler* sampler, const Domain* d, const Limits* limits, Line* line) {
  Step* step = &line->step;
  Mask judged = UNSTEADY ? !needsLessTime(limits, step)
                         : !needsRedoing(limits, step->size, spanError(limits, step));
  if (HANDS_OVER) endWhere(line, judged & mayGrazeBoundary(d, line->position, step), ARRIVED);
  const Mask isStiff = FOLLOWS_STIFF ? followStiffFlow(sampler, d, limits, line) : 0;
  judged |= isStiff;
  if (CELLWISE) {
    cutAtFace(d, limits, line->position, step);
    line->meetsWall = meetStillFace(sampler, d, limits, line->position, step, judged);
    findSlowFace(sampler, d, limits, line->position, step);
  } else if (CUTS) {
    step->part = 1;
  }
  if (STOPS) cutInSpheres(sampler, d, limits, line->position, step);
  Mask overshoots = LOOPS ? cutAtGates(sampler, d, line) : 0;
  if (STOPS || WATCHES) overshoots |= hasStopped(sampler, d, limits, line, step->end, step->part);
  overshoots |= isOutsideDomain(sampler, d, step->end);
  overshoots |= valueAfter(line->length, lengthTaken(step)) > justAbove(limits->maxLength);
  if (TIMED && !UNSTEADY) {
    const Real time = timePartWay(step, CUTS ? step->part : 1, !CUTS);
    overshoots |= valueAfter(line->time, time) > justAbove(limits->timing.maxTime);
  }
  Mask fails = !(squared(step->move) + step->k[AT_END].speedSquared < INFINITY);
  if (GUARDED) fails |= line->clipsInvalid;
  const Mask stalls = hasStalled(step, line->stride) & !isStiff;
  if (!isUsual(fails | stalls | overshoots)) {
    endWhere(line, judged & fails, Reason_invalid_value);
    if (FOLLOWS_STIFF) {
      line->tinySteps = judged & stalls ? (Integer)IS_STIFF : line->tinySteps;
      judged &= !stalls;
    }
    const int stalled = STEPPING == Stepping_fixed_length ? NOT_FOLLOWED : Reason_stagnant;
    // A cut step's far part may be nonsense, so there a stall comes first.
    if (CELLWISE) endWhere(line, judged & stalls, stalled);
    endWhere(line, judged & overshoots, OVERSHOT);
    endWhere(line, judged & stalls, stalled);
  }
  line->isAccepted = judged & (line->reason == RUNNING);
}

INLINE void countTinySteps(const Limits* limits, Line* line, Mask moved) {
  const Real size = fabs(line->stride);
  const Mask isTiny = (size <= tinyStep(limits)) & (size < limits->maxStep);
  const Integer count = line->tinySteps >= MAY_BE_STIFF ? (Integer)MAY_BE_STIFF
                        : isTiny                        ? line->tinySteps + 1
                                                        : (Integer)0;
  line->tinySteps = moved ? count : line->tinySteps;
  // The host traces each line that ends so again, cell by cell.
  if (!FOLLOWS_STIFF) endWhere(line, line->tinySteps >= MAY_BE_STIFF, Reason_stagnant);
}

// Counts a substep toward its step, and says which steps are complete.
INLINE Mask coverSubstep(const Limits* limits, Line* line, Mask moved) {
  const Real covered = fma(CUTS ? line->step.part : (Real)1, fabs(line->step.size), line->covered);
  const Real whole = UNSTEADY ? (Real)(limits->timing.tick - tickSlack(limits))
                              : fabs(line->stride) * (1 - 0x1p-20f);
  const Mask isComplete = moved & (covered >= whole);
  line->covered = isComplete ? (Real)0 : moved ? covered : line->covered;
  return isComplete;
}

INLINE void moveGates(const Sampler* s, const Domain* d, Line* line, Mask gained) {
  // Oclgrind cannot run what its optimiser makes of n & (n - 1).
  placeGate(s, d, &line->gates[1], gained & (popcount(line->steps) == 1), line->position,
            scaled(sign(line->stride), line->step.k[0].cells));
  for (int i = 0; i < GATES; ++i) noteReach(s, d, &line->gates[i], line->position);
}

// Takes the accepted steps to `end`, where the slope is `next`. Says which lines gained a point.
INLINE Mask advance(const Sampler* s, const Domain* d, const Limits* limits, Line* line,
                    Position end, Slope next) {
  Step* step = &line->step;
  if (MASKED) {
    line->isBlocked |= line->isAccepted & isInvalid(next);
    endWhere(line, line->isBlocked, OVERSHOT);
  }
  const Mask running = line->reason == RUNNING;
  if (LANES == 1 && !anyLane(running)) return 0;
  const Mask moved = running & line->isAccepted;
  Mask gained = SUBSTEPS ? coverSubstep(limits, line, moved) : moved;
  if (SECTION) {
    gained = moved & line->crossing.crosses;
    line->crossing.side = moved ? line->crossing.sideAfter : line->crossing.side;
  }
  addWhere(&line->length, moved, lengthTaken(step));
  if (MEASURED) addWhere(&line->time, moved, timeTaken(step, CUTS ? step->part : 1, !CUTS, next));
  if (UNSTEADY) addWhere(&line->clock, moved, timeTaken(step, CUTS ? step->part : 1, !CUTS, next));
  line->steps += gained & 1;
  line->position = choosePosition(moved, end, line->position);
  if (UNSTEADY) {
    line->stride = running ? nextTime(limits, line->stride, step) : line->stride;
  } else if (HANDS_OVER) {
    line->stride = running ? nextSpan(limits, line->stride, step->size, spanError(limits, step))
                           : line->stride;
  } else if (STEPPING == Stepping_adaptive) {
    countTinySteps(limits, line, moved);
    line->stride =
        running ? nextStride(limits, line->stride, step->size, errorPerCell(step)) : line->stride;
  }
  step->k[0] = chooseSlope(moved, next, step->k[0]);
  if (CELLWISE) endWhere(line, moved & line->meetsWall, Reason_stagnant);
  if (MAY_TRAP) {
    const Mask isForced = UNSTEADY
                              ? isBeyondOwnCell(d, step->end, 0)
                              : (2 * fabs(step->size) < fabs(line->stride)) | (line->tinySteps > 0);
    endWhere(line, isTrapped(s, d, &line->trap, step, end, moved, isForced), Reason_stagnant);
  }
  if (LOOPS) moveGates(s, d, line, gained);
  endIfDone(limits, line);
  return gained;
}
