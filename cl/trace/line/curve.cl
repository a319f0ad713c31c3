// Dense output: a line's position, length and time at a fraction t of the way through a step.

// Evaluates the cubic from 0 to `change` with the given slopes at its ends.
INLINE Real hermite(Real change, Real first, Real last, Real t) {
  if (INTEGRATOR == Integrator_euler) return t * change;
  const Real cubic = first + last - 2 * change;
  return t * fma(t, fma(t, cubic, change - first - cubic), first);
}

INLINE Real hermiteSlope(Real change, Real first, Real last, Real t) {
  if (INTEGRATOR == Integrator_euler) return change;
  const Real cubic = first + last - 2 * change;
  return fma(t, fma(3 * t, cubic, 2 * (change - first - cubic)), first);
}

INLINE Position partWay(Position start, const Step* step, Real t) {
  const Vec first = scaled(step->size, step->k[0].cells);
  const Vec last = scaled(step->size, step->k[AT_END].cells);
  Vec move =
      vec(hermite(step->move.x, first.x, last.x, t), hermite(step->move.y, first.y, last.y, t),
          hermite(step->move.z, first.z, last.z, t));
#if INTEGRATOR == Integrator_rk45
  const Real basis = t * (1 - t);
  move = plusScaled(move, basis * basis * step->size, weighted(step, denseWeights).cells);
#endif
  return movedBy(start, 1, move);
}

INLINE Real stepLength(const Step* step) {
  if (ISOTROPIC && !BY_TIME) return fabs(step->size);
  return fabs(sizePerWeight(step)) * weighted(step, meanWeights).length;
}

INLINE Real lengthPartWay(const Step* step, Real t) {
  const Real size = fabs(step->size);
  if (ISOTROPIC && !BY_TIME) return t * size;
  return hermite(stepLength(step), size * step->k[0].length, size * step->k[AT_END].length, t);
}

#if MEASURED

// Gives the time for a unit of length, over which the speed changes evenly.
INLINE Real timeAcross(Real first, Real last) {
  const Real change = (last - first) / (last + first);
  const Real slight = 2 / (last + first) * (1 + change * change / 3);
  return fabs(change) < 0.02f ? slight : log(last / first) / (last - first);
}

// Near a zero of the field the time for a length is far from a polynomial, but the speed is not.
// This extrapolates from one even change of the speed and from two.
INLINE Real timeBySpeed(const Step* step, Real t) {
  Real mean = 0;
#pragma unroll
  for (int i = 0; i < AT_END; ++i)
    mean = plusWeighted(mean, meanWeights[i] / WEIGHT_SUM, 1 / step->k[i].time);
  const Real first = 1 / step->k[0].time, last = 1 / step->k[AT_END].time;
  const Real least = 0.25f * smaller(first, last);
  const Real middle = larger(hermiteSlope(mean, first, last, t / 2), least);
  const Real end = t < 1 ? larger(hermiteSlope(mean, first, last, t), least) : last;
  const Real fine = (timeAcross(first, middle) + timeAcross(middle, end)) / 2;
  return t * larger(fine + (fine - timeAcross(first, end)) / 3, fine / 2);
}

INLINE Real timeOnCurve(const Step* step, Real t, bool isWhole) {
  const Real size = fabs(step->size);
  if (BY_TIME) return t * size;
  const Real first = step->k[0].time, last = step->k[AT_END].time;
  // No error estimate shortens Euler's steps where only the speed changes.
  if (INTEGRATOR == Integrator_euler)
    return size * t * timeAcross(1 / first, (1 - t) / first + t / last);
  const Real mean = weighted(step, meanWeights).time * (1.0f / WEIGHT_SUM);
  Real time = isWhole ? mean : hermite(mean, first, last, t);
  const Mask isUneven = fabs(first - mean) + fabs(last - mean) > 0.2f * mean;
  if (anyLane(isUneven)) time = isUneven ? timeBySpeed(step, t) : time;
  return time * size;
}

// The result leaves out any part of the step that lies past a slow face.
INLINE Real timePartWay(const Step* step, Real t, bool isWhole) {
  if (!CELLWISE || UNSTEADY || !anyLane(step->meetsSlowFace)) return timeOnCurve(step, t, isWhole);
  const Real part = step->meetsSlowFace ? smaller(t, step->partToSlowFace) : t;
  const Real toFace = part / step->partToSlowFace, first = 1 / step->k[0].time;
  const Real last = (1 - toFace) * first + toFace / step->onSlowFace.time;
  return step->isStraight ? part * fabs(step->size) * timeAcross(first, last)
                          : timeOnCurve(step, part, isWhole);
}

// Gives the time for all that is taken of a step, at whose end the slope is `next`. Past a slow
// face the speed rises again, and that short way takes as long as the way there.
INLINE Real timeTaken(const Step* step, Real t, bool isWhole, Slope next) {
  const Real time = timePartWay(step, t, isWhole);
  if (!CELLWISE || UNSTEADY || !anyLane(step->meetsSlowFace)) return time;
  const Slope face = step->onSlowFace;
  const Real past = larger(t - step->partToSlowFace, (Real)0) * fabs(step->size);
  const Real rise = sqrt(next.speedSquared / face.speedSquared);
  // A line that meets a wall there would take for ever.
  return step->meetsSlowFace & (rise > 0) ? time + past * face.time * timeAcross(1, rise) : time;
}

#else
#define timePartWay(step, t, isWhole) ((Real)0)
#define timeTaken(step, t, isWhole, next) ((Real)0)
#endif
