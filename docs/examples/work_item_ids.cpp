// Each work-item writes its id as text.
//
// The mistake: a home-made itoa that is not told how much room it has. Checked mode names the
// buffer that it overruns. clabi_itoa is given the capacity, and cannot overrun.

#include <clabi/compute.hpp>
#include <cstdlib>
#include <string>
#include <vector>

#include "example.hpp"

const char* const source = R"(
  #include <clabi/text.cl>
  kernel void spell(uint width, global char* texts) {
    const size_t id = get_global_id(0);
    clabi_itoa(id, 10, texts + width * id, width);
  })";

const char* const home_made = R"(
  kernel void spell(uint width, global char* texts) {
    size_t id = get_global_id(0);
    global char* end = texts + width * id + 1;
    for (size_t rest = id; rest >= 10; rest /= 10) ++end;
    *end = 0;
    do *--end = '0' + id % 10; while (id /= 10);
  })";

bool work_item_ids(bool mistake) {
  constexpr std::size_t count = 1024;
  // Four digits need a fifth byte for the zero.
  const std::uint32_t width = mistake ? 4 : 5;
  static char checked_mode[] = "CLABI_CHECK=1";
  if (mistake) putenv(checked_mode);

  const clabi::Device device = clabi::Device::best();
  const clabi::Kernel<std::uint32_t, clabi::Buffer<char>> spell(
      device, mistake ? home_made : source, "spell");
  const clabi::Buffer<char> texts(device, count * width);
  spell(clabi::Range{count}, width, texts);

  const std::vector<char> written = texts.read();
  bool right = true;
  for (std::size_t id = 0; id < count; ++id)
    right = right && &written[id * width] == std::to_string(id);
  return right;
}

int main(int argc, char** argv) { return run_example(argc, argv, work_item_ids); }
