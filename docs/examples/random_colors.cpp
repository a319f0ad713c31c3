// Each work-item draws a byte from its own generator, and logs its id.
//
// The mistake: one state is allocated for all of them. PerItem refuses that before the launch.

#include <clabi/compute.hpp>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "example.hpp"

struct Generator {
  std::uint32_t state;
};

struct Interval {
  std::uint8_t min, max;
};

// The generator is std::minstd_rand.
const char* const source = R"(
  #include <clabi/log.cl>
  kernel void draw(Interval interval, global Generator* states, global uchar* colors,
                   global ClabiLog* log) {
    const size_t id = get_global_id(0);
    states[id].state = states[id].state * 48271ul % 2147483647;
    colors[id] = interval.min + states[id].state % (interval.max - interval.min + 1);

    ClabiRecord record;
    clabi_begin(&record, "id ");
    clabi_add(&record, id);
    clabi_log(log, &record);
  })";

bool random_colors(bool mistake) {
  constexpr std::uint32_t count = 65536;
  constexpr Interval interval{40, 200};
  std::vector<Generator> seeds;
  for (std::uint32_t id = 0; id < (mistake ? 1 : count); ++id) seeds.push_back({id + 1});

  const clabi::Device device = clabi::Device::best();
  const clabi::Kernel<Interval, clabi::PerItem<Generator>, clabi::PerItem<std::uint8_t>, clabi::Log>
      draw(device, source, "draw");
  const clabi::Buffer<Generator> states(device, seeds);
  const clabi::Buffer<std::uint8_t> colors(device, count);
  const clabi::Log log(device, 32 * count);
  draw(clabi::Range{count}, interval, states, colors, log);

  const std::vector<std::uint8_t> drawn = colors.read();
  const clabi::LogContents logged = log.take();
  bool right = logged.records.size() == count;
  for (std::uint32_t id = 0; right && id < count; ++id) {
    const auto expected =
        interval.min + std::minstd_rand(id + 1)() % (interval.max - interval.min + 1);
    right = drawn[id] == expected && logged.records[id].text == "id " + std::to_string(id);
  }
  return right;
}

int main(int argc, char** argv) { return run_example(argc, argv, random_colors); }
