#include <cfloat>
#include <cmath>

#include "clabi/compute.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

enum class Finish : std::int8_t { unset = -1, matte, gloss = 7 };
enum class WideFlag : std::uint64_t { low = 1, high = 1ULL << 63U };

struct Lamp {
  Finish finish;
  float3 colour;
  short cone[2][2];
};

/// The values of the expressions, which a kernel works out as `type`.
template <class T>
std::vector<T> evaluated(const std::string& type, const std::vector<std::string>& expressions,
                         const ProgramOptions& options, const std::string& before = "") {
  std::string source = before + "\nkernel void k(global " + type + "* out) {";
  for (const std::string& expression : expressions) source += "*out++ = " + expression + ";";
  const Buffer<T> out(device(), expressions.size());
  Kernel<Buffer<T>>(device(), source + "}", "k", options)(Range{1}, out);
  return out.read();
}

}  // namespace

TEST_CASE("enumerators have the host's values, in #if too") {
  const auto values = evaluated<std::int64_t>(
      "long", {"Finish_unset", "1-Finish_unset", "WideFlag_high >> 60", "sizeof(Finish)", "CHOSEN"},
      {.enums = enums<Finish, WideFlag, Finish>(), .constants = {{"FINISH", Finish::gloss}}},
      "#if FINISH == Finish_gloss && FINISH == 7\n#define CHOSEN 1\n#endif");
  CHECK(values == std::vector<std::int64_t>{-1, 2, 8, 1, 1});
}

TEST_CASE("a kernel may take an enum under its own name") {
  const Buffer<int> out(device(), 1);
  const Kernel<Finish, Buffer<int>> kernel(
      device(), "kernel void k(Finish f, global int* out) { *out = f == Finish_unset ? 5 : 6; }",
      "k", {.enums = enums<Finish>()});
  kernel(Range{1}, Finish::unset, out);
  CHECK(out.read()[0] == 5);
}

TEST_CASE("integers keep their value, width and sign") {
  const auto values = evaluated<std::int64_t>(
      "long", {"LEAST", "sizeof(LEAST)", "LONGEST", "MOST + 1", "sizeof(SIZE)", "YES", "BYTE"},
      {.constants = {{"LEAST", INT32_MIN},
                     {"LONGEST", INT64_MIN},
                     {"MOST", UINT32_MAX},
                     {"SIZE", std::uint64_t{3}},
                     {"YES", true},
                     {"BYTE", std::uint8_t{200}}}});
  CHECK(values == std::vector<std::int64_t>{INT32_MIN, 4, INT64_MIN, 0, 8, 1, 200});
}

TEST_CASE("floats keep every bit") {
  const std::array floats{0.1f, -FLT_MAX, FLT_MIN, -0.0f, -INFINITY, 1 + FLT_EPSILON};
  ProgramOptions options;
  std::vector<std::string> expressions;
  for (const float value : floats) {
    const std::string name = "F" + std::to_string(expressions.size());
    options.constants.emplace_back(name, value);
    expressions.push_back("as_uint(" + name + ")");
  }
  CHECK(std::ranges::equal(evaluated<std::uint32_t>("uint", expressions, options),
                           std::bit_cast<std::array<std::uint32_t, floats.size()>>(floats)));
  CHECK(std::isnan(evaluated<float>("float", {"N"}, {.constants = {{"N", NAN}}})[0]));
  const ProgramOptions wide{.constants = {{"D", 0.1}}};
  if (device().info().has_double) {
    CHECK(evaluated<double>("double", {"D"}, wide)[0] == 0.1);
  } else {
    check_refusal<LayoutError>([&] { Program(device(), "", wide); }, {"double"});
  }
}

TEST_CASE("vectors, arrays and structs are constants too") {
  const std::array lamps{Lamp{}, Lamp{Finish::gloss, {1, 2, 3}, {{4, 5}, {6, 7}}}};
  const auto values =
      evaluated<float>("float",
                       {"SKY.z", "LAMPS[get_global_size(0)].colour.y", "LAMPS[1].cone[1][0]",
                        "LAMPS[1].finish", "WORD[1]"},
                       {.constants = {{"SKY", float3{7, 8, 9}}, {"LAMPS", lamps}, {"WORD", "hi"}}});
  CHECK(values == std::vector<float>{9, 2, 6, 7, 'i'});
}

TEST_CASE("the checks of a source see the branch that a constant picks") {
  const auto build = [](bool is_whole) {
    Kernel<Image2D<const int4>, Buffer<float>>(device(), R"(
      kernel void k(read_only image2d_t in, global float* out) {
      #if WHOLE
        *out = read_imagei(in, (int2)0).x;
      #else
        *out = read_imagef(in, (int2)0).x;
      #endif
      })",
                                               "k", {.constants = {{"WHOLE", is_whole}}});
  };
  CHECK_NOTHROW(build(true));
  check_refusal<LayoutError>([&] { build(false); }, {"use read_imagei"});
}

TEST_CASE("a name that is unfit or taken is refused") {
  const auto refuses = [](const ProgramOptions& options, std::string_view words) {
    check_refusal([&] { Program(device(), "", options); }, {words});
  };
  refuses({.constants = {{"A 1\n#define B", 1}}}, "cannot name a constant");
  refuses({.constants = {{"", 1}}}, "cannot name a constant");
  refuses({.constants = {{"A", 1}, {"A", 2}}}, "called A");
  refuses({.enums = enums<Finish>(), .constants = {{"Finish_matte", 3}}}, "called Finish_matte");
  refuses({.constants = {{"H", half{}}}}, "use a float");
  refuses({.hand_written = true, .constants = {{"L", Lamp{}}}}, "pass it as an argument");
}

TEST_CASE("what follows a 3-vector in a constant is found by an index at run time") {
  const std::array<float3, 3> corners{{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}};
  const std::array<Lamp, 2> lamps{{{Finish::matte, {1, 2, 3}, {{4, 5}, {6, 7}}},
                                   {Finish::gloss, {8, 9, 10}, {{11, 12}, {13, 14}}}}};
  const auto values =
      evaluated<float>("float",
                       {"CORNERS[ONE].x", "CORNERS[ONE + 1].z", "LAMPS[ONE].colour.y",
                        "LAMPS[ONE].cone[ONE][0]", "sizeof(CORNERS)"},
                       {.constants = {{"CORNERS", corners}, {"LAMPS", lamps}}},
                       "#define ONE (get_global_id(0) + 1)");
  CHECK(values == std::vector<float>{4, 9, 9, 13, sizeof corners});
}
