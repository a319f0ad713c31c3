// What steps that span cells must know of a lattice.

// The host's map has a number for each box of ROUGHNESS_BOX points a side.
INLINE Real roughnessNear(const Domain* d, Position p) {
  const Vec box = clamped(scaled(1.0f / ROUGHNESS_BOX, minus(p.cell, everyLane(d->firstCell))),
                          everyLane(0), everyLane(convert_float3(d->boxes - 1)));
  Integer index =
      toInteger(box.x) + d->boxes.x * (toInteger(box.y) + d->boxes.y * toInteger(box.z));
  Real roughness;
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane)
    LANE(roughness, lane) = d->roughness[INT_LANE(index, lane)];
  return roughness * d->roughnessScale;
}

INLINE Integer sidesPassed(const Domain* d, Position p) {
  const Vec at = indexOf(p);
  return (at.x < d->low.x & 1) | (at.y < d->low.y & 1) << 1 | (at.z < d->low.z & 1) << 2 |
         (at.x > d->high.x & 1) << 3 | (at.y > d->high.y & 1) << 4 | (at.z > d->high.z & 1) << 5;
}

INLINE Position inReachableCell(const Domain* d, Position p) {
  return seenFrom(reachableCell(d, p.cell), p);
}
