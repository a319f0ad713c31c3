// The lines in one vector of lanes, and their ways from and to memory.

typedef struct {
  Line line;
  Sampler sampler;
  Integer id;
  // Where the first lane's points go, and how many each lane has stored this round.
  global float* points;
  Integer count;
} Bundle;

INLINE void unpark(Bundle* bundle, global const ParkedLine* parked, uint firstSlot,
                   uint lineCount) {
  Line* line = &bundle->line;
  for (int lane = 0; lane < LANES; ++lane) {
    const uint slot = firstSlot + lane;
    const ParkedLine from = parked[min(slot, lineCount - 1)];
    LANE(line->position.cell.x, lane) = from.place.cellX;
    LANE(line->position.cell.y, lane) = from.place.cellY;
    LANE(line->position.cell.z, lane) = from.place.cellZ;
    LANE(line->position.offset.x, lane) = from.place.offsetX;
    LANE(line->position.offset.y, lane) = from.place.offsetY;
    LANE(line->position.offset.z, lane) = from.place.offsetZ;
    LANE(line->step.size, lane) = from.stepSize;
    LANE(line->length, lane) = from.length;
    LANE(line->lengthExcess, lane) = from.lengthExcess;
    INT_LANE(line->steps, lane) = from.steps;
    INT_LANE(line->reason, lane) = slot < lineCount ? RUNNING : VACANT;
    INT_LANE(bundle->id, lane) = from.id;
  }
}

INLINE ParkedLine parked(const Bundle* bundle, int lane) {
  const Line* line = &bundle->line;
  const Position* p = &line->position;
  const ParkedLine result = {
      {LANE(p->cell.x, lane), LANE(p->cell.y, lane), LANE(p->cell.z, lane), LANE(p->offset.x, lane),
       LANE(p->offset.y, lane), LANE(p->offset.z, lane)},
      LANE(line->step.size, lane),
      LANE(line->length, lane),
      LANE(line->lengthExcess, lane),
      INT_LANE(line->steps, lane),
      INT_LANE(bundle->id, lane)};
  return result;
}

// Lanes without a new point store one too, where the next will go: that is cheaper than branching.
INLINE void record(Bundle* bundle, const Frame* f, uint capacity, Mask isNew) {
  if (LANES == 1 && !anyLane(isNew)) return;
  const Vec point = toOutput(f, indexOf(bundle->line.position));
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) {
    global float* to =
        bundle->points + (lane * capacity + INT_LANE(bundle->count, lane)) * POINT_STRIDE;
    to[0] = LANE(point.x, lane);
    to[COORDINATE_STRIDE] = LANE(point.y, lane);
    to[2 * COORDINATE_STRIDE] = LANE(point.z, lane);
  }
  bundle->count += isNew & 1;
}

INLINE void begin(Bundle* bundle, const Frame* f, Round round, float stepSize) {
  Line* line = &bundle->line;
  admitSeed(f, line);
  const Mask backward = (bundle->id & 1) != 0;
  line->step.size = backward ? (Real)-stepSize : (Real)stepSize;
  // Of two halves, the forward one holds the seed.
  const Mask holdsSeed = !backward | ((Integer)round.hasForward == 0);
  record(bundle, f, round.capacity, holdsSeed & (line->reason == RUNNING));
}

// Notes each lane's chunk, and its end or its place among the survivors.
INLINE void park(const Bundle* bundle, Round round, global ParkedLine* survivors,
                 global uint* survivorCount, global Chunk* chunks, global LineEnd* ends) {
  const Line* line = &bundle->line;
  uint running = 0, place = 0;
  for (int lane = 0; lane < LANES; ++lane) running += INT_LANE(line->reason, lane) == RUNNING;
  if (running > 0) {
    place = LANES == 1 ? atomic_inc(survivorCount) : atomic_add(survivorCount, running);
    place -= round.survivorBase;
  }
  for (int lane = 0; lane < LANES && INT_LANE(line->reason, lane) != VACANT; ++lane) {
    const uint steps = INT_LANE(line->steps, lane), count = INT_LANE(bundle->count, lane);
    const Chunk chunk = {INT_LANE(bundle->id, lane), steps + 1 - count, count};
    chunks[lane] = chunk;
    const LineEnd end = {steps, INT_LANE(line->reason, lane)};
    if (end.reason == RUNNING) {
      survivors[place++] = parked(bundle, lane);
    } else {
      ends[chunk.id] = end;
    }
  }
}
