// The shapes that the random structs leave out.

#include "clabi/compute.hpp"
#include "clabi/trace/parameters.hpp"
#include "compute/opencl.hpp"
#include "compute/verify/verify.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

namespace sea {
struct Params {
  float depth;
};
}  // namespace sea
namespace air {
struct Params {
  std::int16_t height;
  sea::Params below;
};
}  // namespace air

template <class T>
struct Pair {
  T first, second;
};

struct Khronos {
  cl_char tag;
  cl_float4 colour;
  cl_float3 normal;
  cl_int2 corner;
};

/// As in GLM: constructors, a float's alignment, and no fourth element in a 3-vector.
template <int N>
struct Glm {
  Glm() = default;
  explicit Glm(float first) {
    for (int i = 0; i < N; ++i) data[i] = first + static_cast<float>(i);
  }
  float data[static_cast<std::size_t>(N)];
};
struct Vertex {
  float weight;
  Glm<4> colour;
  Glm<3> normal;
};

struct Base {
  int id;
};
struct Legacy : Base {
  explicit Legacy(float last) : Base{7}, matrix{{1, 2, 3}, {4, 5, last}} {}
  char unused = 0;
  float matrix[2][3];
};

struct Halves {
  half one;
  half4 four;
};
struct Precise {
  int count;
  std::array<double, 2> range;
};

}  // namespace

template <int N>
struct clabi::AsVector<Glm<N>> : VectorOf<float, static_cast<std::size_t>(N)> {};
template <>
struct clabi::Members<Legacy> : PartialMemberList<&Legacy::matrix, &Legacy::id> {};
template <>
inline constexpr std::string_view clabi::opencl_name<Pair<float>> = "Interval";

namespace {

/// What a kernel with these parameters finds for a list of expressions.
template <class... Args>
std::vector<float> evaluate(const std::string& parameters, const std::string& values,
                            std::size_t count, const Args&... args) {
  const Kernel<Args..., Buffer<float>> kernel(
      device(),
      "kernel void k(" + parameters + ", global float* out) {\n  const float found[] = {" + values +
          "};\n  out[get_global_id(0)] = found[get_global_id(0)];\n}",
      "k");
  const Buffer<float> out(device(), count);
  kernel(Range{count}, args..., out);
  return out.read();
}

using Floats = std::vector<float>;

}  // namespace

TEST_CASE("structs with one short name go by their qualified names") {
  CHECK(evaluate("sea_Params s, air_Params a", "s.depth, a.height, a.below.depth", 3,
                 sea::Params{1}, air::Params{2, {3}}) == Floats{1, 2, 3});
}

TEST_CASE("a template is named after its arguments, unless it is renamed") {
  CHECK(evaluate("Pair_int p, Interval i", "p.second, i.first", 2, Pair<int>{1, 2},
                 Pair<float>{3, 4}) == Floats{2, 3});
}

TEST_CASE("cl_float4 and its kin are vectors") {
  const Khronos value{1, {{2, 3, 4, 5}}, {{6, 7, 8}}, {{9, 10}}};
  CHECK(evaluate("Khronos k, float3 n", "k.tag, k.colour.w, k.normal.z, k.corner.y, n.y", 5, value,
                 value.normal) == Floats{1, 5, 8, 10, 7});
}

TEST_CASE("a user's vector types can be adapted") {
  const Vertex vertex{1, Glm<4>(2), Glm<3>(6)};
  CHECK(evaluate("Vertex v, float4 c", "v.weight, v.colour.w, v.normal.z, c.y", 4, vertex,
                 Glm<4>(20)) == Floats{1, 5, 8, 21});
}

TEST_CASE("a list of members admits C arrays, constructors and bases") {
  CHECK(evaluate("Legacy l", "l.id, l.matrix[1][get_global_size(0)]", 2, Legacy(9)) ==
        Floats{7, 9});
}

TEST_CASE("halves arrive on devices that cannot compute with them") {
  const Halves halves{half::from_float(1.5F), {{}, {}, {}, half::from_float(-3)}};
  const Buffer<const half> buffer(device(), std::vector{half::from_float(8)});
  CHECK(evaluate("Halves h, global const half* b",
                 "vload_half(0, (const half*)&h.one), vload_half(3, (const half*)&h.four), "
                 "vload_half(0, b)",
                 3, halves, buffer) == Floats{1.5, -3, 8});
}

TEST_CASE("a device without double, or with another byte order, is refused") {
  DeviceInfo lesser = device().info();
  lesser.has_double = false;
  check_refusal<LayoutError>([&] { detail::require_support(lesser, layout_of<Precise>()); },
                             {"Precise.range[0] needs double", lesser.name});
  lesser.little_endian = !lesser.little_endian;
  check_refusal<LayoutError>([&] { detail::require_support(lesser, layout_of<Base>()); },
                             {"byte order"});
}

TEST_CASE("hand-written twins of the two streamline structs are verified") {
  const std::string source = R"(
    typedef struct {
      float minX, maxX, minY, maxY, minZ, maxZ, initStepSize, maxStepSize, minStepSize, maxLength;
      float terminationSpeed, adaptiveUpBound, adaptiveLowBound;
      STEPS maxStepNum;
      float fixedTimeStep;
    } GenerationParameters;
    typedef struct {
      float originX, originY, originZ;
      unsigned int extentMinX, extentMinY, extentMinZ, extentMaxX, extentMaxY, extentMaxZ;
      float spacingX, spacingY, spacingZ, reciprocalSpacingX, reciprocalSpacingY, reciprocalSpacingZ;
      float reciprocalSpacingXY, reciprocalSpacingYZ, reciprocalSpacingZX, reciprocalSpacingXYZ;
    } UniformGridInfo;
    __kernel void generateStreamlines(GenerationParameters parameters, UniformGridInfo grid) {})";
  const auto build = [&](const std::string& steps) {
    return Kernel<GenerationParameters, UniformGridInfo>(
        device(), source, "generateStreamlines",
        {.hand_written = true, .flags = "-D STEPS=" + steps});
  };
  const auto kernel = build("uint");
  kernel(Range{1}, {}, {});
  Queue::default_for(device()).finish();
  CHECK(!kernel.route(0).through_buffer);
  check_refusal<LayoutError>(
      [&] { build("ulong"); },
      {"GenerationParameters.maxStepNum has offset 52 on the host and 56 on the device"});
}
