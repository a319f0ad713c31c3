// Closed loops. A line has gone round one when it comes through a gate where it has been before.
// One gate stays at the seed. The other moves on at each power of two of the steps, and so finds a
// loop that the line only settles into.

typedef struct {
  Position landmark;
  // The line was heading this way there.
  Vec heading;
  // The line has since been this far from the gate, in cells.
  Real reachSquared;
} Gate;

INLINE void placeGate(const Sampler* s, const Domain* d, Gate* gate, Mask where, Position p,
                      Vec direction) {
  direction = headingAt(s, d, p, direction);
  const Vec heading = scaled(inverseRoot(squaredAboveZero(direction)), direction);
  gate->landmark = choosePosition(where, landmarkAt(s, d, p), gate->landmark);
  gate->heading = choose(where, heading, gate->heading);
  gate->reachSquared = where ? (Real)0 : gate->reachSquared;
}

INLINE void noteReach(const Sampler* s, const Domain* d, Gate* gate, Position p) {
  gate->reachSquared = larger(squared(fromLandmark(s, d, gate->landmark, p)), gate->reachSquared);
}

// Cuts the steps that come through the gate, and says which those are.
INLINE Mask cutAtGate(const Sampler* s, const Domain* d, const Gate* gate, Position start,
                      Step* step) {
  const Real before = inner(fromLandmark(s, d, gate->landmark, start), gate->heading);
  const Real after = inner(fromLandmark(s, d, gate->landmark, step->end), gate->heading);
  const Mask crosses = (before < 0) & (after >= 0);
  if (!anyLane(crosses)) return 0;
  const Real partPerCell = step->part / (after - before);
  Real t = -before * partPerCell;
  t -= inner(fromLandmark(s, d, gate->landmark, partWay(start, step, t)), gate->heading) *
       partPerCell;
  t = smaller(larger(t, (Real)0), step->part);
  const Position crossing = partWay(start, step, t);
  // The gate narrows with the loop, or a spiral's inner turns would pass for loops.
  const Real widthSquared = smaller(0.003f * 0.003f * gate->reachSquared, (Real)(0.05f * 0.05f));
  const Mask closes =
      crosses & (squared(fromLandmark(s, d, gate->landmark, crossing)) < widthSquared);
  step->part = closes ? t : step->part;
  step->end = choosePosition(closes, crossing, step->end);
  return closes;
}
