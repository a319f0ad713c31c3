// The lines in one vector of lanes, and their ways from and to memory.

typedef struct {
  Line line;
  Sampler sampler;
  Integer id;
  // The first lane has this number among the work-item's lines.
  uint firstBit;
  // The first lane's points go here. Each lane has stored `count` of them in this round.
  global float* points;
  Integer count;
  // With blocks, a line may have yet to sample the field at its seed.
  Mask isNew;
  // Once a line has got through a try, the blocks that it needed before no longer count.
  Mask hasTried;
} Bundle;

typedef struct {
  global Needs* needs;
  global const ParkedLine* live;
  global ParkedLine* survivors;
  // Pathlines wait here for the next leg, and lines that are handed over for the next kernel.
  global ParkedLine* arrivals;
  // These count the survivors and the arrivals.
  global uint* counts;
  global ParkedExtras* extras;
  global ParkedGate* gates;
  global float* points;
  global Chunk* chunks;
  global LineEnd* ends;
  // Only a geometry with MAY_TRAP supplies these.
  global ParkedTrap* traps;
} RoundBuffers;

// The attributes of pathlines are sampled leg by leg, so even their ends must come in chunks.
#define KEEPS_TIPS (ENDS_ONLY && !(UNSTEADY && MARKED))

// Some lines may leave the rounds before they end.
#define MAY_ARRIVE (UNSTEADY || HANDS_OVER || (OPEN_FACES && LANES == 1))

// Only the variants that need them read and write a line's extras.
#define HAS_EXTRAS (SUBSTEPS || STEPPING == Stepping_adaptive || MEASURED || SECTION)

INLINE void unparkExtras(Line* line, int lane, ParkedExtras from) {
  LANE(line->covered, lane) = from.covered;
  INT_LANE(line->tinySteps, lane) = from.tinySteps;
  if (SECTION) LANE(line->crossing.side, lane) = from.side;
  if (!MEASURED) return;
  LANE(line->time.value, lane) = from.time;
  LANE(line->time.excess, lane) = from.timeExcess;
  if (!UNSTEADY) return;
  LANE(line->clock.value, lane) = from.clock;
  LANE(line->clock.excess, lane) = from.clockExcess;
}

INLINE ParkedExtras parkedExtras(const Line* line, int lane) {
  ParkedExtras extras = {LANE(line->covered, lane), INT_LANE(line->tinySteps, lane)};
  if (SECTION) extras.side = LANE(line->crossing.side, lane);
  if (!MEASURED) return extras;
  extras.time = LANE(line->time.value, lane);
  extras.timeExcess = LANE(line->time.excess, lane);
  if (!UNSTEADY || INT_LANE(line->reason, lane) == ARRIVED) return extras;
  extras.clock = LANE(line->clock.value, lane);
  extras.clockExcess = LANE(line->clock.excess, lane);
  return extras;
}

INLINE void unparkGates(Line* line, int lane, global const ParkedGate* from) {
  for (Gate* gate = line->gates; gate < line->gates + GATES; ++gate, ++from) {
    setPlace(&gate->landmark, lane, from->place);
    LANE(gate->heading.x, lane) = from->headingX;
    LANE(gate->heading.y, lane) = from->headingY;
    LANE(gate->heading.z, lane) = from->headingZ;
    LANE(gate->reachSquared, lane) = from->reachSquared;
  }
}

INLINE void parkGates(const Line* line, int lane, global ParkedGate* to) {
  for (const Gate* gate = line->gates; gate < line->gates + GATES; ++gate) {
    const ParkedGate parked = {placeOf(&gate->landmark, lane), LANE(gate->heading.x, lane),
                               LANE(gate->heading.y, lane), LANE(gate->heading.z, lane),
                               LANE(gate->reachSquared, lane)};
    *to++ = parked;
  }
}

OUTLINED void unpark(Bundle* bundle, Round round, uint firstSlot, const RoundBuffers* buffers) {
  Line* line = &bundle->line;
  for (int lane = 0; lane < LANES; ++lane) {
    const uint slot = firstSlot + lane;
    const ParkedLine from = buffers->live[min(slot, round.lineCount - 1)];
    setPlace(&line->position, lane, from.place);
    LANE(line->stride, lane) = from.stride;
    LANE(line->length.value, lane) = from.length;
    LANE(line->length.excess, lane) = from.lengthExcess;
    INT_LANE(line->steps, lane) = from.steps;
    INT_LANE(line->reason, lane) = slot < round.lineCount ? RUNNING : VACANT;
    INT_LANE(bundle->id, lane) = from.id;
    ParkedExtras more = {0};
    if (HAS_EXTRAS && !round.isFirst) more = buffers->extras[from.id];
    unparkExtras(line, lane, more);
    if (LOOPS && !round.isFirst) unparkGates(line, lane, buffers->gates + GATES * from.id);
    if (!MAY_TRAP) continue;
    ParkedTrap trap = {0};
    if (!round.isFirst) trap = buffers->traps[from.id];
    setPlace(&line->trap.landmark, lane, trap.landmark);
    INT_LANE(line->trap.bounces, lane) = trap.bounces;
  }
  if (!PAGED) return;
  // A new line is parked with a length below 0.
  bundle->hasTried = (Integer)round.isFirst != 0;
  bundle->isNew = bundle->hasTried | (line->length.value < 0);
  line->length.value = larger(line->length.value, (Real)0);
}

// The work-item's next lines get these places among the survivors and the arrivals.
typedef struct {
  uint survivor, arrival;
} Places;

INLINE uint claimPlaces(uint count, global uint* listed) {
  return count == 0 ? 0 : LANES == 1 ? atomic_inc(listed) : atomic_add(listed, count);
}

// Notes each lane's chunk, and its end or its place among the survivors or the arrivals.
OUTLINED void park(const Bundle* bundle, Round round, uint firstSlot, const RoundBuffers* buffers,
                   Places* next) {
  const Line* line = &bundle->line;
  for (int lane = 0; lane < LANES && INT_LANE(line->reason, lane) != VACANT; ++lane) {
    const uint steps = INT_LANE(line->steps, lane), count = INT_LANE(bundle->count, lane);
    const uint id = INT_LANE(bundle->id, lane);
    // With a section, the first crossing has the seed's place.
    const bool hasSeed = !SECTION || (round.hasBoth && isBackward(id));
    const Chunk chunk = {id, steps + hasSeed - count, count};
    if (!KEEPS_TIPS) (buffers->chunks + round.chunkBase + firstSlot)[lane] = chunk;
    const LineEnd end = {steps, INT_LANE(line->reason, lane)};
    const bool hasArrived = MAY_ARRIVE && INT_LANE(line->reason, lane) == ARRIVED;
    if (end.reason != RUNNING && !hasArrived) {
      buffers->ends[chunk.id] = end;
      continue;
    }
    ParkedLine parked = {placeOf(&line->position, lane),
                         LANE(line->stride, lane),
                         LANE(line->length.value, lane),
                         LANE(line->length.excess, lane),
                         steps,
                         chunk.id};
    if (PAGED && INT_LANE(bundle->isNew, lane)) parked.length = -1;
    *(hasArrived ? &buffers->arrivals[next->arrival++] : &buffers->survivors[next->survivor++]) =
        parked;
    if (HAS_EXTRAS) buffers->extras[chunk.id] = parkedExtras(line, lane);
    if (LOOPS) parkGates(line, lane, buffers->gates + GATES * chunk.id);
    if (!MAY_TRAP) continue;
    const ParkedTrap trap = {placeOf(&line->trap.landmark, lane),
                             INT_LANE(line->trap.bounces, lane)};
    buffers->traps[chunk.id] = trap;
  }
}
