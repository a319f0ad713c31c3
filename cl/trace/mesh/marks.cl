// A point's mark has the bits of its cell, and 21 bits for each of its coordinates.

#define MARK_STEPS 0x1p20f

INLINE Vec markOf(const Domain* d, Position p) {
  // The range from -0.5 to 1.5 holds any point that lies a little outside its cell.
  const Vec steps = clamped(plusScaled(everyLane(0.5f * MARK_STEPS + 0.5f), MARK_STEPS, p.at),
                            everyLane(0), everyLane(2 * MARK_STEPS - 1));
  const Integer r = toInteger(steps.x), s = toInteger(steps.y), t = toInteger(steps.z);
  return vec(asReal(p.cell), asReal(r | t >> 11 << 21), asReal(s | t << 21));
}

#if LANES == 1
INLINE Position markedPosition(global const float* marks, size_t point) {
  const uint3 bits = as_uint3(vload3(point, marks));
  const uint3 steps = (uint3)(bits.yz & 0x1fffff, bits.y >> 21 << 11 | bits.z >> 21);
  const Position p = {bits.x, everyLane(convert_float3(steps) / MARK_STEPS - 0.5f), 0};
  return p;
}
#endif
