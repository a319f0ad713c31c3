// Longitude and latitude, and spherical and cylindrical coordinates, on a rectilinear lattice. A
// line is traced in the lattice's indices, and only the lengths of its steps depend on the place.

#define IS_LONLAT (COORDINATES == Coordinates_lonlat)
#define IS_SPHERICAL (COORDINATES == Coordinates_spherical)
#define AZIMUTH (IS_LONLAT ? 0 : IS_SPHERICAL ? 2 : 1)
// The ends of this axis may be poles, or the axis of a cylinder.
#define POLAR (IS_LONLAT || IS_SPHERICAL ? 1 : 0)

#define along(v, axis) ((axis) == 0 ? (v).x : (axis) == 1 ? (v).y : (v).z)

INLINE Vec replaced(Vec v, int axis, Real value) {
  return vec(axis == 0 ? value : v.x, axis == 1 ? value : v.y, axis == 2 ? value : v.z);
}

// Gives the radius in the local frame and the angles in turns. A latitude comes as a colatitude.
INLINE Vec coordinatesAt(const Metric* m, const Domain* d, Position p) {
  const Vec inFrame = plus(m->start, times(p.offset, m->width));
  return plus(everyLane(d->curved.first), times(inFrame, everyLane(d->curved.scale)));
}

// Gives the length of a unit of the local frame along each axis. Within a hair of a pole or of the
// centre it stops shrinking, so that a line's direction stays finite there.
INLINE Vec scaleAt(const Metric* m, const Domain* d, Position p) {
  const Vec at = coordinatesAt(m, d, p), lengths = everyLane(d->curved.lengths);
  const Vec hair = scaled(1e-3f, times(m->width, everyLane(fabs(d->curved.scale))));
  const Real radius = larger(fabs(at.x), hair.x);
  if (!IS_LONLAT && !IS_SPHERICAL) return replaced(lengths, 1, lengths.y * radius);
  const Real across = larger(fabs(sineOf(at.y)), 6.28f * hair.y);
  if (IS_LONLAT) return replaced(lengths, 0, lengths.x * across);
  return vec(lengths.x, lengths.y * radius, lengths.z * radius * across);
}

INLINE Vec timesScale(const Metric* m, const Domain* d, Position p, Vec v) {
  return times(v, scaleAt(m, d, p));
}

INLINE Vec overScale(const Metric* m, const Domain* d, Position p, Vec v) {
  return over(v, scaleAt(m, d, p));
}

// `change` is that of a vector's components along a unit of the local frame. This adds what the
// scales' own change gives to a curl.
INLINE Vec withScaleChange(const Metric* m, const Domain* d, Position p, int axis, Vec value,
                           Vec change) {
  const Vec at = coordinatesAt(m, d, p);
  Vec rates = everyLane(0);
  if (axis == 0 && !IS_LONLAT) {
    const Real rate = at.x > 0 ? d->curved.scale.x / at.x : (Real)0;
    rates = vec(0, rate, IS_SPHERICAL ? rate : (Real)0);
  } else if (axis == 1 && POLAR == 1) {
    const Real across = sineOf(at.y), rate = 6.28318531f * d->curved.scale.y * cosineOf(at.y);
    rates = replaced(rates, AZIMUTH, across > 1e-6f ? rate / across : (Real)0);
  }
  return plus(change, times(rates, value));
}

// Gives the unit vectors of the coordinates. Those of a map are up, south and east, as a sphere's.
INLINE Matrix basisAt(Vec at, const Wrap* wrap, const Domain* d) {
  // Whole turns are left out, since they would cost the angle its digits.
  const Real shift = PERIODIC && !d->curved.isWholeTurn ? along(wrap->shift, AZIMUTH) : (Real)0;
  const Real azimuth = fma(shift, (Real)along(d->curved.scale, AZIMUTH), along(at, AZIMUTH));
  const Real c = cosineOf(azimuth), s = sineOf(azimuth);
  const Real across = POLAR == 1 ? sineOf(at.y) : (Real)1,
             z = POLAR == 1 ? cosineOf(at.y) : (Real)0;
  const Vec out = vec(across * c, across * s, z), east = vec(-s, c, 0);
  const Matrix sphere = {out, vec(z * c, z * s, -across), east},
               cylinder = {out, east, vec(0, 0, 1)};
  if (POLAR == 1) return sphere;
  return cylinder;
}

INLINE Vec cartesianAt(const Metric* m, const Wrap* wrap, const Domain* d, Position p) {
  const Vec at = coordinatesAt(m, d, p);
  const Vec point = scaled(IS_LONLAT ? (Real)57.2957795f : at.x, basisAt(at, wrap, d).x);
  return POLAR == 1 ? point : replaced(point, 2, at.z);
}

// The local frame reverses the axes that descend. On a map the host undoes that.
INLINE Vec cartesianOf(const Metric* m, const Wrap* wrap, const Domain* d, Position p, Vec v,
                       bool isCurl) {
  if (IS_LONLAT) return v;
  const float3 signs = sign(d->curved.scale);
  const Vec own = times(v, everyLane(isCurl ? signs * signs.x * signs.y * signs.z : signs));
  return applied(basisAt(coordinatesAt(m, d, p), wrap, d), own);
}

// Takes whole turns off a way between two positions, since a line that has gone round is back.
INLINE Vec withinTurn(const Domain* d, Vec cells) {
  if (!PERIODIC || !d->curved.isWholeTurn) return cells;
  const Real way = along(cells, AZIMUTH);
  const Real turns = roundDown(fma(way, (Real)along(d->periodsPerCell, AZIMUTH), (Real)0.5f));
  return replaced(cells, AZIMUTH, way - turns * along(d->periodCells, AZIMUTH));
}
