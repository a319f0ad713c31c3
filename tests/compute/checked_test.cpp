// Buffers that know their size, and CLABI_CHECK.

#include "clabi/compute.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

const char* const copy_source =
    "kernel void copy(global const short* from, int shift, global short* to) {"
    "  to[(int)get_global_id(0) + shift] = from[get_global_id(0)]; }";

using Shorts = std::vector<std::int16_t>;

}  // namespace

TEST_CASE("a buffer of one element a work-item is refused when too short") {
  const Kernel<PerItem<const std::int16_t>, int, PerItem<std::int16_t>> copy(device(), copy_source,
                                                                             "copy");
  const Buffer<std::int16_t> three(device(), Shorts{1, 2, 3});
  const Buffer<std::int16_t> four(device(), Shorts(4));
  check_refusal(
      [&] {
        copy(Range{2, 2}, four, 0, three);
      },
      {"argument 3 (to) of kernel copy", "4 work-items", "holds 3"});
  check_refusal([&] { copy(Range{1}, {}, 0, three); }, {"(from)", "holds 0"});
  copy(Range{3}, three, 0, four);
  CHECK(four.read() == Shorts{1, 2, 3, 0});
}

TEST_CASE("checked mode names the argument that was overrun, and loses nothing") {
  const ScopedVariable checking("CLABI_CHECK", "1");
  const Kernel<Buffer<const std::int16_t>, int, Buffer<std::int16_t>> copy(device(), copy_source,
                                                                           "copy");
  const Buffer<std::int16_t> from(device(), Shorts{1, 2, 3});
  const Buffer<std::int16_t> to(device(), Shorts(5, 9));
  check_refusal(
      [&] { copy(Range{3}, from, 3, to); },
      {"argument 3 (to) of kernel copy was written past its end", "element 5, and it holds 5"});
  check_refusal([&] { copy(Range{3}, from, -2, to); }, {"before its start", "element -2"});
  CHECK(to.read() == Shorts(5, 9));
  copy(Range{3}, from, 2, to);
  CHECK(to.read() == Shorts{9, 9, 1, 2, 3});
}

TEST_CASE("in checked mode a buffer given twice is still one buffer") {
  const ScopedVariable checking("CLABI_CHECK", "1");
  const Kernel<Buffer<const int>, Buffer<int>, Buffer<int>> kernel(
      device(),
      "kernel void k(global const int* a, global int* b, global int* c) { b[0] = 5; c[1] = a[0]; }",
      "k");
  const Buffer<int> buffer(device(), std::vector{0, 0});
  kernel(Range{1}, buffer, buffer, buffer);
  CHECK(buffer.read() == std::vector{5, 5});
}
