// One step of a line: the classical Runge-Kutta method, and the choice of the next step's size.
//
// STEPPING is FIXED_LENGTH or ADAPTIVE, which advance by arc length in cells, or FIXED_TIME.

// How a line changes along the variable of integration.
typedef struct {
  Vec cells;
  Real length;
  Real speedSquared;
} Slope;

// The slopes of a step. The first is at its start and the last at its end, where it is the next
// step's first.
#define SLOPES 5
#define AT_END (SLOPES - 1)

typedef struct {
  // Negative when tracing backward.
  Real size;
  Slope k[SLOPES];
  Vec move;
  Position end;
} Step;

INLINE Slope slopeOf(const Frame* f, Vec stored) {
  const Vec velocity = times(stored, everyLane(f->toCells));
  const Real cellsSquared = squared(velocity);
  Slope slope;
  slope.speedSquared = ISOTROPIC ? cellsSquared : squared(times(velocity, everyLane(f->toLength)));
#if STEPPING == FIXED_TIME
  slope.cells = velocity;
  slope.length = sqrt(slope.speedSquared);
#else
  // The tiny term gives a zero vector the direction zero.
  const Real scale = inverseRoot(cellsSquared + FLT_MIN);
  slope.cells = scaled(scale, velocity);
  slope.length = ISOTROPIC ? (Real)1 : sqrt(slope.speedSquared) * scale;
#endif
  return slope;
}

// Where slope `stage` is to be sampled, given those before it.
INLINE Position stagePosition(Step* step, Position start, int stage) {
  const Slope* k = step->k;
  if (stage < AT_END)
    return movedBy(start, (stage < 3 ? 0.5f : 1) * step->size, k[stage - 1].cells);
  step->move = scaled(step->size * (1.0f / 6),
                      plusScaled(plus(k[0].cells, k[3].cells), 2, plus(k[1].cells, k[2].cells)));
  step->end = normalized(movedBy(start, 1, step->move));
  return step->end;
}

INLINE Real stepLength(const Step* step) {
  if (ISOTROPIC && STEPPING != FIXED_TIME) return fabs(step->size);
  const Slope* k = step->k;
  return fabs(step->size) * (1.0f / 6) *
         fma((Real)2, k[1].length + k[2].length, k[0].length + k[3].length);
}

// In cells. Two estimates, because each is blind to something. The first compares with the
// third-order method that uses the slope at the end. The second is how unevenly the direction
// turned, which reveals the kink that the field has at every cell face.
INLINE Real stepError(const Step* step) {
  const Slope* k = step->k;
  const Vec bend = minus(plus(k[0].cells, k[3].cells), plus(k[1].cells, k[2].cells));
  const Vec unevenness = plusScaled(bend, -inner(bend, k[2].cells), k[2].cells);
  return fabs(step->size) * (1.0f / 6) *
         sqrt(squared(minus(k[3].cells, k[AT_END].cells)) + 0.25f * squared(unevenness));
}

INLINE Mask needsRedoing(const Frame* f, Real size, Real error) {
  if (STEPPING != ADAPTIVE) return 0;
  return !(error <= f->errorUp) & (fabs(size) > f->minStep);
}

INLINE Real nextStepSize(const Frame* f, Real size, Real error) {
  if (STEPPING != ADAPTIVE) return size;
  // The error grows with about the fourth power of the size.
  const Real ideal = 0.8f * sqrt(sqrt(f->errorUp / error));
  const Real shrink = larger(ideal, (Real)0.25f);
  const Real grow = smaller(larger(ideal, (Real)1.25f), (Real)4);
  const Real factor = error <= f->errorUp ? (error < f->errorLow ? grow : 1) : shrink;
  const Real next = smaller(larger(fabs(size) * factor, (Real)f->minStep), (Real)f->maxStep);
  return size < 0 ? -next : next;
}
