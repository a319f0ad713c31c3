// The attribute kernels for lattices. Every lattice is taken to be rectilinear and periodic here,
// so that one program serves all.

// A point that was put on a face is on it still, in spite of its rounding.
INLINE Position snappedToFaces(Position p) {
  const float3 offset = laneOf(p.offset, 0);
  const float3 slack = fmin(1e-6f + 0x1p-21f * fabs(laneOf(p.cell, 0)), 1e-3f);
  p.offset = everyLane(fabs(offset) <= slack       ? (float3)0
                       : fabs(offset - 1) <= slack ? (float3)1
                                                   : offset);
  return p;
}

INLINE Position markedPosition(const Domain* d, global const float* marks, size_t point) {
  const Vec index = everyLane(vload3(point, marks));
  const Vec cell = clampedCell(d, floored(index));
  const Position p = {cell, minus(index, cell)};
  return snappedToFaces(p);
}

INLINE void measureOwnCell(Sampler* s, const Domain* d, Position p) {
  aim(s, d, p);
  loadMetric(&s->metric, d, 0);
}

// Carries a position between point data and cell data, whose cells are half a cell apart.
INLINE Position restaggered(const Domain* from, const Domain* to, Position p) {
  Sampler s;
  forgetCell(&s);
  measureOwnCell(&s, from, p);
  const Vec point = pointAt(&s.metric, &s.wrap, from, p);
  p.cell = reachableCell(to, p.cell);
  measureOwnCell(&s, to, p);
  p.offset = offsetOfPoint(&s.metric, &s.wrap, point);
  p.cell = cellReached(to, p);
  measureOwnCell(&s, to, p);
  p.offset = offsetOfPoint(&s.metric, &s.wrap, point);
  return snappedToFaces(p);
}

// On a face, the corners across the cell have no weight. They are not loaded, since a NaN among
// them would spread all the same.
INLINE void dropFarCorners(Sampler* s, int* neighbour, float offset) {
  if (offset == 1) s->address.index += *neighbour;
  if (offset == 0 || offset == 1) *neighbour = 0;
}

kernel void deriveFromVectors(ulong count, UniformGridInfo grid, LatticeInfo lattice, uint quantity,
                              Conversion to, float vectorScale, global const float2* restrict axes,
                              global const float* restrict vectors,
                              global const float* restrict marks, global float* restrict out,
                              uint pass, global const int* slots, global uint* asked,
                              global int* waitsFor) {
  const size_t point = get_global_id(0);
  const Paging paging = {pass, slots, asked, waitsFor};
  if (point >= count || !isDue(paging, point)) return;
  const Values values = {vectors, COPIED_FIELD ? 4 : 3, 3, vectorScale, STAGGERED};
  const Domain domain = makeDomain(grid, lattice, values, axes, slots);
  const Position p = markedPosition(&domain, marks, point);
  Sampler sampler;
  forgetCell(&sampler);
  aim(&sampler, &domain, p);
  if (loadOrAsk(&sampler, &domain, paging, point))
    storeFromVectors(&sampler, &domain, p, quantity, to, point, out);
}

// The marks count on the lattice of the vectors, which is another if `isStaggered`.
kernel void sampleArray(ulong count, UniformGridInfo grid, LatticeInfo lattice, uint components,
                        uint isStaggered, UniformGridInfo vectorGrid, LatticeInfo vectorLattice,
                        global const float2* restrict vectorAxes,
                        global const float2* restrict axes, global const float* restrict array,
                        global const float* restrict marks, global float* restrict out, uint pass,
                        global const int* slots, global uint* asked, global int* waitsFor) {
  const size_t point = get_global_id(0);
  const Paging paging = {pass, slots, asked, waitsFor};
  if (point >= count || !isDue(paging, point)) return;
  const Values values = {array, components, components, 1};
  const Domain marked = makeDomain(vectorGrid, vectorLattice, values, vectorAxes, slots);
  Domain domain = makeDomain(grid, lattice, values, axes, slots);
  Position p = markedPosition(&marked, marks, point);
  if (isStaggered) p = restaggered(&marked, &domain, p);
  // Extrapolated past the outer cells' centres, a density could turn negative.
  p.offset = clamped(p.offset, everyLane(0), everyLane(1));
  Sampler sampler;
  forgetCell(&sampler);
  aim(&sampler, &domain, p);
  dropFarCorners(&sampler, &sampler.wrap.right, p.offset.x);
  dropFarCorners(&sampler, &sampler.wrap.up, p.offset.y);
  dropFarCorners(&sampler, &sampler.wrap.back, p.offset.z);
  for (out += point * components; domain.values.left > 0; out += 3) {
    if (!loadOrAsk(&sampler, &domain, paging, point)) return;
    storeComponents(valueAt(&sampler, p), domain.values.left, out);
    domain.values.first += 3;
    domain.values.left -= 3;
  }
}
