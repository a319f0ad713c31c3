// A launch with its arguments swapped, which must draw a warning.

#include "clabi/compute.hpp"

void launch(const clabi::Kernel<int, float, clabi::int2>& kernel, int count, float scale) {
  kernel(clabi::Range{1}, scale, count, {1, 2});
}
