// Wakes the lines that wait for blocks, between the rounds of a trace by blocks.

int lackingBlock(global const Needs* own, global const int* restrict slots) {
  int lacking = ABSENT;
  for (uint i = 0; i < own->count; ++i) {
    if (slots[own->blocks[i]] == ABSENT) lacking = own->blocks[i];
  }
  return lacking;
}

// Lines whose blocks are all there become live, and the others wait on. Of the lines that lack one
// block, the first asks for it, and for the others that its step needs. A work-item takes a run of
// up to 64 lines, since a CPU's cores would spend their time fighting over the counters.
kernel void wakeLines(uint count, uint run, uint stamp, global const ParkedLine* restrict lines,
                      global const Needs* restrict needs, global const int* restrict slots,
                      global uint* asked, global uint* counts, global ParkedLine* restrict live,
                      global ParkedLine* restrict waiting, global Needs* restrict requests) {
  const uint first = run * get_global_id(0);
  if (first >= count) return;
  const uint size = min(run, count - first);
  ulong isLive = 0;
  uint liveCount = 0;
  int lastAsked = ABSENT;
  for (uint i = 0; i < size; ++i) {
    global const Needs* own = &needs[lines[first + i].id];
    const int lacking = lackingBlock(own, slots);
    if (lacking == ABSENT) {
      isLive |= 1UL << i;
      ++liveCount;
    } else if (lacking != lastAsked) {
      lastAsked = lacking;
      if (atomic_xchg(&asked[lacking], stamp) != stamp) requests[atomic_inc(&counts[2])] = *own;
    }
  }
  uint nextLive = liveCount > 0 ? atomic_add(&counts[0], liveCount) : 0;
  uint nextWaiting = liveCount < size ? atomic_add(&counts[1], size - liveCount) : 0;
  for (uint i = 0; i < size; ++i) {
    if (isLive >> i & 1) {
      live[nextLive++] = lines[first + i];
    } else {
      waiting[nextWaiting++] = lines[first + i];
    }
  }
}
