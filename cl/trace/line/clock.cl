// The steps of pathlines. A launch traces one leg: the time between two snapshots, or a part of it.
// A line's clock counts from the snapshot that it comes from, in either direction.

INLINE void sampleAtClock(Sampler* s, const Limits* limits, Real clock) {
  const Real part = clock * limits->timing.perSpan;
  const Moment moment = {(1 - part) * limits->timing.factors.s0, part * limits->timing.factors.s1};
  setMoment(s, moment);
}

// Gives the part of a step at which slope `stage` is sampled.
INLINE float stagePart(int stage) {
  if (stage == AT_END) return 1;
  float sum = 0;
#pragma unroll
  for (int i = 0; i < AT_END - 1; ++i) sum += stageWeights[stage][i];
  return sum;
}

// Gives the time of a step that heads for a stop, and leaves no sliver of a step before it.
INLINE Real timeToward(const Limits* limits, Real toStop, Real wanted) {
  if (STEPPING != Stepping_adaptive) return toStop < 1.0001f * wanted ? toStop : wanted;
  return toStop / larger(roundDown(toStop / wanted + 0.999f), (Real)1);
}

// Says by what factor a step's error is more than it may be. Near a wall or a sink even a tiny
// error would make the steps unstable, so there it must be a small part of the step too.
INLINE Real excessOf(const Limits* limits, const Step* step) {
  if (STEPPING != Stepping_adaptive) return 0;
  const Real reach = reachOf(step);
  const Real tolerated =
      reach <= limits->minStep ? (Real)INFINITY : limits->errorUp * larger(reach, (Real)1);
  return stepError(step) / smaller(fma(reach, (Real)0.01f, (Real)1e-7f), tolerated);
}

// A flow that speeds up can carry a step much farther than was planned.
INLINE Real overreachOf(const Limits* limits, const Step* step) {
  if (STEPPING != Stepping_adaptive && !CELLWISE) return 0;
  return reachOf(step) / limits->timing.longestStep;
}

INLINE Mask needsLessTime(const Limits* limits, const Step* step) {
  const Mask isSound = (excessOf(limits, step) <= 1) & (overreachOf(limits, step) <= 1.25f);
  return !isSound & (fabs(step->size) * limits->timing.perSpan > 0x1p-40f);
}

// `stride` is the time that was planned. A face or a stop may have made the step itself shorter.
INLINE Real nextTime(const Limits* limits, Real stride, const Step* step) {
  const Real size = fabs(step->size), excess = excessOf(limits, step);
  const Real forError = larger(0.9f * errorRoot(1 / excess), (Real)0.2f);
  const Real forReach = larger(1 / overreachOf(limits, step), (Real)0x1p-10f);
  const Real factor = smaller(smaller(forError, forReach), (Real)4);
  const Real wanted = factor < 1 ? factor * size : larger(factor * size, fabs(stride));
  const Real next = smaller(larger(wanted, (Real)FLT_MIN), (Real)limits->timing.longestTime);
  return stride < 0 ? -next : next;
}
