#include "shear.h"

kernel void fill(Shear shear, global float* xyz) {
  const size_t i = get_global_id(0) + get_global_size(0) * get_global_id(1);
  vstore3((float3)(shear.rate * get_global_id(1) + shear.drift, 0, 0), i, xyz);
}
