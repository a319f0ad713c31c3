// The lines in one vector of lanes, and their ways from and to memory.

typedef struct {
  Line line;
  Sampler sampler;
  Integer id;
  // The first lane's number among the work-item's lines.
  uint firstBit;
  // Where the first lane's points go, and how many each lane has stored this round.
  global float* points;
  Integer count;
#if CELLWISE
  // The cell that the step reached, and the widths of the one that it left.
  Vec nextCell, widthBefore;
#endif
#if PAGED
  // The line has yet to sample the field at its seed.
  Mask isNew;
  // It has got through a try, so the blocks that it needed before no longer count.
  Mask hasTried;
#endif
} Bundle;

INLINE Place placeOf(const Position* p, int lane) {
  const Place place = {LANE(p->cell.x, lane),   LANE(p->cell.y, lane),   LANE(p->cell.z, lane),
                       LANE(p->offset.x, lane), LANE(p->offset.y, lane), LANE(p->offset.z, lane)};
  return place;
}

INLINE void setPlace(Position* p, int lane, Place place) {
  LANE(p->cell.x, lane) = place.cellX;
  LANE(p->cell.y, lane) = place.cellY;
  LANE(p->cell.z, lane) = place.cellZ;
  LANE(p->offset.x, lane) = place.offsetX;
  LANE(p->offset.y, lane) = place.offsetY;
  LANE(p->offset.z, lane) = place.offsetZ;
}

// Only the variants that need them read and write a line's extras.
#define HAS_EXTRAS (IN_PIECES || STEPPING == ADAPTIVE || MEASURED)

INLINE void unparkExtras(Line* line, int lane, ParkedExtras from) {
  LANE(line->covered, lane) = from.covered;
  INT_LANE(line->tightTurns, lane) = from.tightTurns;
#if MEASURED
  LANE(line->time.value, lane) = from.time;
  LANE(line->time.excess, lane) = from.timeExcess;
#endif
}

INLINE ParkedExtras parkedExtras(const Line* line, int lane) {
  ParkedExtras extras = {LANE(line->covered, lane), INT_LANE(line->tightTurns, lane)};
#if MEASURED
  extras.time = LANE(line->time.value, lane);
  extras.timeExcess = LANE(line->time.excess, lane);
#endif
  return extras;
}

#if LOOPS

INLINE void unparkGates(Line* line, int lane, global const ParkedGate* from) {
  for (Gate* gate = line->gates; gate < line->gates + GATES; ++gate, ++from) {
    setPlace(&gate->position, lane, from->place);
    LANE(gate->heading.x, lane) = from->headingX;
    LANE(gate->heading.y, lane) = from->headingY;
    LANE(gate->heading.z, lane) = from->headingZ;
    LANE(gate->reachSquared, lane) = from->reachSquared;
  }
}

INLINE void parkGates(const Line* line, int lane, global ParkedGate* to) {
  for (const Gate* gate = line->gates; gate < line->gates + GATES; ++gate) {
    const ParkedGate parked = {placeOf(&gate->position, lane), LANE(gate->heading.x, lane),
                               LANE(gate->heading.y, lane), LANE(gate->heading.z, lane),
                               LANE(gate->reachSquared, lane)};
    *to++ = parked;
  }
}

#else
#define unparkGates(line, lane, from)
#define parkGates(line, lane, to)
#endif

INLINE void unpark(Bundle* bundle, Round round, uint firstSlot, global const ParkedLine* parked,
                   global const ParkedExtras* extras, global const ParkedGate* gates) {
  Line* line = &bundle->line;
  for (int lane = 0; lane < LANES; ++lane) {
    const uint slot = firstSlot + lane;
    const ParkedLine from = parked[min(slot, round.lineCount - 1)];
    setPlace(&line->position, lane, from.place);
    LANE(line->stride, lane) = from.stride;
    LANE(line->length.value, lane) = from.length;
    LANE(line->length.excess, lane) = from.lengthExcess;
    INT_LANE(line->steps, lane) = from.steps;
    INT_LANE(line->reason, lane) = slot < round.lineCount ? RUNNING : VACANT;
    INT_LANE(bundle->id, lane) = from.id;
    ParkedExtras more = {0};
    if (HAS_EXTRAS && !round.isFirst) more = extras[from.id];
    unparkExtras(line, lane, more);
    if (!round.isFirst) unparkGates(line, lane, gates + 2 * from.id);
  }
#if PAGED
  // A new line is parked with a length below 0.
  bundle->hasTried = (Integer)round.isFirst != 0;
  bundle->isNew = bundle->hasTried | (line->length.value < 0);
  line->length.value = larger(line->length.value, (Real)0);
#endif
}

// Notes each lane's chunk, and its end or its place among the survivors.
INLINE void park(const Bundle* bundle, Round round, global ParkedLine* survivors,
                 global uint* survivorCount, global ParkedExtras* extras, global ParkedGate* gates,
                 global Chunk* chunks, global LineEnd* ends) {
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
    if (!ENDS_ONLY) chunks[lane] = chunk;
    const LineEnd end = {steps, INT_LANE(line->reason, lane)};
    if (end.reason != RUNNING) {
      ends[chunk.id] = end;
      continue;
    }
    ParkedLine parked = {placeOf(&line->position, lane),
                         LANE(line->stride, lane),
                         LANE(line->length.value, lane),
                         LANE(line->length.excess, lane),
                         steps,
                         chunk.id};
#if PAGED
    if (INT_LANE(bundle->isNew, lane)) parked.length = -1;
#endif
    survivors[place++] = parked;
    if (HAS_EXTRAS) extras[chunk.id] = parkedExtras(line, lane);
    parkGates(line, lane, gates + 2 * chunk.id);
  }
}
