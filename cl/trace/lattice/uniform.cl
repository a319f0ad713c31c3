// The metric of a uniform grid. All cells have one size, so a lane keeps nothing about its own.

typedef char Metric;

INLINE void aimMetric(Metric* m, const Domain* d, Vec cell) {}
INLINE void loadMetric(Metric* m, const Domain* d, uint lane) {}
INLINE void measureMetric(Metric* m, const Domain* d) {}
INLINE void leaveCell(Metric* m) {}

INLINE Vec toCells(const Metric* m, const Domain* d) { return everyLane(d->toCells); }
INLINE Vec toLength(const Metric* m, const Domain* d) { return everyLane(d->toLength); }
INLINE Vec widthRatio(const Metric* m) { return everyLane(1); }

INLINE Vec pointAt(const Metric* m, const Wrap* wrap, const Domain* d, Position p) {
  return plus(times(indexOf(p), everyLane(d->spacing)), everyLane(d->origin));
}
