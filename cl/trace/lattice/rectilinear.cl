// The metric of a rectilinear grid. Each lane keeps its cell's start and width.

typedef struct {
  // The cell's start and width are at these places in the table of the axes.
  Integer entryX, entryY, entryZ;
  Vec start, width, toCells;
  // The cell that the line has just left had these widths.
  Vec widthBefore;
} Metric;

INLINE void aimMetric(Metric* m, const Domain* d, Vec cell) {
  m->entryX = toInteger(cell.x) + d->axisStart.x;
  m->entryY = toInteger(cell.y) + d->axisStart.y;
  m->entryZ = toInteger(cell.z) + d->axisStart.z;
}

INLINE void loadMetric(Metric* m, const Domain* d, uint lane) {
  const float2 x = d->axes[INT_LANE(m->entryX, lane)], y = d->axes[INT_LANE(m->entryY, lane)],
               z = d->axes[INT_LANE(m->entryZ, lane)];
  LANE(m->start.x, lane) = x.s0;
  LANE(m->start.y, lane) = y.s0;
  LANE(m->start.z, lane) = z.s0;
  LANE(m->width.x, lane) = x.s1;
  LANE(m->width.y, lane) = y.s1;
  LANE(m->width.z, lane) = z.s1;
}

INLINE void measureMetric(Metric* m, const Domain* d) {
  m->toCells = over(everyLane(d->toCells), m->width);
}

INLINE void leaveCell(Metric* m) { m->widthBefore = m->width; }

INLINE Vec toCells(const Metric* m, const Domain* d) { return m->toCells; }
INLINE Vec toLength(const Metric* m, const Domain* d) { return m->width; }
// Divides the widths of the cell that was left by those of the one that is held.
INLINE Vec widthRatio(const Metric* m) { return over(m->widthBefore, m->width); }

INLINE Vec pointAt(const Metric* m, const Wrap* wrap, const Domain* d, Position p) {
  const Vec point = plus(m->start, times(p.offset, m->width));
  return PERIODIC ? plus(point, wrap->shift) : point;
}

INLINE Vec offsetOfPoint(const Metric* m, const Wrap* wrap, Vec point) {
  return over(minus(PERIODIC ? minus(point, wrap->shift) : point, m->start), m->width);
}
