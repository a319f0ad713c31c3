// A step that needs an absent block is given up. Its line is parked as it was before the step,
// with a list of the blocks that the step has turned out to need, and tries again once they are
// all there.

// To the rest of the kernel, a paused line is one that has run out of tries.
INLINE void unpause(Line* line) {
  line->reason = line->reason == PAUSED ? (Integer)RUNNING : line->reason;
}

#if PAGED

INLINE void pauseIfLacking(Bundle* b) {
  endWhere(&b->line, absentBlock(&b->sampler) != ABSENT, PAUSED);
  b->line.isAccepted &= b->line.reason != PAUSED;
}

// Says which lines have their first sample now.
INLINE Mask takeBeginnings(Bundle* b, Round round) {
  const Mask begins = b->isNew & (b->line.reason != PAUSED);
  b->isNew &= !begins;
  return begins;
}

INLINE void noteTry(Bundle* b) { b->hasTried |= b->line.reason == RUNNING; }

INLINE void noteNeeds(Bundle* b, const Domain* d, global Needs* needs) {
  const Integer absent = absentBlock(&b->sampler),
                block = blockAt(&b->sampler, d, b->line.position);
  for (int lane = 0; lane < LANES; ++lane) {
    const int reason = INT_LANE(b->line.reason, lane);
    if (reason != RUNNING && reason != ARRIVED) continue;
    global Needs* own = &needs[INT_LANE(b->id, lane)];
    uint count = 1;
    if (!INT_LANE(b->hasTried, lane)) count = min(own->count, (uint)MOST_NEEDS - 1);
    own->blocks[0] = INT_LANE(block, lane);
    const int lacking = INT_LANE(absent, lane);
    bool isKnown = lacking == ABSENT;
    for (uint i = 0; i < count; ++i) isKnown |= own->blocks[i] == lacking;
    if (!isKnown) own->blocks[count++] = lacking;
    own->count = count;
  }
}

#else
#define pauseIfLacking(b)
#define takeBeginnings(b, round) ((Integer)round.isFirst != 0)
#define noteTry(b)
#define noteNeeds(b, d, needs)
#endif
