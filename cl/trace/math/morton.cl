// Morton codes, which number the bins of a box so that near bins mostly have near numbers.

// Puts two zero bits after each of the low ten.
INLINE uint spreadBits(uint bits) {
  bits = (bits | bits << 16) & 0x030000ff;
  bits = (bits | bits << 8) & 0x0300f00f;
  bits = (bits | bits << 4) & 0x030c30c3;
  return (bits | bits << 2) & 0x09249249;
}

INLINE uint mortonCode(float3 point, SeedBins bins) {
  const float3 along = (point - bins.first) * bins.perUnit;
  const uint3 bin = convert_uint3(clamp(along, 0.0f, (float)(bins.perAxis - 1)));
  return spreadBits(bin.x) | spreadBits(bin.y) << 1 | spreadBits(bin.z) << 2;
}
