#include "layout/differences.hpp"

#include <cstdint>
#include <utility>

#include "clabi/layout/reflect.hpp"
#include "support/testing.hpp"

using namespace clabi;
using detail::Difference;

namespace {

const Layout int_type = detail::scalar_layout(Scalar::i32, false);
const Layout uint_type = detail::scalar_layout(Scalar::u32, false);
const Layout char_type = detail::scalar_layout(Scalar::i8, false);
const Layout float_type = detail::scalar_layout(Scalar::f32, false);

/// Unlike struct_layout(), it lets members overlap.
Layout record(std::size_t size, std::vector<Member> members) {
  return {
      .kind = Layout::Kind::structure, .size = size, .name = "S", .members = std::move(members)};
}

std::vector<Difference> errors_between(const Layout& host, const Layout& device) {
  std::vector<Difference> errors = detail::find_differences(host, device);
  std::erase_if(errors, [](const Difference& each) { return !each.is_error; });
  for (const Difference& error : errors) CHECK(!error.fix.empty());
  return errors;
}

void check_only_notes(const Layout& host, const Layout& device) {
  CHECK(errors_between(host, device).empty());
  CHECK(!detail::find_differences(host, device).empty());
}

const Layout two_ints = record(8, {{"a", 0, int_type}, {"b", 4, int_type}});

}  // namespace

TEST_CASE("a struct does not differ from itself") {
  CHECK(detail::find_differences(two_ints, two_ints).empty());
}

TEST_CASE("another spelling of the same bytes is a note") {
  check_only_notes(two_ints, record(8, {{"a", 0, int_type}, {"renamed", 4, int_type}}));
  check_only_notes(two_ints, record(8, {{"ab", 0, layout_of<int2>()}}));
  check_only_notes(two_ints, record(8, {{"ab", 0, detail::array_layout(int_type, 2)}}));
  check_only_notes(two_ints, record(8, {{"inner", 0, two_ints}}));
  const Layout unsigned_enum = detail::scalar_layout(Scalar::u32, true);
  check_only_notes(record(8, {{"a", 0, unsigned_enum}, {"b", 4, int_type}}), two_ints);
  check_only_notes(record(2, {{"h", 0, layout_of<std::uint16_t>()}}),
                   record(2, {{"h", 0, layout_of<half>()}}));
}

TEST_CASE("padding is a note, on either side and of any type") {
  const Layout implicit = record(8, {{"c", 0, char_type}, {"i", 4, int_type}});
  const Layout spelled = record(
      8,
      {{"c", 0, char_type}, {"_pad0", 1, detail::array_layout(char_type, 3)}, {"i", 4, int_type}});
  check_only_notes(implicit, spelled);
  check_only_notes(spelled, implicit);
  check_only_notes(record(8, {{"a", 0, int_type}, {"pad", 4, float_type}}),
                   record(8, {{"a", 0, int_type}, {"pad", 4, int_type}}));
  check_only_notes(record(16, {{"v", 0, layout_of<float3>()}}),
                   record(16, {{"v", 0, layout_of<float4>()}}));
}

TEST_CASE("a name at another offset is an error, though the types line up") {
  CHECK(errors_between(two_ints, record(8, {{"b", 0, int_type}, {"a", 4, int_type}})).size() == 2);
  const auto errors = errors_between(record(8, {{"padW", 0, int_type}, {"padH", 4, int_type}}),
                                     record(8, {{"pad_h", 0, int_type}, {"pad_w", 4, int_type}}));
  REQUIRE(errors.size() == 2);
  CHECK(errors[0].message == "padW is at offset 0 on the host and 4 on the device");
  CHECK(errors[0].fix.find("same order") != std::string::npos);
}

TEST_CASE("another type of the same size is an error, under any name") {
  for (const char* name : {"b", "renamed"}) {
    for (const Layout& type : {float_type, uint_type}) {
      const auto errors =
          errors_between(two_ints, record(8, {{"a", 0, int_type}, {name, 4, type}}));
      REQUIRE(errors.size() == 1);
      CHECK(errors[0].members.front() == "b");
    }
  }
}

TEST_CASE("members that move together are one error, whose fix names the cause") {
  const Layout floats = detail::array_layout(float_type, 3);
  const auto errors = errors_between(
      record(20, {{"v", 0, floats}, {"a", 12, int_type}, {"b", 16, int_type}}),
      record(32, {{"v", 0, layout_of<float3>()}, {"a", 16, int_type}, {"b", 20, int_type}}));
  REQUIRE(errors.size() == 2);
  CHECK(errors[0].members == std::vector<std::string>{"a", "b"});
  CHECK(errors[0].fix.find("cl_float3 v;") != std::string::npos);
  CHECK(errors[1].members.empty());
}

TEST_CASE("a kernel may not read the host's padding, but may skip a host's member") {
  const Layout one = record(8, {{"i", 0, int_type}, {"c", 4, char_type}});
  const Layout two = record(8, {{"i", 0, int_type}, {"c", 4, char_type}, {"d", 5, char_type}});
  CHECK(errors_between(one, two).size() == 1);
  check_only_notes(two, one);
}

TEST_CASE("a union agrees with any one of its views") {
  const Layout both = record(4, {{"i", 0, int_type}, {"f", 0, float_type}});
  check_only_notes(both, record(4, {{"f", 0, float_type}}));
  CHECK(errors_between(both, record(4, {{"u", 0, uint_type}})).size() == 1);
  CHECK(errors_between(both, record(4, {{"f", 0, int_type}, {"i", 0, float_type}})).size() == 2);
}

TEST_CASE("sizes and strides count") {
  const Layout tight = record(5, {{"i", 0, int_type}, {"c", 4, char_type}});
  const Layout padded = record(8, {{"i", 0, int_type}, {"c", 4, char_type}});
  const auto errors = errors_between(tight, padded);
  REQUIRE(errors.size() == 1);
  CHECK(errors[0].fix.find("padding[3]") != std::string::npos);
  CHECK(errors_between(record(16, {{"items", 0, detail::array_layout(tight, 2)}}),
                       record(16, {{"items", 0, detail::array_layout(padded, 2)}}))
            .size() == 1);
}

TEST_CASE("a very long array is compared by its element") {
  constexpr std::size_t length = std::size_t{1} << 28U;
  const Layout ints = record(4 * length, {{"v", 0, detail::array_layout(int_type, length)}});
  const Layout floats = record(4 * length, {{"v", 0, detail::array_layout(float_type, length)}});
  CHECK(detail::find_differences(ints, ints).empty());
  CHECK(errors_between(ints, floats).size() == 1);
}

TEST_CASE("advice on a long array gives its true lengths") {
  constexpr std::size_t length = 131072;
  const auto table_of = [](const Layout& type) {
    return record(8 * length,
                  {{"v", 0, detail::array_layout(detail::array_layout(type, length), 2)}});
  };
  const auto errors = errors_between(table_of(int_type), table_of(uint_type));
  REQUIRE(errors.size() == 1);
  CHECK(errors[0].message == "v is int[2][131072] on the host and uint[2][131072] on the device");
  CHECK(errors[0].fix ==
        "declare `cl_uint v[2][131072];` on the host, or `int v[2][131072];` on the device");
}

TEST_CASE("a view that only one side has of a long array is a note") {
  const Member ints{"v", 0, detail::array_layout(int_type, 5000)};
  const Member floats{"f", 0, detail::array_layout(float_type, 100)};
  check_only_notes(record(20000, {ints}), record(20000, {ints, floats}));
}

TEST_CASE("advice on members of different names keeps the size of each") {
  const auto errors =
      errors_between(two_ints, record(8, {{"ab", 0, detail::array_layout(float_type, 2)}}));
  REQUIRE(!errors.empty());
  CHECK(errors[0].fix == "declare `cl_float a;` on the host, or `int ab[2];` on the device");
}

TEST_CASE("one side may give a part of its padding to a member") {
  const auto pair_named = [](const char* name, const Layout& taker) {
    return std::pair{record(12, {{name, 0, detail::array_layout(int_type, 3)}}),
                     record(12, {{"uid", 0, taker}, {name, 4, detail::array_layout(int_type, 2)}})};
  };
  for (const char* name : {"m_padding", "mPad0", "m_unused", "tail_padding", "reservedForGpu"}) {
    for (const Layout& taker : {int_type, float_type}) {
      const auto [whole, shortened] = pair_named(name, taker);
      check_only_notes(whole, shortened);
      check_only_notes(shortened, whole);
    }
  }
  const auto [whole, shortened] = pair_named("m_counts", int_type);
  CHECK(errors_between(whole, shortened).size() == 1);
}

TEST_CASE("where signs may differ, widths and floats still may not") {
  const auto has_error = [](const Layout& type) {
    const Layout device = record(8, {{"a", 0, int_type}, {"b", 4, type}});
    return detail::find_differences(two_ints, device, detail::Signs::may_differ).at(0).is_error;
  };
  CHECK(!has_error(uint_type));
  CHECK(has_error(float_type));
  CHECK(has_error(layout_of<std::uint16_t>()));
}
