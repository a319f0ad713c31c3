// What is kept of a line: each point, or with ENDS_ONLY just its tips. A point has up to three
// parts of three floats each: its coordinates, its measures and its mark.

#define MEASURES_PART 1
#define MARKS_PART (1 + MEASURED)
#define PARTS (1 + MEASURED + MARKED)

// Length and time count down from the seed when tracing backward.
INLINE Vec measuresOf(const Line* line) {
  const Mask backward = line->stride < 0;
  return vec(backward ? 0 - line->length.value : line->length.value,
             backward ? 0 - line->time.value : line->time.value, 0);
}

#if ENDS_ONLY

INLINE void storeTips(const Bundle* bundle, Mask where, uint otherHalf, int part, Vec values) {
  for (int lane = 0; lane < LANES; ++lane) {
    const size_t tip = INT_LANE(bundle->id, lane) ^ otherHalf;
    if (INT_LANE(where, lane)) vstore3(laneOf(values, lane), PARTS * tip + part, bundle->points);
  }
}

// Each half has one tip, and that of a half that is not traced is the seed.
INLINE void recordTips(const Bundle* b, const Domain* d, Mask where, uint otherHalf) {
  storeTips(b, where, otherHalf, 0, toOutput(&b->sampler, d, b->line.position));
  if (MEASURED) storeTips(b, where, otherHalf, MEASURES_PART, measuresOf(&b->line));
  if (MARKED) storeTips(b, where, otherHalf, MARKS_PART, markOf(d, b->line.position));
}

INLINE void record(Bundle* bundle, const Domain* d, Round round, Mask isNew) {}

INLINE void recordSeeds(Bundle* bundle, const Domain* d, Round round) {
  if (!round.hasBoth) recordTips(bundle, d, bundle->line.reason == RUNNING, 1);
}

INLINE void recordEnds(Bundle* bundle, const Domain* d, Round round, Mask isNew) {
  recordTips(bundle, d, bundle->line.reason > RUNNING, 0);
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

OUTLINED void record(Bundle* b, const Domain* d, Round round, Mask isNew) {
  if (LANES == 1 && !anyLane(isNew)) return;
  store(b, round, 0, toOutput(&b->sampler, d, b->line.position));
  if (MEASURED) store(b, round, MEASURES_PART, measuresOf(&b->line));
  if (MARKED) store(b, round, MARKS_PART, markOf(d, b->line.position));
  b->count += isNew & 1;
}

// Of two halves, the forward one holds the seed.
INLINE void recordSeeds(Bundle* bundle, const Domain* d, Round round) {
  const Mask holdsSeed = (bundle->line.stride > 0) | ((Integer)round.hasBoth == 0);
  record(bundle, d, round, holdsSeed & (bundle->line.reason == RUNNING));
}

INLINE void recordEnds(Bundle* bundle, const Domain* d, Round round, Mask isNew) {
  if (anyLane(isNew)) record(bundle, d, round, isNew);
}

#endif
