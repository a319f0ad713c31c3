// A kernel initialises a generated struct by position, as C programmers do.

#include "clabi/compute.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

struct Hit {
  std::int32_t id;
  std::int64_t count;
};
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding is what is tested.
struct Hits {
  std::int8_t tag;
  std::array<Hit, 2> hits;
  alignas(32) std::int16_t last;
};
#pragma pack(push, 2)
struct EvenPacked {
  std::int8_t tag;
  std::int64_t count;
};
#pragma pack(pop)
struct Partial {
  std::int32_t first;
  std::array<std::int32_t, 3> hidden;
  std::int32_t second;
};

/// What a kernel stores with `statements`, in which `out` points to a T.
template <class T>
T stored_by(const std::string& statements) {
  const Kernel<Buffer<T>> kernel(
      device(), "kernel void k(global " + layout_of<T>().name + "* out) {" + statements + "}", "k");
  const Buffer<T> out(device(), std::vector<T>(1));
  kernel(Range{1}, out);
  return out.read()[0];
}

}  // namespace

template <>
struct clabi::Members<Partial> : PartialMemberList<&Partial::first, &Partial::second> {};

TEST_CASE("each value of an initialiser reaches its member") {
  const Hit hit = stored_by<Hit>("*out = (Hit){7, 100};");
  CHECK(hit.id == 7);
  CHECK(hit.count == 100);
  if (runs_on("rusticl")) return skip("rusticl fails on initialisers with packing");
  CHECK(std::int64_t{stored_by<EvenPacked>("*out = (EvenPacked){1, 200};").count} == 200);
}

TEST_CASE("nested structs and arrays are initialised with or without inner braces") {
  for (const std::string values : {"1, {{2, 3}, {4, 5}}, 6", "1, 2, 3, 4, 5, 6"}) {
    const Hits all = stored_by<Hits>("const Hits made = {" + values + "}; *out = made;");
    CHECK(std::vector<std::int64_t>{all.tag, all.hits[0].id, all.hits[0].count, all.hits[1].id,
                                    all.hits[1].count,
                                    all.last} == std::vector<std::int64_t>{1, 2, 3, 4, 5, 6});
  }
}

TEST_CASE("a value that would land in a padding member is a build error") {
  for (const std::string values : {"1, 2", ".first = 1, 2", "1, {2}"}) {
    check_refusal<BuildError>([&] { stored_by<Partial>("*out = (Partial){" + values + "};"); },
                              {"it is padding", "by member name"});
  }
  const Partial named =
      stored_by<Partial>("Partial p = {0}; p = (Partial){.first = 1, .second = 2}; *out = p;");
  CHECK(named.first == 1);
  CHECK(named.second == 2);
}
