// The tracing kernel for meshes.

kernel void generateStreamlines(
    GenerationParameters parameters, MeshInfo mesh, global const int4* restrict meshPoints,
    global const float4* restrict vectors, global const uint* restrict cells,
    global const int* restrict boxes, global const uchar* restrict masks,
    global const float4* restrict nextVectors, global const uchar* restrict nextMasks,
    global const float4* restrict watched, global const float4* restrict nextWatched,
    global ParkedTrap* restrict traps, Units units, TimeLimits timing, Stops stops, Round round,
    global Needs* restrict needs, global const ParkedLine* restrict live,
    global ParkedLine* restrict survivors, global ParkedLine* restrict arrivals,
    global uint* counts, global ParkedExtras* restrict extras, global ParkedGate* restrict gates,
    global float* restrict points, global Chunk* restrict chunks, global LineEnd* restrict ends,
    WorldInfo world, global ClabiLog* log) {
  if (hasNoLines(round)) return;
  Domain domain = makeDomain(mesh, meshPoints, vectors, cells);
  setSearchAndBox(&domain, boxes, masks, parameters, units);
  if (UNSTEADY) setNextSnapshot(&domain, nextVectors, nextMasks);
  if (WATCHES) setWatched(&domain, watched, nextWatched);
  const Limits limits = makeLimits(parameters, units, timing, stops);
  const RoundBuffers buffers = {needs, live,   survivors, arrivals, counts, extras,
                                gates, points, chunks,    ends,     traps};
  traceRound(&domain, &limits, round, &buffers, world, log);
}
