// Stiff flow, which closes in on a curve, or turns about it, far faster than it moves along it. A
// Runge-Kutta step there overshoots the curve, and looks like one that has met a sink. The flow's
// linear part tells the two apart, and its exact solution gives long steps: this is the exponential
// Rosenbrock-Euler method.

// The flow near a position, in the direction of travel. Its unit of time makes the Jacobian's norm
// 1, and has the direction's sign.
typedef struct {
  Vec velocity;
  Matrix jacobian;
  Real timeUnit;
} LinearFlow;

OUTLINED LinearFlow linearFlowAt(const Sampler* s, const Domain* d, Position p, Real stride) {
  const Vec v = velocityAt(s, d, p);
  const Matrix change = {minus(velocityAt(s, d, movedBy(p, LINEAR_SPAN, vec(1, 0, 0))), v),
                         minus(velocityAt(s, d, movedBy(p, LINEAR_SPAN, vec(0, 1, 0))), v),
                         minus(velocityAt(s, d, movedBy(p, LINEAR_SPAN, vec(0, 0, 1))), v)};
  const Real norm = sqrt(squared(change.x) + squared(change.y) + squared(change.z)) / LINEAR_SPAN;
  const Real unit = (stride < 0 ? (Real)-1 : (Real)1) / norm;
  const LinearFlow flow = {scaled(unit, v), scaledMatrix(unit / LINEAR_SPAN, change), unit};
  return flow;
}

// Says which of these lines never get farther than `reach`, since the flow has a zero that holds
// them. A flow that is too slow for floats to tell from that counts too.
OUTLINED Mask comesToRest(const LinearFlow* flow, Mask where, float reach) {
  Matrix propagator = firstPropagator(flow->jacobian);
#pragma unroll 1
  for (int i = 0; i < MOST_DOUBLINGS && anyLane(where); ++i) {
    propagator = doubled(propagator, flow->jacobian);
    where &= !(squared(applied(propagator, flow->velocity)) > reach * reach);
  }
  return where;
}

// The way of an exponential step so far. Its length follows the turns that its move cuts short.
typedef struct {
  Vec move;
  Real time, length, speed;
} Way;

// A decaying speed has the logarithmic mean of its first and last value, which is close to this.
INLINE Real meanSpeed(Real first, Real last) { return (first + last + 4 * sqrt(first * last)) / 6; }

// Doubles each step's time while it is exact, and while its chord can stand for it.
INLINE Way exponentialWay(const Sampler* s, const Domain* d, const Limits* limits, Position start,
                          const LinearFlow* flow, Mask goesOn) {
  const float mostError = 2 * fmax(limits->errorUp, 1e-6f);
  Matrix propagator = firstPropagator(flow->jacobian);
  Real firstSpeed = sqrt(squared(flow->velocity));
  Way way = {applied(propagator, flow->velocity), FIRST_TIME, FIRST_TIME * firstSpeed, firstSpeed};
#pragma unroll 1
  for (int i = 0; i < MOST_DOUBLINGS && anyLane(goesOn); ++i) {
    propagator = doubled(propagator, flow->jacobian);
    const Vec move = applied(propagator, flow->velocity);
    const Position end = movedBy(start, 1, move);
    const Vec velocity = plus(flow->velocity, applied(flow->jacobian, move));
    const Vec defect = minus(scaled(flow->timeUnit, velocityAt(s, d, end)), velocity);
    const Real speed = sqrt(squared(velocity));
    const Real length = fma(way.time, meanSpeed(way.speed, speed), way.length);
    // The speed may settle freely at first, since a float's rounding alone can make it fast.
    firstSpeed = length < 1e-3f ? speed : firstSpeed;
    goesOn &= (squared(applied(propagator, defect)) <= mostError * mostError) &
              (fabs(speed - firstSpeed) <= 0.15f * firstSpeed) &
              (squared(plusScaled(way.move, -0.5f, move)) <= 1e-4f) & (length <= limits->maxStep);
    way.move = choose(goesOn, move, way.move);
    way.time = goesOn ? 2 * way.time : way.time;
    way.length = goesOn ? length : way.length;
    way.speed = speed;
    goesOn &= !isBeyondOwnCell(d, end, cellSlack(limits));
  }
  return way;
}

// Replaces these steps with exponential ones, each of which is straight and even.
OUTLINED void takeExponentialStep(const Sampler* s, const Domain* d, const Limits* limits,
                                  Position start, const LinearFlow* flow, Step* step, Mask where) {
  const Way way = exponentialWay(s, d, limits, start, flow, where);
  const Real length = larger(way.length, (Real)FLT_MIN);
  const Real size = flow->timeUnit < 0 ? -length : length;
  Slope slope = step->k[0];
  slope.cells = scaled(1 / size, way.move);
  slope.length = slopeOf(way.move, lengthSquaredOf(s, d, start, way.move)).length;
#if MEASURED
  slope.time = way.time * fabs(flow->timeUnit) / length;
#endif
#pragma unroll
  for (int i = 0; i < SLOPES; ++i) step->k[i] = chooseSlope(where, slope, step->k[i]);
  step->size = where ? size : step->size;
  step->move = choose(where, way.move, step->move);
}
