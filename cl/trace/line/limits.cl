// The limits of steps and lines, in the units that the kernel computes in.

// Time is the variable of integration. Otherwise that is the arc length, in cells.
#define BY_TIME (UNSTEADY || STEPPING == Stepping_fixed_time)
// Steady lines take steps that span cells for as long as they can, and then go on in another
// kernel.
#define HANDS_OVER (SPANS && !UNSTEADY)

typedef struct {
  // This is the size of a fixed step, or of the first adaptive one.
  float firstStep;
  float minStep, maxStep;
  // A cell's face makes no step shorter than this.
  float leastSubstep;
  // A step is redone above the first error, and the next is longer below the second.
  float errorUp, errorLow;
  float maxLength;
  float stagnantSpeedSquared;
  int maxSteps;
  TimeLimits timing;
  Stops stops;
} Limits;

INLINE Limits makeLimits(GenerationParameters p, Units units, TimeLimits timing, Stops stops) {
  Limits limits;
  limits.timing = timing;
  if (STOPS || SECTION) limits.stops = stops;
  limits.firstStep = UNSTEADY ? timing.longestTime
                     : STEPPING == Stepping_fixed_time
                         ? p.fixedTimeStep / units.length / units.vectorScale
                         : p.initStepSize;
  limits.minStep = p.minStepSize;
  // Dense output is not quite even along a step, and its points must be no farther apart.
  limits.maxStep = HANDS_OVER ? 0.998f * p.maxStepSize : p.maxStepSize;
  limits.leastSubstep = units.leastSubstep;
  limits.errorUp = p.adaptiveUpBound;
  limits.errorLow = p.adaptiveLowBound;
  limits.maxLength = p.maxLength / units.length;
  const float stagnantSpeed = p.terminationSpeed * units.vectorScale;
  // Below this floor, a direction would be rounding noise.
  limits.stagnantSpeedSquared = fmax(stagnantSpeed * stagnantSpeed, 0x1p-104f);
  // A flow that changes may be still for a while, and then move on.
  if (UNSTEADY)
    limits.stagnantSpeedSquared = stagnantSpeed > 0 ? stagnantSpeed * stagnantSpeed : -1;
  limits.maxSteps = min(p.maxStepNum, (uint)INT_MAX - 1);
  return limits;
}
