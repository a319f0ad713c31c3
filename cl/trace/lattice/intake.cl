// Takes in vectors that lie in the application's own buffer. A sign of 0 drops a component.

// The bits of the largest magnitude that is kept, and of the largest that is dropped, without and
// with those that are not finite. Magnitudes order as their bits do.
kernel void surveyVectors(ulong count, float3 signs, global const float* xyz, global uint* found) {
  const ulong first = RUN * (ulong)get_global_id(0);
  uint3 finite = 0, all = 0;
  for (ulong i = first; i < min(first + RUN, count); ++i) {
    const uint3 bits = as_uint3(vload3(i, xyz)) & 0x7fffffff;
    all = max(all, bits);
    finite = max(finite, bits < as_uint(INFINITY) ? bits : (uint3)0);
  }
  const uint3 none = 0;
  const uint3 parts[4] = {signs != 0 ? finite : none, signs != 0 ? all : none,
                          signs == 0 ? finite : none, signs == 0 ? all : none};
  for (int i = 0; i < 4; ++i) {
    const uint most = max(parts[i].x, max(parts[i].y, parts[i].z));
    if (most != 0) atomic_max(&found[i], most);
  }
}

kernel void storeVectors(ulong count, uint width, float3 factors, global const float* restrict xyz,
                         global float* restrict stored) {
  const ulong i = get_global_id(0);
  if (i >= count) return;
  const float3 vector = factors != 0 ? factors * vload3(i, xyz) : (float3)0;
  vstore3(vector, 0, stored + width * i);
  if (width == 4) stored[4 * i + 3] = 0;
}
