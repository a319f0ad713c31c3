// Steps that stay in one cell. The field has a kink at every face but is smooth between them, so
// such a step keeps its method's order, needs one cell's values, and cannot jump an invalid cell.
//
// A step is aimed past the face that it heads for, and is then cut back to just beyond that face.
// No step is shorter than leastSize(), so a line that runs along a face still advances.

INLINE Real leastSize(const Limits* limits, const Step* step) {
  const float least = LEAST_STEP * limits->leastSubstep;
  return BY_TIME ? least * inverseRoot(squared(step->k[0].cells)) : (Real)least;
}

// A step is to end this far beyond its face.
INLINE float justBeyond(const Limits* limits) { return 0.2f * fmin(limits->leastSubstep, 0.005f); }

// A cut step may end this far past its cell, which is at most half way through the next.
INLINE float cellSlack(const Limits* limits) { return 10 * limits->leastSubstep; }

// Gives a size that passes the next face even if the line bends away a little.
INLINE Real sizeToFace(const Domain* d, const Limits* limits, Position p, const Step* step,
                       Real stride) {
  const Vec heading = scaled(stride, step->k[0].cells);
  const Real strides = safeWay(p, heading, wayToFace(d, p, heading, justBeyond(limits), 1));
  return fma(1.125f * fabs(stride), strides, leastSize(limits, step));
}

// A step that is far too long for the flow bends in ways that cutAtFace cannot foresee.
INLINE void cutStrays(const Domain* d, float slack, Position start, Step* step) {
  const Mask strays = isBeyondOwnCell(d, step->end, slack);
  if (!anyLane(strays)) return;
  Real t = step->part;
  for (float stride = 0.5f; stride >= 0x1p-10f; stride *= 0.5f) {
    const Real nearer = t - stride * step->part;
    t = strays & isBeyondOwnCell(d, partWay(start, step, nearer), slack) ? nearer : t;
  }
  step->part = t;
  step->end = choosePosition(strays, intoOwnCell(d, partWay(start, step, t), slack), step->end);
}

INLINE void cutAtFace(const Domain* d, const Limits* limits, Position start, Step* step) {
  const Vec first = scaled(step->size, step->k[0].cells);
  const Vec last =
      INTEGRATOR == Integrator_euler ? first : scaled(step->size, step->k[AT_END].cells);
  const Approach a = approachToFace(d, start, step->move, first, last, justBeyond(limits));
  // One Newton step on the cubic follows. Where that grazes the face, the parabola's answer stands.
  const Real correction = (hermite(a.change, a.first, a.last, a.part) - a.room) /
                          hermiteSlope(a.change, a.first, a.last, a.part);
  const Real part = (a.part < 1) & (fabs(correction) < 0.25f) ? a.part - correction : a.part;
  // A flow that changes may have been still at the step's start.
  const Real least = UNSTEADY ? LEAST_STEP * limits->leastSubstep / reachOf(step)
                              : leastSize(limits, step) / fabs(step->size);
  step->part = smaller(larger(part, least), (Real)1);
  step->end = partWay(start, step, step->part);
  cutStrays(d, cellSlack(limits), start, step);
}

// Past a face where the flow stops, or nearly does, the cell's polynomial points back, though the
// field need not. Such a step goes straight instead: onto the face if that is a wall, or across it.
// The result says which steps end on a wall.
INLINE Mask meetStillFace(const Sampler* s, const Domain* d, const Limits* limits, Position start,
                          Step* step, Mask where) {
  const Slope first = step->k[0];
  where &= (inner(first.cells, step->k[AT_END - 1].cells) < 0) |
           (inner(first.cells, step->k[AT_END].cells) < 0);
  if (MEASURED) step->isStraight = 0;
  if (BY_TIME || !anyLane(where)) return 0;
  const Vec heading = scaled(step->size, first.cells);
  const Real way = wayToFace(d, start, heading, 1e-6f, 2);
  const Position onFace = intoOwnCell(d, movedBy(start, way, heading), 0);
  const Slope there = slopeAt(s, d, onFace);
  // Solvers leave rounding errors on walls: a float's rounding of the speed a cell away.
  const Real distance = larger(way * fabs(step->size), (Real)1e-6f);
  const Real speed = sqrt(there.speedSquared);
  const Mask isWall = speed * distance <= 2e-7f * (sqrt(first.speedSquared) - speed);
  where &= (way < 2) & (isWall | (inner(first.cells, there.cells) > 0.5f));
  const Real part = smaller(isWall ? way : way + limits->leastSubstep / fabs(step->size), (Real)1);
#pragma unroll
  for (int i = 1; i < SLOPES; ++i) step->k[i] = chooseSlope(where, first, step->k[i]);
  step->move = choose(where, heading, step->move);
  step->part = where ? part : step->part;
  if (MEASURED) step->isStraight = where & !isWall;
  const Mask arrives = where & isWall & (way <= 1);
  step->end = choosePosition(arrives, onFace,
                             choosePosition(where, movedBy(start, part, heading), step->end));
  return arrives;
}

#if MEASURED && !UNSTEADY

// A step ends a little past its face, where its own cell's polynomial is wrong. That matters to the
// time if the speed falls by much of itself within that short way.
INLINE void findSlowFace(const Sampler* s, const Domain* d, const Limits* limits, Position start,
                         Step* step) {
  const Real first = step->k[0].time, last = step->k[AT_END].time;
  const Mask slows = (last - first) * cellSlack(limits) > first * fabs(step->size);
  step->meetsSlowFace = step->isStraight | (slows & isBeyondOwnCell(d, step->end, 0));
  if (!anyLane(step->meetsSlowFace)) return;
  const Vec heading = scaled(step->size, step->k[0].cells);
  const Real part = step->isStraight
                        ? smaller(wayToFace(d, start, heading, 0, 1), step->part)
                        : approachToFace(d, start, step->move, heading, heading, 0).part;
  // The position is aimed a little past the face, so that rounding leaves it exactly there.
  const Position onFace = partWay(start, step, part + 1e-6f / fabs(step->size));
  step->partToSlowFace = larger(part, (Real)FLT_MIN);
  step->onSlowFace = slopeAt(s, d, intoOwnCell(d, onFace, 0));
}

#else
#define findSlowFace(s, d, limits, start, step)
#endif
