// Between the rounds of a trace by blocks.

// Lines whose blocks are all there become live, and the others wait on. Of the lines that lack one
// block, the first asks for it, and for the others that its step needs.
kernel void wakeLines(uint count, uint stamp, global const ParkedLine* restrict lines,
                      global const Needs* restrict needs, global const int* restrict slots,
                      global uint* asked, global uint* counts, global ParkedLine* restrict live,
                      global ParkedLine* restrict waiting, global Needs* restrict requests) {
  if (get_global_id(0) >= count) return;
  const ParkedLine line = lines[get_global_id(0)];
  global const Needs* own = &needs[line.id];
  int lacking = ABSENT;
  for (uint i = 0; i < own->count; ++i) {
    if (slots[own->blocks[i]] == ABSENT) lacking = own->blocks[i];
  }
  if (lacking == ABSENT) {
    live[atomic_inc(&counts[0])] = line;
    return;
  }
  waiting[atomic_inc(&counts[1])] = line;
  if (atomic_xchg(&asked[lacking], stamp) != stamp) requests[atomic_inc(&counts[2])] = *own;
}
