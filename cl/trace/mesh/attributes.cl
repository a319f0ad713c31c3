// The attribute kernels for meshes.

INLINE void loadCellAt(Sampler* s, const Domain* d, Position p) {
  aim(s, d, p);
  loadCell(s, d, 0);
}

// A CPU takes the points in order, and would wait for each cell's record and then for its corners.
INLINE void requestAhead(const Domain* d, global const float* marks, size_t point, ulong count) {
  if (BUNDLES == 1 || point + 24 >= count) return;
  requestRecord(d, markedPosition(marks, point + 24).cell);
  const Sampler sooner = {markedPosition(marks, point + 12).cell};
  requestCell(&sooner, d, 0);
}

// A line on a surface follows the vectors' tangent part, so its attributes are of that part.
INLINE void dropNormalPart(Sampler* s, const Domain* d, Position p) {
  Vec* const terms[4] = {&s->values->base, &s->values->r, &s->values->s, &s->values->rs};
  for (int i = 0; i < 4; ++i) *terms[i] = headingAt(s, d, p, inCell(s, p, *terms[i]));
}

kernel void deriveFromVectors(ulong count, MeshInfo mesh, global const int4* restrict points,
                              global const uint* restrict cells, uint quantity, Conversion to,
                              global const float4* restrict vectors,
                              global const float* restrict marks, global float* restrict out) {
  const size_t point = get_global_id(0);
  if (point >= count) return;
  const Domain domain = makeDomain(mesh, points, vectors, cells);
  requestAhead(&domain, marks, point, count);
  const Position p = markedPosition(marks, point);
  Sampler sampler = {NO_CELL};
  loadCellAt(&sampler, &domain, p);
  if (SURFACE && !STAGGERED) dropNormalPart(&sampler, &domain, p);
  storeFromVectors(&sampler, &domain, p, quantity, to, point, out);
}

// `values` has up to three of the array's components, from the `first` on.
kernel void sampleArray(ulong count, MeshInfo mesh, global const int4* restrict points,
                        global const uint* restrict cells, uint components, uint first,
                        global const float4* restrict values, global const float* restrict marks,
                        global float* restrict out) {
  const size_t point = get_global_id(0);
  if (point >= count) return;
  const Domain domain = makeDomain(mesh, points, values, cells);
  requestAhead(&domain, marks, point, count);
  const Position p = markedPosition(marks, point);
  Sampler sampler = {NO_CELL};
  loadCellAt(&sampler, &domain, p);
  // Extrapolated past its cell, a density could turn negative.
  storeComponents(valueAt(&sampler, intoCell(p, 0)), components - first,
                  out + point * components + first);
}
