// An exclusive prefix sum in two passes. Each work-item takes one run of the counts.

kernel void sumRuns(uint size, uint runLength, global const uint* counts, global ulong* runSums) {
  const uint run = get_global_id(0), first = run * runLength;
  if (first >= size) return;
  ulong sum = 0;
  for (uint i = first; i < min(size, first + runLength); ++i) sum += counts[i];
  runSums[run] = sum;
}

// Writes size + 1 starts, from `base` on. The last is the end of all.
kernel void scanRuns(uint size, uint runLength, ulong base, global const uint* restrict counts,
                     global const ulong* restrict runSums, global ulong* restrict starts) {
  const uint run = get_global_id(0), first = run * runLength;
  if (first >= size) return;
  ulong sum = base;
  for (uint before = 0; before < run; ++before) sum += runSums[before];
  const uint end = min(size, first + runLength);
  for (uint i = first; i < end; ++i) {
    starts[i] = sum;
    sum += counts[i];
  }
  if (end == size) starts[size] = sum;
}
