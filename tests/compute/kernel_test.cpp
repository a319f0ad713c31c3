#include <atomic>
#include <numeric>

#include "clabi/compute.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

struct Spring {
  float stiffness;
  float3 rest;
  std::uint32_t steps;
};

struct Damping {
  std::int32_t factor;
  std::int8_t sign;
};

struct Particle {
  std::uint8_t tag;
  float4 position;
};

constexpr const char* relax_source = R"(
kernel void relax(Spring spring, short offset, Damping damping, global Particle* particles) {
  global Particle* p = &particles[get_global_id(0)];
  p->position.xyz = spring.stiffness * (p->position.xyz - spring.rest);
  p->position.w = spring.steps + offset + damping.factor * damping.sign + p->tag;
})";

using Relax = Kernel<Spring, std::int16_t, Damping, Buffer<Particle>>;

}  // namespace

TEST_CASE("a kernel takes several structs by value beside scalars and buffers") {
  const Relax relax(device(), relax_source, "relax");
  const Buffer<Particle> particles(device(),
                                   std::vector<Particle>{{1, {5, 6, 7, 0}}, {2, {1, 2, 3, 0}}});
  relax(Range{2}, {2, {1, 2, 3}, 1000}, -30, {7, -1}, particles);
  const std::vector<Particle> result = particles.read();
  CHECK(result[0].position == float4{8, 8, 8, 964});
  CHECK(result[1].position == float4{0, 0, 0, 965});
}

TEST_CASE("an integer parameter takes whatever converts to it, with no warning") {
  const Kernel<int, int, int, int, std::uint8_t, Buffer<int>> digits(
      device(),
      "kernel void k(int a, int b, int c, int d, uchar e, global int* out) {"
      "  *out = a + 10 * (b + 10 * (c + 10 * (d + 10 * e))); }",
      "k");
  enum Digit { three = 3 };
  const std::atomic<int> one = 1;
  const Buffer<int> out(device(), 1);
  digits(Range{1}, one, {2}, three, {}, 5, out);
  CHECK(out.read()[0] == 50321);
}

TEST_CASE("one program yields several kernels, on any queue") {
  const Program program(device(), R"(
    int scaled(Damping d, int x) { return d.factor * x; }
    kernel void count(global int* to) { to[get_global_id(0) + 4 * get_global_id(1)] = get_global_id(1); }
    kernel void scale(int by, global const int* from, global int* to) {
      Damping d = {by};
      to[get_global_id(0)] = scaled(d, from[get_global_id(0)]);
    })",
                        {.structs = structs<Damping>()});
  const Kernel<Buffer<int>> count(program, "count");
  const Kernel<int, Buffer<const int>, Buffer<int>> scale(program, "scale");
  const Queue queue(device());
  const Buffer<int> first(device(), 8);
  const Buffer<int> second(device(), 8);
  count(queue, Range{4, 2}.in_groups_of(2, 1), first);
  scale(queue, Range{8}, 5, first, second);
  queue.finish();
  CHECK(second.read() == std::vector{0, 0, 0, 0, 5, 5, 5, 5});
}

TEST_CASE("a mismatch names the struct, the member, both values and the driver") {
  SUBCASE("an offset") {
    check_refusal<LayoutError>(
        [] {
          Kernel<Damping>(device(),
                          "typedef struct { char sign; int factor; } Damping;\n"
                          "kernel void k(Damping d) {}",
                          "k", {.hand_written = true});
        },
        {"Damping.factor has offset 0 on the host and 4 on the device", device().info().name,
         device().info().driver_version});
  }
  SUBCASE("a size") {
    check_refusal<LayoutError>(
        [] {
          Kernel<Buffer<Damping>>(device(),
                                  "typedef struct { int factor; char sign; int more; } Damping;\n"
                                  "kernel void k(global Damping* d) {}",
                                  "k", {.hand_written = true});
        },
        {"Damping has size 8 on the host and 12 on the device"});
  }
  SUBCASE("a type of the same size") {
    check_refusal<LayoutError>(
        [] {
          Kernel<Damping>(device(),
                          "typedef struct { float factor; uchar sign; } Damping;\n"
                          "kernel void k(Damping d) {}",
                          "k", {.hand_written = true});
        },
        {"Damping.factor has type int on the host and float on the device",
         "Damping.sign has type char on the host and uchar"});
  }
}

TEST_CASE("an error has a code for its kind") {
  const auto code_of = [](const auto& work) -> std::string {
    try {
      work();
    } catch (const Error& error) {
      return error.message().code;
    }
    return "nothing was thrown";
  };
  const Program program(device(), "kernel void k(int a) {}");
  CHECK(code_of([&] { Kernel<int>(program, "j"); }) == "no_such_kernel");
  CHECK(code_of([&] { Kernel<float>(program, "k"); }) == "signature_mismatch");
  CHECK(code_of([&] { Kernel<int>(program, "k")(Range{-1}, 0); }) == "bad_range");
  CHECK(code_of([] { Device::matching("abacus"); }) == "no_matching_device");
}

TEST_CASE("mistakes in a program are explained") {
  check_refusal<BuildError>(
      [] {
        Relax(device(), "kernel void relax() {\n\n  nonsense;\n}", "relax",
              {.file_name = "relax.cl"});
      },
      {"relax.cl:3:", "nonsense"});
  check_refusal([] { Relax(device(), relax_source, "relx"); }, {"no kernel 'relx'", "relax"});
  check_refusal<LayoutError>([] { Kernel<int>(device(), "kernel void k(int a, int b) {}", "k"); },
                             {"2 parameters in OpenCL C and 1 in C++"});
  check_refusal([] { Kernel<Damping>(Program(device(), "kernel void k(long d) {}"), "k"); },
                {"clabi::structs<"});
}

TEST_CASE("buffers move any stretch, and refuse one that they do not hold") {
  // Large enough to go through pinned memory on a GPU, and no multiple of its pieces.
  std::vector<int> values(3'000'001);
  std::iota(values.begin(), values.end(), 0);
  const Buffer<int> buffer(device(), values);
  buffer.write(std::vector{-1, -2}, 5);
  values[5] = -1;
  values[6] = -2;
  CHECK((buffer.read() == values));

  const Queue queue(device());
  std::vector<int> part(3);
  queue.read(buffer, std::span(part), 4);
  CHECK(part == std::vector{4, -1, -2});
  check_refusal([&] { queue.read(buffer, std::span(part), values.size() - 2); },
                {"3 elements", "3000001"});
  check_refusal<DeviceError>([] { Buffer<int>(device(), SIZE_MAX / 2); }, {"largest allocation"});
  CHECK(Buffer<int>(device(), 0).read().empty());
}

TEST_CASE("a buffer of another context is refused") {
  const Kernel<Buffer<int>> kernel(device(), "kernel void k(global int* x) { *x = 1; }", "k");
  const Buffer<int> stranger(Device::best(), 1);
  check_refusal([&] { kernel(Range{1}, stranger); }, {"another context"});
}
