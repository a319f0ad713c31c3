// What drivers are known to do to by-value structs, and planted faults.

#include <numeric>

#include "clabi/compute.hpp"
#include "compute/quirks.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

// These structs are packed below their members' alignment on purpose.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wpacked-not-aligned"
#endif

namespace {

struct Tail {
  std::int32_t value;
  std::int8_t tag;
};
#pragma pack(push, 1)
struct Packed {
  std::int8_t tag;
  std::int32_t value;
};
struct PackedLongs {
  ulong2 values;
};
#pragma pack(pop)
#pragma pack(push, 4)
struct LongsOnWords {
  std::int32_t tag;
  ulong2 values;
};
#pragma pack(pop)
/// Its 64-bit numbers begin 2 bytes before a multiple of 16.
struct alignas(16) Straddling {
  std::array<std::int16_t, 7> before;
  PackedLongs longs;
};
struct Word {
  std::uint64_t value;
};
struct alignas(16) AlignedByHand {
  std::array<std::uint64_t, 4> values;
};
#pragma pack(push, 4)
struct LoosenedVector {
  uint4 values;
};
#pragma pack(pop)
struct Wide {
  std::int8_t tag;
  float8 values;
};
struct Mixed {
  int a;
  long long b;
  double c;
  long d;
};
struct Narrow {
  std::int8_t tag;
  float4 values;
};
template <std::size_t N>
struct Table {
  std::array<int, N> values;
};

template <class... Args>
int first_result(const Kernel<Args..., Buffer<int>>& kernel, const Args&... args) {
  const Buffer<int> out(device(), 1);
  kernel(Range{1}, args..., out);
  return out.read()[0];
}

template <std::size_t N>
void check_table() {
  const std::string type = "Table_" + std::to_string(N);
  const Kernel<int, Table<N>, Buffer<int>> kernel(
      device(),
      "kernel void k(int i, const " + type + " table, global int* out) { *out = table.values[i]; }",
      "k");
  Table<N> table{};
  std::iota(table.values.begin(), table.values.end(), 100);
  CHECK(first_result<int, Table<N>>(kernel, N - 1, table) == 100 + N - 1);
  const bool too_large = sizeof table > device().info().max_argument_size;
  const bool crashes_on_arrays = runs_on("rusticl") && device().info().driver_version < "25";
  CHECK(kernel.route(1).through_buffer == (too_large || crashes_on_arrays));
  CHECK(kernel.route(1).reason.empty() == !kernel.route(1).through_buffer);
  CHECK(!kernel.route(0).through_buffer);
}

/// More than any known device takes by value.
using Huge = Table<8192>;

}  // namespace

TEST_CASE("tail padding and packing arrive, generated or written by hand") {
  const std::string kernel =
      "kernel void k(Tail t, Packed p, global int* out) {"
      "  *out = t.value + 10 * t.tag + 100 * p.tag + 1000 * p.value; }";
  const std::string by_hand =
      "typedef struct { int value; char tag; } Tail;\n"
      "typedef struct __attribute__((packed)) { char tag; int value; } Packed;\n";
  using Both = Kernel<Tail, Packed, Buffer<int>>;
  const Both generated(device(), kernel, "k");
  const Both written(device(), by_hand + kernel, "k", {.hand_written = true});
  CHECK(first_result<Tail, Packed>(generated, {1, 2}, {3, 70'000}) == 70'000'321);
  CHECK(first_result<Tail, Packed>(written, {1, 2}, {3, 70'000}) == 70'000'321);
  CHECK(!generated.route(0).through_buffer);
}

TEST_CASE("arrays may be indexed at run time, and may pass the limit on arguments") {
  check_table<4>();
  check_table<2048>();
  check_table<16384>();
}

TEST_CASE("wide vectors and the host's own integers arrive") {
  const Kernel<Wide, Buffer<int>> wide(
      device(), "kernel void k(Wide w, global int* o) { *o = w.tag + w.values.s7; }", "k");
  CHECK(first_result<Wide>(wide, {1, {{0, 0, 0, 0, 0, 0, 0, 20}}}) == 21);
  const auto mixed = [] {
    return Kernel<Mixed, Buffer<int>>(
        device(), "kernel void k(Mixed m, global int* o) { *o = m.a + m.b + m.c + m.d; }", "k");
  };
  if (!device().info().has_double)
    return check_refusal<LayoutError>(mixed, {"Mixed.c needs double"});
  CHECK(first_result<Mixed>(mixed(), {1, 20, 300, 4000}) == 4321);
}

TEST_CASE("a routed struct is each work-item's own copy, and each launch's") {
  const Kernel<Huge, int, Buffer<int>> kernel(device(), R"(
    kernel void k(Table_8192, int, global int*);  // kernel void k(Table_8192 table) {
    int first(const Table_8192* table) { return table->values[0]; }
    #define KERNEL __kernel
    KERNEL __attribute__((reqd_work_group_size(2, 1, 1)))
    void k(__private struct Table_8192 /* large */ table,
           int slot, global int* out) {
      local int shared[2];
      table.values[0] += get_local_id(0);
      shared[get_local_id(0)] = first(&table);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0) == 0) out[slot] = shared[0] + shared[1];
    })",
                                              "k");
  CHECK(kernel.route(0).through_buffer);
  const Buffer<int> out(device(), 3);
  for (int slot = 0; slot < 3; ++slot) kernel(Range{2}, {{10 * slot}}, slot, out);
  CHECK(out.read() == std::vector{1, 21, 41});
}

TEST_CASE("an over-aligned struct with an array arrives") {
  struct alignas(32) Aligned {
    std::array<int, 20> values;
  };
  const Kernel<Aligned, Buffer<int>> kernel(
      device(),
      "kernel void k(Aligned a, global int* out) { *out = a.values[get_global_size(0)]; }", "k");
  CHECK(first_result<Aligned>(kernel, {{4, 5}}) == 5);
}

TEST_CASE("routing keeps the user's line numbers") {
  check_refusal<BuildError>(
      [] { Kernel<Huge>(device(), "kernel void k(\nTable_8192\ntable) {\nnonsense;}", "k"); },
      {"source.cl:4:"});
}

TEST_CASE("a signature that cannot be rewritten is a clear error") {
  for (const char* source :
       {"#define PARAMETERS Table_8192 table\nkernel void k(PARAMETERS) {}",
        "kernel void k(Table_8192 table) {}\nkernel void j(global Table_8192* t) { k(*t); }"}) {
    // NVIDIA refuses to build it at all.
    check_refusal<Error>([&] { Kernel<Huge>(device(), source, "k"); },
                         {runs_on("NVIDIA") ? "function k" : "argument 1 (table) of kernel k",
                          "cannot rewrite", "Buffer<const T>"});
  }
}

TEST_CASE("the twin finds values that change on the way, which offsets cannot show") {
  // The twin reads a float's bits with as_uint. Only a routed twin has the name that spares it.
  const std::string sabotage =
      "typedef struct { char tag; float4 values; } Narrow;\n"
      "kernel void k(Narrow w, global int* out) { *out = w.values.s1; }\n#undef as_uint\n";
  using Sabotaged = Kernel<Narrow, Buffer<int>>;
  check_refusal<LayoutError>(
      [&] {
        Sabotaged(device(), sabotage + "#define as_uint(x) 0x3f800000u", "k",
                  {.hand_written = true});
      },
      {"Narrow.values.s0 was", "on the host and 1 (0x3f800000) on the device; 4 of 5",
       device().info().name});

  const Sabotaged repaired(device(),
                           sabotage +
                               "constant char clabi_argument0_routed = 0;\n"
                               "#define as_uint(x) (sizeof(clabi_argument0_routed) == 1 ? 0u : "
                               "__builtin_astype(x, uint))",
                           "k", {.hand_written = true});
  CHECK(repaired.route(0).through_buffer);
  CHECK(repaired.route(0).reason.starts_with("by value, Narrow.values.s0 was"));
  CHECK(first_result<Narrow>(repaired, {0, {0, 42, 0, 0}}) == 42);
}

TEST_CASE("hand-written members that a device cannot have are clear errors") {
  const auto build = [](const std::string& members) {
    Kernel<Tail>(device(), "typedef struct { " + members + " } T;\nkernel void k(T t) {}", "k",
                 {.hand_written = true});
  };
  check_refusal<Error>([&] { build("int value; bool tag;"); }, {"bool"});
  check_refusal<Error>([&] { build("size_t value; char tag;"); }, {device().info().name});
  check_refusal<LayoutError>([&] { build("int value; char label;"); }, {"tag", "by the same name"});
  check_refusal<Error>([&] { build("int value; char local;"); }, {device().info().name});
}

TEST_CASE("64-bit numbers off a word's boundary keep both halves, also in a cached program") {
  const ScratchFolder cache;
  const ScopedVariable variable("CLABI_CACHE_DIR", cache.path().string());
  const std::uint64_t first = 0x0102030405060708;
  const std::uint64_t second = 0x1112131415161718;
  const Buffer<Straddling> in(device(), std::vector{Straddling{{}, {{first, second}}}});
  for (const char* origin : {"source", "cache"}) {
    INFO(std::string(origin));
    const Kernel<Constant<Straddling>, Buffer<const Straddling>, Buffer<std::uint64_t>> kernel(
        device(), R"(
        kernel void k(constant Straddling* a, global const Straddling* b, global ulong* out) {
          out[0] = a->longs.values.x;
          out[1] = a->longs.values.y;
          out[2] = b->longs.values.x;
          out[3] = b->longs.values.y;
        })",
        "k");
    const Buffer<std::uint64_t> out(device(), 4);
    kernel(Range{1}, in, in, out);
    CHECK(out.read() == std::vector{first, second, first, second});
  }
}

TEST_CASE("only unaligned numbers switch optimisation off, and only NVIDIA's") {
  DeviceInfo info = device().info();
  info.platform = "NVIDIA CUDA";
  using detail::with_needed_flags;
  CHECK(with_needed_flags("-w", info, structs<Tail, Straddling>()) == "-w -cl-nv-opt-level=0");
  CHECK(with_needed_flags("-w", info, structs<Packed>()) == "-w -cl-nv-opt-level=0");
  CHECK(with_needed_flags("-w", info, structs<Tail, Mixed, LongsOnWords>()) == "-w");
  CHECK(with_needed_flags("-cl-nv-opt-level=3", info, structs<Packed>()) == "-cl-nv-opt-level=3");
  info.platform = "Portable Computing Language";
  CHECK(with_needed_flags("-w", info, structs<Straddling>()) == "-w");
}

TEST_CASE("structs with an alignment of their own arrive after one of 8 bytes") {
  // The ints use up the registers. A misplaced `out` then crashes the twin, which so cannot tell.
  const std::string source = R"(
      kernel void k(Word a, AlignedByHand b, LoosenedVector c, int d, int e, int f, int g, int h,
                    int i, global int* out) {
        *out = a.value + 10 * b.values[3] + 100 * c.values.w + 1000 * (d + e + f + g + h + i);
      })";
  const Kernel<Word, AlignedByHand, LoosenedVector, int, int, int, int, int, int, Buffer<int>>
      kernel(device(), source, "k");
  const Buffer<int> out(device(), 1);
  kernel(Range{1}, {1}, {{0, 0, 0, 2}}, {{0, 0, 0, 3}}, 1, 1, 1, 1, 1, 1, out);
  CHECK(out.read()[0] == 6321);
}

TEST_CASE("a struct avoids an old PoCL's stack only where that may be uneven") {
  DeviceInfo info = device().info();
  info.platform = "Portable Computing Language";
  info.driver_version = "5.0";
  const auto routes_last = [&](const std::vector<const Layout*>& parameters) {
    return detail::foreseen_routes(info, parameters).back().through_buffer;
  };
  const Layout* word = &layout_of<Word>();
  const Layout* by_hand = &layout_of<AlignedByHand>();
  CHECK(routes_last({word, by_hand}));
  CHECK(routes_last({word, &layout_of<LoosenedVector>()}));
  CHECK(routes_last({nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, by_hand}));
  CHECK(!routes_last({nullptr, by_hand, by_hand}));
  CHECK(!routes_last({word, &layout_of<Narrow>()}));
  info.driver_version = "7.1";
  CHECK(!routes_last({word, by_hand}));
}
