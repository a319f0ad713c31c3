// Loads and interpolates a mesh's cells. Each lane keeps the polynomials of its cell.

// Four numbers of one corner in each lane. They are stored lane by lane, and read all at once.
typedef union {
  int4 lanes[LANES];
  Real sets[4];
} Quads;

INLINE int4* quadOf(Quads* q, uint lane) { return &q->lanes[lane % 4 * (LANES / 4) + lane / 4]; }

typedef struct {
  Integer cell;
  Vec aimedAt;
  Quads cornerPoints[8], cornerValues[SETS][8];
  // The map gives positions from the first corner's whole coordinates.
  Integer cornerX, cornerY, cornerZ;
  Polynomial map, values[SETS];
  Moment moment;
  // Only a tetrahedron's Jacobian is the same everywhere.
  Matrix inverse;
  // The step being tried enters its next cell here, and goes this far beyond the face.
  Mask crosses, waits, hasLeft;
  Vec entry, overshoot;
} Sampler;

INLINE Integer numberOf(const Quads* q, int which) {
#if LANES == 1
  return which == 0   ? q->lanes[0].x
         : which == 1 ? q->lanes[0].y
         : which == 2 ? q->lanes[0].z
                      : q->lanes[0].w;
#else
  return PASTE(as_int, LANES)(transposed(q->sets, which));
#endif
}

INLINE void forgetCell(Sampler* s) { s->cell = NO_CELL; }

INLINE Mask aim(Sampler* s, const Domain* d, Position p) {
  const Mask isOther = s->cell != p.cell;
  s->cell = p.cell;
  s->aimedAt = p.at;
  return isOther;
}

INLINE Position aimedAt(const Sampler* s) {
  const Position p = {s->cell, s->aimedAt, 0};
  return p;
}

// Differences are taken of whole numbers, so that a thin cell's edges are exact.
INLINE void measureCoordinate(const Sampler* s, const Domain* d, int axis, Real* terms) {
  Integer whole[8], fractions[8];
  FOR_CORNERS(i) {
    whole[i] = numberOf(&s->cornerPoints[i], axis);
    fractions[i] = (numberOf(&s->cornerPoints[i], 3) >> 10 * axis & 1023) - 512;
  }
  TAKE_DIFFERENCES(whole)
  TAKE_DIFFERENCES(fractions)
  whole[0] = 0;
  FOR_CORNERS(i) {
    terms[i] = toReal(whole[i]);
    if (FRACTIONS) terms[i] = fma(toReal(fractions[i]), (Real)0x1p-10f, terms[i]);
    terms[i] = i == 0 && !FRACTIONS ? (Real)-0.0f : terms[i] * d->mesh.unit;
  }
}

#define FOR_SETS(which) _Pragma("unroll") for (int which = 0; which < SETS; ++which)

// Turns the velocities across a quad's faces into the flux along r and s. The first corner has
// those of the low faces, and its two neighbours those of the high ones.
INLINE Polynomial fluxOf(const Polynomial* map, Polynomial f) {
  const Real lowR = f.base.x * sqrt(squared(map->s)), lowS = f.base.y * sqrt(squared(map->r));
  const Real highR = (f.base.x + f.r.x) * sqrt(squared(plus(map->s, map->rs)));
  const Real highS = (f.base.y + f.s.y) * sqrt(squared(plus(map->r, map->rs)));
  f.base = vec(lowR, lowS, 0);
  f.r = vec(highR - lowR, 0, 0);
  f.s = vec(0, highS - lowS, 0);
  f.rs = everyLane(0);
  return f;
}

INLINE void measureComponent(const Quads* corners, int axis, Real* terms) {
  FOR_CORNERS(i) terms[i] = asReal(numberOf(&corners[i], axis));
  TAKE_DIFFERENCES(terms)
}

INLINE void measure(Sampler* s, const Domain* d) {
  Real x[8], y[8], z[8];
  measureCoordinate(s, d, 0, x);
  measureCoordinate(s, d, 1, y);
  measureCoordinate(s, d, 2, z);
  s->map = polynomialOf(s->cell, x, y, z);
  FOR_SETS(which) {
    measureComponent(s->cornerValues[which], 0, x);
    measureComponent(s->cornerValues[which], 1, y);
    measureComponent(s->cornerValues[which], 2, z);
    s->values[which] = polynomialOf(s->cell, x, y, z);
    if (STAGGERED && which < SNAPSHOTS) s->values[which] = fluxOf(&s->map, s->values[which]);
  }
  s->cornerX = numberOf(&s->cornerPoints[0], 0);
  s->cornerY = numberOf(&s->cornerPoints[0], 1);
  s->cornerZ = numberOf(&s->cornerPoints[0], 2);
  if (ONLY_TETRAHEDRA) s->inverse = inverted(derivatives(&s->map, aimedAt(s)));
}

typedef union {
  uint8 all;
  uint at[8];
} CornerPoints;

// A single lane is measured at once, so that its corners need not stay in registers.
INLINE void loadCell(Sampler* s, const Domain* d, uint lane) {
  const int cell = INT_LANE(s->cell, lane);
  const CornerPoints points = {pointsOf(d, cell)};
  FOR_CORNERS(i) {
    *quadOf(&s->cornerPoints[i], lane) = d->points[points.at[i]];
    FOR_SETS(which)
    *quadOf(&s->cornerValues[which][i], lane) = as_int4(d->values[which][points.at[i]]);
  }
#pragma unroll
  for (int which = 0; which < SNAPSHOTS; ++which) {
    if (MASKED && (d->mesh.hasMasks >> which & 1) != 0 && d->masks[which][cell & NUMBER_BITS])
      *quadOf(&s->cornerValues[0][0], lane) = as_int4((float4)NAN);
  }
  if (LANES == 1) measure(s, d);
}

OUTLINED void measureCells(Sampler* s, const Domain* d) {
  if (LANES > 1) measure(s, d);
}

INLINE void requestCell(const Sampler* s, const Domain* d, uint lane) {
  const CornerPoints points = {pointsOf(d, INT_LANE(s->cell, lane))};
  FOR_CORNERS(i) {
    requestMemory(d->points + points.at[i]);
    FOR_SETS(which) requestMemory(d->values[which] + points.at[i]);
  }
}

// These lead between a cell's coordinates and the local frame.
INLINE Vec headingAt(const Sampler* s, const Domain* d, Position p, Vec direction) {
  return applied(derivatives(&s->map, p), direction);
}

INLINE Vec inCell(const Sampler* s, Position p, Vec v) {
  return ONLY_TETRAHEDRA ? applied(s->inverse, v) : solved(derivatives(&s->map, p), v);
}

INLINE void setMoment(Sampler* s, Moment moment) { s->moment = moment; }

INLINE Vec storedAt(const Sampler* s, Position p) {
  const Vec from = evaluate(s->values, p);
  return UNSTEADY ? atMoment(s->moment, from, evaluate(&s->values[UNSTEADY], p)) : from;
}

INLINE Vec valueAt(const Sampler* s, Position p) {
  const Vec value = storedAt(s, p);
  if (!STAGGERED) return value;
  const Matrix edges = derivatives(&s->map, p);
  return scaled(inverseRoot(squared(crossed(edges.x, edges.y))), applied(edges, value));
}

INLINE Vec watchedAt(const Sampler* s, Position p, Real part) {
  const Vec from = evaluate(&s->values[SETS - SNAPSHOTS], p);
  return UNSTEADY ? partOfWay(from, evaluate(&s->values[SETS - 1], p), part) : from;
}

INLINE Vec inOutputAxes(const Sampler* s, const Domain* d, Position p, Vec v, bool isCurl) {
  return v;
}

INLINE Vec velocityAt(const Sampler* s, const Domain* d, Position p) {
  if (!STAGGERED) return inCell(s, p, valueAt(s, p));
  // Taken straight from the flux, the velocity across a closed face is exactly 0.
  const Matrix edges = derivatives(&s->map, p);
  return scaled(inverseRoot(squared(crossed(edges.x, edges.y))), storedAt(s, p));
}

INLINE Real lengthSquaredOf(const Sampler* s, const Domain* d, Position p, Vec move) {
  return squared(headingAt(s, d, p, move));
}

INLINE Real speedSquaredAt(const Sampler* s, const Domain* d, Position p, Vec velocity) {
  return SURFACE ? lengthSquaredOf(s, d, p, velocity) : squared(valueAt(s, p));
}

INLINE Vec gradientAt(const Sampler* s, const Domain* d, Position p, int axis) {
  const Vec along = everyLane((float3)(axis == 0, axis == 1, axis == 2));
  return applied(derivatives(s->values, p), inCell(s, p, along));
}

INLINE Vec localPoint(const Sampler* s, const Domain* d, Position p) {
  const Vec corner = vec(toReal(s->cornerX), toReal(s->cornerY), toReal(s->cornerZ));
  return plusScaled(evaluate(&s->map, p), d->mesh.unit, corner);
}

INLINE Vec inSpace(const Sampler* s, const Domain* d, Position p) { return localPoint(s, d, p); }

INLINE Vec toOutput(const Sampler* s, const Domain* d, Position p) {
  const Vec point = localPoint(s, d, p);
  return d->isBounded ? clamped(point, everyLane(d->low), everyLane(d->high)) : point;
}

// Gives the length of the longest of the cell's edges at a position.
INLINE Real widthAt(const Sampler* s, Position p) {
  const Matrix edges = derivatives(&s->map, p);
  return sqrt(larger(squared(edges.x), larger(squared(edges.y), squared(edges.z))));
}

// A landmark has a point of the local frame, and in `outside` the width of its cell.
INLINE Position landmarkAt(const Sampler* s, const Domain* d, Position p) {
  const Position landmark = {0, localPoint(s, d, p), widthAt(s, p)};
  return landmark;
}

INLINE Vec fromLandmark(const Sampler* s, const Domain* d, Position landmark, Position p) {
  return scaled(1 / landmark.outside, minus(localPoint(s, d, p), landmark.at));
}
