#include <future>

#include "clabi/compute.hpp"
#include "compute/state.hpp"
#include "compute/status.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

const char* const count_source =
    "kernel void count(global int* out) { out[get_global_id(0)] += 1; }";

}  // namespace

TEST_CASE("a bad range is refused with its dimension, value and limit") {
  const Kernel<Buffer<int>> count(device(), count_source, "count");
  const Buffer<int> out(device(), std::vector{0});
  const auto refuses = [&](const Range& range, std::initializer_list<std::string_view> parts) {
    check_refusal([&] { count(range, out); }, parts);
  };
  refuses(Range{4, -7}, {"kernel count", "dimension 1 of the range is -7", "from 0 to 2147483647"});
  refuses(Range{std::size_t{1} << 31U}, {"dimension 0 of the range is 2147483648"});
  refuses(Range{INT32_MAX, INT32_MAX, 3}, {"overflows"});
  refuses(Range{8}.in_groups_of(0), {"dimension 0 of the group is 0"});
  refuses(Range{8, 8}.in_groups_of(8), {"2 dimensions"});
  const auto widest = device().info().max_group_extent;
  refuses(Range{8}.in_groups_of(widest[0] + 1), {std::to_string(widest[0])});
  refuses(Range{8, 8}.in_groups_of(widest[0], widest[1]), {"work-items", "the limit is"});

  count(Range{5, 0}, out);
  count.enqueue(Queue::default_for(device()), {}, Range{0}, out).wait();
  CHECK(out.read()[0] == 0);
}

TEST_CASE("groups that may shrink are halved until they fit") {
  const Kernel<Buffer<uint2>> sizes(
      device(),
      "kernel void k(global uint2* out) { if (get_global_id(0) + get_global_id(1) == 0)"
      "  *out = (uint2)(get_local_size(0), get_local_size(1)); }",
      "k");
  const Buffer<uint2> out(device(), 1);
  sizes(Range{4, 2}.in_groups_of_at_most(4, 2), out);
  CHECK((out.read()[0] == uint2{4, 2}));
  sizes(Range{128, 128}.in_groups_of_at_most(128, 128), out);
  const auto [x, y] = out.read()[0];
  const auto limit =
      cl::Kernel(sizes.handle(), true)
          .getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(cl::Device(device().id(), true));
  CHECK(x * y >= std::bit_floor(limit));
  CHECK(std::max(x, y) <= 2 * std::min(x, y));
}

TEST_CASE("a range need not be a multiple of the group size") {
  const Kernel<Buffer<uint4>> where(device(), R"(
    kernel __attribute__((reqd_work_group_size(4, 2, 2))) void where(global uint4* out) {
      const size_t i = get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2));
      out[i] += (uint4)(1, get_group_id(0) + 10 * get_group_id(1), get_num_groups(0), get_local_id(0) + 10 * get_local_size(0));
    })",
                                    "where");
  std::vector<uint4> expected;
  for (unsigned i = 0; i < 10 * 3 * 3; ++i) {
    const unsigned x = i % 10;
    expected.push_back({1, x / 4 + 10 * (i / 10 % 3 / 2), 3, x % 4 + (x < 8 ? 40 : 20)});
  }
  const Buffer<uint4> out(device(), std::vector<uint4>(expected.size()));
  where(Range{10, 3, 3}, out);
  CHECK(out.read() == expected);
  check_refusal(
      [&] {
        where(Range{8, 2, 2}.in_groups_of(8, 1, 1), out);
      },
      {"reqd_work_group_size is 4 x 2 x 2"});

  const Kernel<Buffer<int>> hidden(device(),
                                   "int size() { return get_global_size(0); }\n"
                                   "kernel void k(global int* out) { *out = size(); }",
                                   "k");
  check_refusal([&] { hidden(Range{5}.in_groups_of(4), {}); },
                {"no multiple", "round the range up"});
}

TEST_CASE("local memory is sized at the launch") {
  const Kernel<Buffer<int>, Local<int>> reverse(device(), R"(
    kernel void reverse(global int* values, local int* group) {
      group[get_local_id(0)] = values[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      values[get_global_id(0)] = group[get_local_size(0) - 1 - get_local_id(0)];
    })",
                                                "reverse");
  const Buffer<int> values(device(), std::vector{1, 2, 3, 4, 5, 6, 7});
  reverse(Range{7}.in_groups_of(4), values, {4});
  CHECK(values.read() == std::vector{4, 3, 2, 1, 7, 6, 5});
  check_refusal([&] { reverse(Range{4}, values, {0}); }, {"(group)", "0 elements of local memory"});
  check_refusal([&] { reverse(Range{4}, values, {device().info().local_memory}); },
                {"local memory"});
}

TEST_CASE("constant memory has a limit") {
  const Kernel<Constant<char>> kernel(device(), "kernel void k(constant char* c) {}", "k");
  const std::size_t limit = device().info().constant_memory;
  if (limit >= device().info().max_allocation)
    return skip("any buffer fits this device's constant memory");
  check_refusal([&] { kernel(Range{1}, Buffer<char>(device(), limit + 1)); },
                {std::to_string(limit)});
}

TEST_CASE("images are read through samplers, and written") {
  const Kernel<Image3D<const float4>, Sampler, Image2D<float4>> slice(device(), R"(
    kernel void slice(read_only image3d_t volume, sampler_t sampler, write_only image2d_t plane) {
      const int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(plane, at, read_imagef(volume, sampler, (float4)(at.x + 0.5f, at.y + 0.5f, 1, 0)));
    })",
                                                                      "slice");
  std::vector<float4> pixels;
  for (const float value : {1.0F, 2.0F, 3.0F, 4.0F, 11.0F, 12.0F, 13.0F, 14.0F})
    pixels.push_back({value, 0, 0, 1});
  const Image3D<float4> volume(device(), {2, 2, 2}, pixels);
  const Image2D<float4> plane(device(), {3, 2});
  slice(Range{3, 2}, volume, Sampler(device(), {.filter = Filter::linear}), plane);
  std::vector<float> found;
  for (const float4& pixel : plane.read()) found.push_back(pixel.x);
  CHECK(found == std::vector<float>{6, 7, 7, 8, 9, 9});

  check_refusal([&] { plane.write(pixels); }, {"6 pixels", "8 were given"});
  check_refusal([] { Image2D<float>(device(), {4, 1U << 30U}); }, {"dimension 1 of the image"});
  check_refusal([] { Image2D<float3>(device(), {4, 4}); }, {"float3 cannot be a pixel"});
}

TEST_CASE("a launch waits for events from other queues") {
  if (runs_on("Oclgrind"))
    return skip("Oclgrind runs a queue when it is flushed, and cannot wait for the host");
  const Kernel<Buffer<int>> count(device(), count_source, "count");
  const Buffer<int> out(device(), std::vector{0, 0});
  cl::UserEvent gate(cl::Context(device().context(), true));
  const Queue one(device());
  const Queue other(device());
  const Event first = count.enqueue(one, {Event(gate())}, Range{2}, out);
  const Event second = count.enqueue(other, {first, Event()}, Range{1}, out);
  CHECK(!second.is_done());
  gate.setStatus(CL_COMPLETE);
  second.wait();
  CHECK(first.is_done());
  CHECK(out.read() == std::vector{2, 1});
}

TEST_CASE("every status has a name and a cause") {
  for (int status = -72; status < 0; ++status) {
    if (status > -30 && status < -19) continue;  // unassigned
    CHECK(detail::explain_status(status).starts_with("CL_"));
  }
  CHECK(detail::explain_status(CL_OUT_OF_RESOURCES)
            .starts_with("CL_OUT_OF_RESOURCES (-5). Usual cause: an earlier kernel"));
  CHECK(detail::explain_status(CL_INVALID_ARG_SIZE).starts_with("CL_INVALID_ARG_SIZE"));
}

TEST_CASE("a late failure names the launches since the last good wait") {
  const Program program(device(),
                        "kernel void innocent() {} kernel void first() {} kernel void second() {}");
  const Queue queue(device());
  Kernel<>(program, "innocent")(queue, Range{1});
  queue.finish();
  Kernel<>(program, "first")(queue, Range{1});
  Kernel<>(program, "second")(queue, Range{1});
  // A real fault would kill this process on a CPU, so the driver's answer is planted.
  check_refusal<DeviceError>(
      [&] {
        detail::Access::state(queue)->wait_for("read a buffer", [] { return CL_OUT_OF_RESOURCES; });
      },
      {"failed to read a buffer: CL_OUT_OF_RESOURCES", "last good wait: first, second.",
       "CLABI_CHECK=1"});
  queue.finish();
}

TEST_CASE("threads may build kernels, and share one") {
  if (runs_on("Oclgrind")) return skip("Oclgrind itself is not thread-safe");
  struct Amount {
    int value;
  };
  const char* source = "kernel void add(Amount amount, global int* sum) { *sum += amount.value; }";
  using Add = Kernel<Amount, Buffer<int>>;
  const Add shared(device(), source, "add");
  const auto work = [&](int amount) {
    const Add own(device(), source, "add");
    const Queue queue = amount % 2 == 0 ? Queue(device()) : Queue::default_for(device());
    const Buffer<int> sum(device(), std::vector{0});
    for (int i = 0; i < 500; ++i) (i % 10 == 0 ? own : shared)(queue, Range{1}, {amount}, sum);
    queue.finish();
    return sum.read()[0];
  };
  std::vector<std::future<int>> sums;
  for (int amount = 1; amount <= 4; ++amount)
    sums.push_back(std::async(std::launch::async, work, amount));
  for (int amount = 1; auto& sum : sums) CHECK(sum.get() == 500 * amount++);
}
