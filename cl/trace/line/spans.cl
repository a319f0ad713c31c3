// Steps of steady lines that span several cells. They are taken only where the field is smooth and
// the flow is plain. Anywhere else a line is handed over to the kernel that goes cell by cell, so
// walls, masks and sinks end it by that kernel's rules.

// A line that needs shorter steps than this is handed over.
#define LEAST_SPAN 0.5f
// A step of a steady line gives up to this many points.
#define POINTS_A_TRY (HANDS_OVER ? 4 : 1)

#if HANDS_OVER

// A linear cell misses a smooth field by its roughness. A long step samples that miss at random,
// which no estimate of its error can see, so the step shrinks as the miss grows against the speed.
INLINE Real spanAllowed(const Domain* d, const Limits* limits, Position p, Slope slope) {
  const Real cellsPerTime = sqrt(slope.speedSquared) / slope.length;
  return SPAN_PER_TOLERANCE * limits->errorUp * cellsPerTime / roughnessNear(d, p);
}

// The error for each cell also counts how much the velocity changes, since the line's time would
// suffer from that, and since a step through a sink can have a small estimate.
INLINE Real spanError(const Limits* limits, const Step* step) {
  const Slope first = step->k[0], last = step->k[AT_END];
  const Real faster =
      (last.speedSquared - first.speedSquared) / (last.speedSquared + first.speedSquared);
  const Real change = fma(faster, faster, squared(minus(last.cells, first.cells)));
  // A change by 0.3 of the velocity counts as the whole tolerance.
  return larger(123 * limits->errorUp * change * change, errorPerCell(step));
}

// The curve lies within the hull of its Bezier points, so those show if it may leave the domain and
// come back.
INLINE Mask mayGrazeBoundary(const Domain* d, Position start, const Step* step) {
  const Real third = step->size * (1.0f / 3);
  const Integer between = sidesPassed(d, movedBy(start, third, step->k[0].cells)) |
                          sidesPassed(d, movedBy(step->end, -third, step->k[AT_END].cells));
  return (between & ~sidesPassed(d, step->end)) != 0;
}

INLINE Real nextSpan(const Limits* limits, Real stride, Real size, Real error) {
  const Real factor = larger(0.9f * errorRoot(limits->errorUp / error), (Real)0.25f);
  const Real scaled = fabs(size) * smaller(factor, (Real)2);
  const Real wanted = factor < 1 ? scaled : larger(scaled, fabs(stride));
  const Real next = smaller(wanted, (Real)(POINTS_A_TRY * limits->maxStep));
  return stride < 0 ? -next : next;
}

#else
#define spanError(limits, step) errorPerCell(step)
#define mayGrazeBoundary(d, start, step) ((Mask)0)
#define nextSpan(limits, stride, size, error) (stride)
#endif
