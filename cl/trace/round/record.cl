// What is kept of a line: each point, or with ENDS_ONLY just its tips. A point has up to three
// parts of three floats each: its coordinates, its measures and its mark.

#define MEASURES_PART 1
#define MARKS_PART (1 + MEASURED)
#define PARTS (1 + MEASURED + MARKED)

// Length and time count down from the seed when tracing backward. The third measure says how far a
// pathline is on its way from one snapshot to the next.
INLINE Vec measuresAfter(const Limits* limits, const Line* line, Real length, Real time) {
  const Mask backward = line->stride < 0;
  const Real part = UNSTEADY ? (line->clock.value + time) * limits->timing.perSpan : (Real)0;
  length += line->length.value;
  time += line->time.value;
  return vec(backward ? 0 - length : length, backward ? 0 - time : time, part);
}

INLINE Vec measuresOf(const Limits* limits, const Line* line) {
  return measuresAfter(limits, line, NOTHING, NOTHING);
}

#if KEEPS_TIPS

INLINE void storeTips(const Bundle* bundle, Mask where, uint otherHalf, int part, Vec values) {
  for (int lane = 0; lane < LANES; ++lane) {
    const size_t tip = INT_LANE(bundle->id, lane) ^ otherHalf;
    if (INT_LANE(where, lane)) vstore3(laneOf(values, lane), PARTS * tip + part, bundle->points);
  }
}

// Each half has one tip, and that of a half that is not traced is the seed.
INLINE void recordTips(const Bundle* b, const Domain* d, const Limits* limits, Mask where,
                       uint otherHalf) {
  storeTips(b, where, otherHalf, 0, toOutput(&b->sampler, d, b->line.position));
  if (MEASURED) storeTips(b, where, otherHalf, MEASURES_PART, measuresOf(limits, &b->line));
  if (MARKED) storeTips(b, where, otherHalf, MARKS_PART, markOf(d, b->line.position));
}

INLINE void record(Bundle* bundle, const Domain* d, const Limits* limits, Round round, Mask isNew) {
}
#define recordAt(b, d, round, isNew, position, measures)

INLINE void recordSeeds(Bundle* bundle, const Domain* d, const Limits* limits, Round round) {
  if (!round.hasBoth) recordTips(bundle, d, limits, bundle->line.reason == RUNNING, 1);
}

INLINE void recordEnds(Bundle* bundle, const Domain* d, const Limits* limits, Round round,
                       Mask isNew) {
  recordTips(bundle, d, limits, bundle->line.reason > RUNNING, 0);
}

#else

// Lanes without a new point store one too, where the next will go: that is cheaper than branching.
INLINE void store(const Bundle* bundle, Round round, int part, Vec values) {
  global float* points = bundle->points + part * round.partFloats;
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) {
    global float* to =
        points + (lane * round.capacity + INT_LANE(bundle->count, lane)) * POINT_STRIDE;
    to[0] = LANE(values.x, lane);
    to[COORDINATE_STRIDE] = LANE(values.y, lane);
    to[2 * COORDINATE_STRIDE] = LANE(values.z, lane);
  }
}

INLINE void recordAt(Bundle* b, const Domain* d, Round round, Mask isNew, Position p,
                     Vec measures) {
  store(b, round, 0, toOutput(&b->sampler, d, p));
  if (MEASURED) store(b, round, MEASURES_PART, measures);
  if (MARKED) store(b, round, MARKS_PART, markOf(d, p));
  b->count += isNew & 1;
}

OUTLINED void recordHere(Bundle* b, const Domain* d, const Limits* limits, Round round,
                         Mask isNew) {
  // A crossing is in its place already.
  if (SECTION) b->count += isNew & 1;
  if (SECTION || (LANES == 1 && !anyLane(isNew))) return;
  recordAt(b, d, round, isNew, b->line.position, measuresOf(limits, &b->line));
}

INLINE void record(Bundle* b, const Domain* d, const Limits* limits, Round round, Mask isNew) {
  if (!ENDS_ONLY) recordHere(b, d, limits, round, isNew);
}

// Of two halves, the forward one holds the seed.
INLINE void recordSeeds(Bundle* b, const Domain* d, const Limits* limits, Round round) {
  if (SECTION) return;
  const Mask holdsSeed = (b->line.stride > 0) | ((Integer)round.hasBoth == 0);
  recordHere(b, d, limits, round, holdsSeed & (b->line.reason == RUNNING));
}

INLINE void recordEnds(Bundle* b, const Domain* d, const Limits* limits, Round round, Mask isNew) {
  if (ENDS_ONLY) isNew = (b->line.reason > RUNNING) & (b->line.steps > 0);
  if (anyLane(isNew)) recordHere(b, d, limits, round, isNew);
}

#endif
