// One step of a line, its error, and the choice of the next step's size.
//
// STEPPING is Stepping_fixed_length or Stepping_adaptive, which advance by arc length in cells, or
// Stepping_fixed_time. In UNSTEADY flow all steps advance by time, and clock.cl sizes them.

// A slope says how a line changes along the variable of integration.
typedef struct {
  Vec cells;
  Real length;
  Real speedSquared;
#if MEASURED
  Real time;
#endif
} Slope;

typedef struct {
  // The size is negative when tracing backward.
  Real size;
  Slope k[SLOPES];
  Vec move;
  // The step is cut short at this fraction of the way, and `end` is there.
  Real part;
  Position end;
  // The step runs straight, with its first slope, at a face where the flow nearly stops.
  Mask isStraight;
  // The step passes or nears such a face. It gets there after this part of its size, and finds this
  // slope. Only the line's time depends on these.
  Mask meetsSlowFace;
  Real partToSlowFace;
  Slope onSlowFace;
} Step;

INLINE Slope slopeOf(Vec velocity, Real speedSquared) {
  const Real time = BY_TIME ? (Real)1 : inverseRoot(squaredAboveZero(velocity));
  Slope slope;
  slope.speedSquared = speedSquared;
  slope.cells = scaled(time, velocity);
  slope.length = ISOTROPIC && !BY_TIME ? (Real)1 : sqrt(slope.speedSquared) * time;
#if MEASURED
  slope.time = time;
#endif
  return slope;
}

INLINE Slope slopeAt(const Sampler* s, const Domain* d, Position p) {
  const Vec velocity = velocityAt(s, d, p);
  return slopeOf(velocity, speedSquaredAt(s, d, p, velocity));
}

INLINE Slope chooseSlope(Mask first, Slope a, Slope b) {
  a.cells = choose(first, a.cells, b.cells);
  a.length = first ? a.length : b.length;
  a.speedSquared = first ? a.speedSquared : b.speedSquared;
#if MEASURED
  a.time = first ? a.time : b.time;
#endif
  return a;
}

// Adding to minus zero changes no number, so the compiler drops a sum's first addition.
#define NOTHING (-0.0f)

INLINE Real plusWeighted(Real sum, float weight, Real value) {
  return weight == 0 ? sum : weight == 1 ? sum + value : fma((Real)weight, value, sum);
}

INLINE Slope weighted(const Step* step, constant const float* weights) {
  Slope sum;
  sum.cells = everyLane(NOTHING);
  sum.length = NOTHING;
#if MEASURED
  sum.time = NOTHING;
#endif
#pragma unroll
  for (int i = 0; i < SLOPES; ++i) {
    const Slope* k = &step->k[i];
    sum.cells.x = plusWeighted(sum.cells.x, weights[i], k->cells.x);
    sum.cells.y = plusWeighted(sum.cells.y, weights[i], k->cells.y);
    sum.cells.z = plusWeighted(sum.cells.z, weights[i], k->cells.z);
    sum.length = plusWeighted(sum.length, weights[i], k->length);
#if MEASURED
    sum.time = plusWeighted(sum.time, weights[i], k->time);
#endif
  }
  return sum;
}

INLINE Real sizePerWeight(const Step* step) { return step->size * (1.0f / WEIGHT_SUM); }

// Says where slope `stage` is to be sampled, given those before it.
INLINE Position stagePosition(Step* step, Position p, int stage) {
  if (stage < AT_END) {
#pragma unroll
    for (int i = 0; i < AT_END - 1; ++i) {
      const float weight = stageWeights[stage][i];
      if (weight != 0) p = movedBy(p, weight * step->size, step->k[i].cells);
    }
    return p;
  }
  step->move = scaled(sizePerWeight(step), weighted(step, meanWeights).cells);
  p = movedBy(p, 1, step->move);
#if !CELLWISE
  p = normalized(p);
#endif
  return step->end = p;
}

// Estimates a step's error, in cells.
INLINE Real stepError(const Step* step) {
  Real errorSquared = squared(weighted(step, errorWeights).cells);
#if INTEGRATOR == Integrator_rk4 && !CELLWISE && !SPANS
  // That estimate is blind to the kink that the field has at every cell face, which shows in how
  // unevenly the direction turned.
  const Slope* k = step->k;
  const Vec bend = minus(plus(k[0].cells, k[3].cells), plus(k[1].cells, k[2].cells));
  errorSquared += 0.25f * squared(plusScaled(bend, -inner(bend, k[2].cells), k[2].cells));
#endif
  return fabs(sizePerWeight(step)) * sqrt(errorSquared);
}

// Gives the most cells that the step can have covered.
INLINE Real reachOf(const Step* step) {
  if (!BY_TIME) return fabs(step->size);
  const Real ends = larger(squared(step->k[0].cells), squared(step->k[AT_END].cells));
  return fabs(step->size) * sqrt(larger(squared(step->k[SLOPES / 2].cells), ends));
}

// A step of several cells may have the error of as many steps of one.
INLINE Real errorPerCell(const Step* step) {
  return SPANS ? stepError(step) / larger(reachOf(step), (Real)1) : stepError(step);
}

INLINE Mask needsRedoing(const Limits* limits, Real size, Real error) {
  if (STEPPING != Stepping_adaptive) return 0;
  return !(error <= limits->errorUp) & (fabs(size) > limits->minStep);
}

// `stride` is the size that was planned. A cell's face may have made the step itself shorter.
INLINE Real nextStride(const Limits* limits, Real stride, Real size, Real error) {
  if (STEPPING != Stepping_adaptive) return stride;
  const Real ideal = 0.8f * errorRoot(limits->errorUp / error);
  const Real shrunk = fabs(size) * larger(ideal, (Real)0.25f);
  const Real grown =
      larger(fabs(size) * smaller(larger(ideal, (Real)1.25f), (Real)4), fabs(stride));
  const Real wanted =
      error <= limits->errorUp ? (error < limits->errorLow ? grown : fabs(size)) : shrunk;
  const Real next = smaller(larger(wanted, (Real)limits->minStep), (Real)limits->maxStep);
  return stride < 0 ? -next : next;
}

// At a sink the slopes point against each other and cancel. In time, the move shrinks until an
// offset could no longer show it.
INLINE Mask hasStalled(const Step* step, Real stride) {
  if (UNSTEADY) return 0;
  if (BY_TIME) return squared(scaled(stride, step->k[0].cells)) < 0x1p-48f;
  if (INTEGRATOR == Integrator_rk4) return squared(step->move) < 0.2f * step->size * step->size;
  Vec sum = step->k[0].cells;
#pragma unroll
  for (int i = 1; i < SLOPES; ++i) sum = plus(sum, step->k[i].cells);
  return squared(sum) < 0.2f * SLOPES * SLOPES;
}
