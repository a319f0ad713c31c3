#include "clabi/compute.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

struct Left {
  int value;
};
struct Right {
  int value;
};
enum class Mode : std::int32_t { on };

template <class... Args>
void build(const std::string& parameters) {
  Kernel<Args...>(
      device(),
      "typedef float real; typedef enum { ON } Mode;\nkernel void k(" + parameters + ") {}", "k");
}

template <class... Args>
void refuses(const std::string& parameters, std::initializer_list<std::string_view> parts) {
  check_refusal<LayoutError>([&] { build<Args...>(parameters); }, parts);
}

}  // namespace

TEST_CASE("other spellings of the same types are accepted") {
  CHECK_NOTHROW(
      build<float, Buffer<float>, unsigned, Mode, Left, Buffer<int>, Buffer<std::array<float, 3>>>(
          "const real a, global const real* restrict b, unsigned int c, Mode d, struct Left e, "
          "global void* f, "
          "global float (*g)[3]"));
}

TEST_CASE("order and types are checked") {
  refuses<Left, Right>("Right r, Left l",
                       {"argument 1 (r) of kernel k is `Right`", "stands for `Left`"});
  refuses<int, double2>("int a, float4 b", {device().info().has_double ? "`float4`" : "double"});
  refuses<int>("uint n", {"(n)", "`uint`", "`int`"});
  refuses<Buffer<int>>("global float* x", {"`global float*`", "`global int*`"});
  refuses<int>("real x", {"`real`", "`int`"});
}

TEST_CASE("address spaces are checked") {
  refuses<Buffer<int>>("constant int* x", {"clabi::Constant<T>"});
  refuses<Buffer<int>>("local int* x", {"clabi::Local<T>"});
  refuses<Left>("global Left* x", {"clabi::Buffer<T>"});
  refuses<Buffer<Left>>("Left x", {"by value"});
  refuses<Buffer<const int>>("global int* x", {"`global const int*`"});
  refuses<Image2D<float>>("read_only image2d_t x", {"`write_only image2d_t`"});
}
