// Random numbers and directions.

// Gives a number from 0 to 1, by a linear congruential step and a shuffle of its bits.
float uniformNumber(uint* state) {
  *state = *state * 1664525u + 1013904223u;
  const uint mixed = (*state ^ *state >> 16) * 0x45d9f3bu;
  return (mixed >> 8) * 0x1p-24f;
}

// A matte surface scatters towards a random point on the unit sphere that touches it.
float3 scattered(float3 normal, uint* state) {
  const float z = 2 * uniformNumber(state) - 1, angle = 2 * M_PI_F * uniformNumber(state);
  const float3 onSphere = (float3)(sqrt(1 - z * z) * (float2)(cos(angle), sin(angle)), z);
  return normalize(normal + 0.999f * onSphere);
}
