// What is kept of a line: each point, or with ENDS_ONLY just its tips.

// Length and time count down from the seed when tracing backward.
INLINE Vec measuresOf(const Line* line) {
#if MEASURED
  const Mask backward = line->stride < 0;
  return vec(backward ? 0 - line->length.value : line->length.value,
             backward ? 0 - line->time.value : line->time.value, 0);
#else
  return everyLane(0);
#endif
}

#if ENDS_ONLY

// A tip is a point and its measures. Each half has one, and an untraced half's is the seed.
INLINE void recordTips(const Bundle* bundle, const Frame* f, Round round, Mask where,
                       uint otherHalf) {
  const Vec point = toOutput(&bundle->sampler, f, bundle->line.position);
  const Vec measures = measuresOf(&bundle->line);
  for (int lane = 0; lane < LANES; ++lane) {
    if (!INT_LANE(where, lane)) continue;
    global float* to =
        bundle->points + (size_t)TIP_FLOATS * (INT_LANE(bundle->id, lane) ^ otherHalf);
    vstore3((float3)(LANE(point.x, lane), LANE(point.y, lane), LANE(point.z, lane)), 0, to);
    if (MEASURED) vstore3((float3)(LANE(measures.x, lane), LANE(measures.y, lane), 0), 1, to);
  }
}

INLINE void record(Bundle* bundle, const Frame* f, Round round, Mask isNew) {}

INLINE void recordSeeds(Bundle* bundle, const Frame* f, Round round) {
  if (!round.hasBoth) recordTips(bundle, f, round, bundle->line.reason == RUNNING, 1);
}

INLINE void recordEnds(Bundle* bundle, const Frame* f, Round round, Mask isNew) {
  recordTips(bundle, f, round, bundle->line.reason > RUNNING, 0);
}

#else

// Lanes without a new point store one too, where the next will go: that is cheaper than branching.
INLINE void store(const Bundle* bundle, global float* points, uint capacity, Vec values) {
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) {
    global float* to = points + (lane * capacity + INT_LANE(bundle->count, lane)) * POINT_STRIDE;
    to[0] = LANE(values.x, lane);
    to[COORDINATE_STRIDE] = LANE(values.y, lane);
    to[2 * COORDINATE_STRIDE] = LANE(values.z, lane);
  }
}

INLINE void record(Bundle* bundle, const Frame* f, Round round, Mask isNew) {
  if (LANES == 1 && !anyLane(isNew)) return;
  store(bundle, bundle->points, round.capacity,
        toOutput(&bundle->sampler, f, bundle->line.position));
  if (MEASURED)
    store(bundle, bundle->points + round.measuresOffset, round.capacity, measuresOf(&bundle->line));
  bundle->count += isNew & 1;
}

// Of two halves, the forward one holds the seed.
INLINE void recordSeeds(Bundle* bundle, const Frame* f, Round round) {
  const Mask holdsSeed = (bundle->line.stride > 0) | ((Integer)round.hasBoth == 0);
  record(bundle, f, round, holdsSeed & (bundle->line.reason == RUNNING));
}

INLINE void recordEnds(Bundle* bundle, const Frame* f, Round round, Mask isNew) {
  if (anyLane(isNew)) record(bundle, f, round, isNew);
}

#endif
