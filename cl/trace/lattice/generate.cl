// The tracing kernel for lattices.

kernel void generateStreamlines(
    GenerationParameters parameters, UniformGridInfo grid, LatticeInfo lattice,
    global const float* restrict vectors, global const float* restrict nextVectors,
    global const float* restrict watched, global const float* restrict nextWatched,
    global const float2* restrict axes, global const int* restrict slots,
    global const float* restrict roughness, Units units, TimeLimits timing, Stops stops,
    Round round, global Needs* restrict needs, global const ParkedLine* restrict live,
    global ParkedLine* restrict survivors, global ParkedLine* restrict arrivals,
    global uint* counts, global ParkedExtras* restrict extras, global ParkedGate* restrict gates,
    global float* restrict points, global Chunk* restrict chunks, global LineEnd* restrict ends,
    WorldInfo world, global ClabiLog* log) {
  if (hasNoLines(round)) return;
  const Values values = {{vectors, UNSTEADY ? nextVectors : watched, watched, nextWatched}};
  Domain domain = makeDomain(grid, lattice, values, axes, slots);
  setUnitsAndBox(&domain, parameters, grid, units);
  domain.roughness = roughness;
  domain.boxes = lattice.roughnessBoxes;
  domain.roughnessScale = units.vectorScale;
  const Limits limits = makeLimits(parameters, units, timing, stops);
  const RoundBuffers buffers = {needs,  live,  survivors, arrivals, counts,
                                extras, gates, points,    chunks,   ends};
  traceRound(&domain, &limits, round, &buffers, world, log);
}
