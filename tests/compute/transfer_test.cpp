#include <numeric>

#include "support/app_handles.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

std::vector<int> counting(std::size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

const Kernel<Buffer<const int>, Buffer<int>>& negation() {
  static const Kernel<Buffer<const int>, Buffer<int>> kernel(
      device(),
      "kernel void k(global const int* from, global int* to) {"
      "  to[get_global_id(0)] = -from[get_global_id(0)]; }",
      "k");
  return kernel;
}

template <class T>
void check_fill(const T& before, const T& value) {
  const Queue queue = Queue::default_for(device());
  const Buffer<T> buffer(device(), 23);
  queue.fill(buffer, before);
  queue.fill(buffer, value, 3, 13);
  queue.fill(buffer, value, 21);
  std::vector<T> expected(23, before);
  std::fill_n(expected.begin() + 3, 13, value);
  expected[21] = expected[22] = value;
  CHECK((buffer.read() == expected));
}

template <class Values>
concept WritableLater = requires(Queue queue, Buffer<int> buffer) {
  queue.enqueue_write(buffer, std::declval<Values>());
};
static_assert(WritableLater<std::vector<int>&> && WritableLater<std::span<int>>);
static_assert(!WritableLater<std::vector<int>>);

}  // namespace

TEST_CASE("a fill sets its elements and no others, whatever their size") {
  check_fill<std::uint8_t>(1, 2);
  check_fill(float4{1, 2, 3, 4}, float4{5, 6, 7, 8});
  check_fill(std::array<short, 3>{1, 2, 3}, std::array<short, 3>{4, 5, 6});
  check_fill(std::array<int, 64>{1}, std::array<int, 64>{2, 3});
  check_refusal([] { Queue(device()).fill(Buffer<int>(device(), 4), 1, 5); },
                {"cannot fill 0 elements from element 5", "holds 4"});
}

TEST_CASE("a copy goes between offsets, but not onto itself") {
  const Queue queue = Queue::default_for(device());
  const Buffer<int> from(device(), counting(6));
  const Buffer<int> to(device(), std::vector(5, 9));
  queue.copy(from, 3, to, 1, 3);
  CHECK(to.read() == std::vector{9, 3, 4, 5, 9});
  queue.copy(from, 4, from, 2, 2);
  CHECK(from.read() == std::vector{0, 1, 4, 5, 4, 5});
  check_refusal([&] { queue.copy(from, 0, from, 2, 3); }, {"onto some of themselves"});
  check_refusal([&] { queue.copy(from, 0, to, 3, 3); }, {"from element 3", "holds 5"});
}

TEST_CASE("transfers that do not wait are ordered by events") {
  if (runs_on("Oclgrind")) return skip("Oclgrind runs a queue when it is flushed");
  const Queue uploads(device());
  const Queue work(device());
  const Queue downloads(device());
  const Buffer<int> from(device(), std::vector(4, 0));
  const Buffer<int> to(device(), 4);
  const std::vector values{5, 6, 7};
  std::vector<int> result(3);
  cl::UserEvent gate(cl::Context(device().context(), true));
  uploads.barrier({Event(gate())});
  const Event written = uploads.enqueue_write(from, values, 1);
  downloads.barrier({negation().enqueue(work, {written}, Range{4}, from, to)});
  const Event read = downloads.enqueue_read(to, std::span(result), 1);
  CHECK(!read.is_done());
  gate.setStatus(CL_COMPLETE);
  read.wait();
  CHECK(result == std::vector{-5, -6, -7});
  check_refusal([&] { uploads.enqueue_write(from, values, 2).wait(); }, {"holds 4"});
}

TEST_CASE("a mapping shows the buffer, and gives back what the host wrote") {
  const Queue queue = Queue::default_for(device());
  const Buffer<int> from(device(), counting(5));
  const Buffer<int> to(device(), 5);
  for (int& value : queue.map(from, 1, 3)) value *= 10;
  negation()(Range{5}, from, to);
  const Mapping<int> result = queue.map(to);
  CHECK(std::ranges::equal(result, std::array{0, -10, -20, -30, -4}));
  CHECK(queue.map(Buffer<int>()).size() == 0);
}

TEST_CASE("commands keep out of what is mapped") {
  const Queue queue = Queue::default_for(device());
  const Buffer<int> from(device(), counting(5));
  const Buffer<int> to(device(), 5);
  {
    const Mapping<int> written = queue.map(from, 3);
    check_refusal([&] { negation()(Range{5}, from, to); }, {"(from)", "is mapped"});
    check_refusal([&] { from.read(); }, {"cannot read", "is mapped"});
    check_refusal([&] { return queue.map(from, 2, 2); }, {"is mapped"});
  }
  {
    const Mapping<const int> read = queue.map(Buffer<const int>(from));
    negation()(Range{5}, from, to);
    check_refusal([&] { queue.zero(from); }, {"cannot zero", "is mapped"});
    CHECK(read[4] == 4);
  }
  negation()(Range{5}, to, from);
  CHECK(from.read() == counting(5));
}

TEST_CASE("a sub-buffer shares its elements with the whole") {
  const std::size_t step = std::max<std::size_t>(device().info().sub_buffer_alignment / 4, 2);
  const Buffer<int> whole(device(), counting(4 * step));
  const Buffer<int> rest = whole.sub_buffer(step, 3 * step);
  const Buffer<int> third = rest.sub_buffer(step, 2);
  negation()(Range{2}, whole.sub_buffer(step, 2), third);
  std::vector<int> expected = counting(4 * step);
  for (const std::size_t i : {0U, 1U}) expected[2 * step + i] = -expected[step + i];
  CHECK(whole.read() == expected);
  CHECK(Buffer<int>::adopt(device(), rest.handle()).sub_buffer(step, 2).read() == third.read());

  check_refusal([&] { whole.sub_buffer(1, 2); }, {"element 1", "begin at a multiple of"});
  check_refusal([&] { rest.sub_buffer(3 * step, 1); }, {"sub-buffer", "holds"});
  check_refusal([&] { negation()(Range{2}, whole, third); }, {"(to)", "overlaps argument 1"});
  const Mapping<int> mapped = Queue(device()).map(third);
  check_refusal([&] { whole.read(); }, {"is mapped"});
}

TEST_CASE("a profiled queue times a launch, with all the pieces of a ragged range") {
  const Queue queue = Queue::profiled(device());
  const Buffer<int> from(device(), counting(1001));
  const Buffer<int> to(device(), 1001);
  const Event done = negation().enqueue(queue, {}, Range{1001}.in_groups_of(8), from, to);
  const Timing whole = done.timing();
  // An adopted event knows only of the last piece.
  const Timing last = Event(done.handle()).timing();
  CHECK(whole.ended == last.ended);
  CHECK(whole.started <= whole.ended);
  // rusticl has no clock, and numbers the stages instead.
  if (!runs_on("rusticl")) CHECK(whole.started < last.started);
  check_refusal([&] { Queue(device()).mark().timing(); }, {"Queue::profiled"});
}

TEST_CASE("programs and kernels hand out their handles") {
  const Program program(device(), "kernel void named(int n) {}");
  const Kernel<int> kernel(program, "named");
  const cl::Kernel raw(kernel.handle(), true);
  CHECK(raw.getInfo<CL_KERNEL_FUNCTION_NAME>() == "named");
  CHECK(raw.getInfo<CL_KERNEL_PROGRAM>()() == program.handle());
}
