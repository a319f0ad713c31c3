// Cartesian coordinates, in which a length is the same everywhere. curved.cl says what these do.

INLINE Vec timesScale(const Metric* m, const Domain* d, Position p, Vec v) { return v; }
INLINE Vec overScale(const Metric* m, const Domain* d, Position p, Vec v) { return v; }

INLINE Vec withScaleChange(const Metric* m, const Domain* d, Position p, int axis, Vec value,
                           Vec change) {
  return change;
}

INLINE Vec cartesianAt(const Metric* m, const Wrap* wrap, const Domain* d, Position p) {
  return pointAt(m, wrap, d, p);
}

INLINE Vec cartesianOf(const Metric* m, const Wrap* wrap, const Domain* d, Position p, Vec v,
                       bool isCurl) {
  return v;
}

INLINE Vec withinTurn(const Domain* d, Vec cells) { return cells; }

#define passPole(s, d, end, moves)
#define afterPole(s, entered) (entered)
