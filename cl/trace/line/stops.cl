// The spheres and thresholds at which lines stop, and the section whose crossings they keep. All
// need steps that stay within a cell.

// Gives how far a point is outside a sphere, as a part of the rounding error of that.
INLINE Real heightOver(float4 sphere, Vec point) {
  const float rounding = 4e-7f * (sphere.w + fabs(sphere.x) + fabs(sphere.y) + fabs(sphere.z));
  return (sqrt(squared(minus(point, everyLane(sphere.xyz)))) - sphere.w) * (1 / rounding);
}

// Says whether a line has come to a sphere on its way between two points. A line that `isNew` may
// start on one, as nearly as a seed is typed.
INLINE Mask meetsSphere(const Limits* limits, Vec from, Vec to, Mask isNew) {
  Mask meets = 0;
#pragma unroll
  for (int i = 0; i < MOST_SPHERES; ++i) {
    if (i >= limits->stops.sphereCount) break;
    const Real before = heightOver(limits->stops.spheres[i], from);
    const Real after = heightOver(limits->stops.spheres[i], to);
    meets |=
        (fabs(before) > (isNew ? (Real)25 : (Real)0.5f)) & ((before > 0 ? after : -after) <= 1);
  }
  return meets;
}

// A step may pass right through a small sphere, or the rim of a large one. This cuts it where it is
// nearest to the centre.
INLINE void cutInSpheres(const Sampler* s, const Domain* d, const Limits* limits, Position start,
                         Step* step) {
  const Vec from = inSpace(s, d, start), chord = minus(inSpace(s, d, step->end), from);
  Real first = 1;
#pragma unroll
  for (int i = 0; i < MOST_SPHERES; ++i) {
    if (i >= limits->stops.sphereCount) break;
    const float4 sphere = limits->stops.spheres[i];
    const Real t = inner(minus(everyLane(sphere.xyz), from), chord) / squaredAboveZero(chord);
    const Mask dips = (t > 0.01f) & (heightOver(sphere, plusScaled(from, t, chord)) < 0) &
                      (heightOver(sphere, from) > 25);
    first = dips ? smaller(t, first) : first;
  }
  if (!anyLane(first < 1)) return;
  step->part *= first;
  step->end = choosePosition(first < 1, partWay(start, step, step->part), step->end);
}

INLINE Mask passesThreshold(const Sampler* s, const Limits* limits, Position p, Real clock) {
  const Vec watched = watchedAt(s, p, UNSTEADY ? clock * limits->timing.perSpan : (Real)0);
  return (watched.x > 0) | (watched.y > 0) | (watched.z > 0);
}

// A line's side of the section, and whether the step being tried crosses it.
typedef struct {
  // These are 1 or -1, or 0 while the line has not left the plane.
  Real side, sideAfter;
  Mask crosses;
  Real part;
} Crossing;

INLINE Real heightOverSection(const Limits* limits, Vec point) {
  return inner(point, everyLane(limits->stops.plane.xyz)) - limits->stops.plane.w;
}

// Rounding must not make a line that runs along the plane cross it again and again.
INLINE Real sideOfSection(const Limits* limits, Real height, Real before) {
  return fabs(height) <= limits->stops.slack ? before : height > 0 ? (Real)1 : (Real)-1;
}

// Finds where a step crosses the section, by the secant method.
INLINE void findCrossing(const Sampler* s, const Domain* d, const Limits* limits, Position start,
                         const Step* step, Crossing* crossing) {
  Real t = step->part, height = heightOverSection(limits, inSpace(s, d, step->end));
  crossing->sideAfter = sideOfSection(limits, height, crossing->side);
  crossing->crosses = crossing->side * crossing->sideAfter < 0;
  if (!anyLane(crossing->crosses)) return;
  Real before = 0, heightBefore = heightOverSection(limits, inSpace(s, d, start));
  Vec point;
#pragma unroll 1
  for (int i = 0; i < 4; ++i) {
    const Real next =
        height == heightBefore ? t : t - height * (t - before) / (height - heightBefore);
    before = t;
    heightBefore = height;
    t = smaller(larger(next, (Real)0), step->part);
    point = inSpace(s, d, partWay(start, step, t));
    height = heightOverSection(limits, point);
  }
  crossing->part = t;
  const float4 kept = limits->stops.halfSpace;
  crossing->crosses &= inner(point, everyLane(kept.xyz)) >= kept.w;
}
