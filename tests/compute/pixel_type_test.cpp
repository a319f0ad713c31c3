#include "clabi/compute.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

/// The kernel has integer pixels in `counts` and `marks`, and floats in `shades`.
void build_on_images(const std::string& helpers, const std::string& body,
                     const std::string& flags = "") {
  Kernel<Image2D<const int4>, Image2D<const float4>, Image2D<uint4>, Buffer<float>>(
      device(),
      "constant sampler_t near = CLK_FILTER_NEAREST;\n" + helpers +
          "\nkernel void k(read_only image2d_t counts, read_only image2d_t shades,"
          " write_only image2d_t marks, global float* out) {" +
          body + "}",
      "k", {.flags = flags});
}

void refuses_on_images(const std::string& helpers, const std::string& body,
                       const std::string& flags = "") {
  CAPTURE(helpers);
  check_refusal<LayoutError>([&] { build_on_images(helpers, body, flags); },
                             {"(counts)", "read_imagef gives garbage", "use read_imagei"});
}

const std::string shade_helpers = R"(
  float shade(int2 at, read_only image2d_t from) { return read_imagef(from, near, at).x; }
  float corner(read_only image2d_t image) { return shade((int2)(0, 0), image); })";

}  // namespace

TEST_CASE("an image is followed through helpers") {
  CHECK_NOTHROW(build_on_images(shade_helpers,
                                "*out = corner(shades) + shade(get_image_dim(counts), shades);"));
  refuses_on_images(shade_helpers, "*out = corner(shades) + corner((counts));");
  check_refusal<LayoutError>(
      [] {
        build_on_images(
            "void mark(write_only image2d_t to) { write_imagei(to, (int2)0, (int4)1); }",
            "mark(marks);");
      },
      {"(marks)", "use write_imageui in mark"});
}

TEST_CASE("an image is followed through macros, flags and included files") {
  refuses_on_images("#define AT(type, image) read_image##type(image, near, (int2)0).x",
                    "*out = AT(f, counts);");
  refuses_on_images("", "*out = READ(counts, near, (int2)0).x;", "-DREAD=read_imagef");
  const ScratchFolder folder;
  folder.write("shade.h", shade_helpers);
  refuses_on_images("#include \"shade.h\"", "*out = corner(counts);", "-I " + folder.for_driver());
}

TEST_CASE("a call that never runs on the image is no fault") {
  if (runs_on("rusticl") && device().info().driver_version >= "25")
    return skip("rusticl 25 crashes while it builds this kernel");
  const std::string helpers = R"(
    float first(read_only image2d_t image) {
    #if WHOLE > 1
      return read_imagei(image, near, (int2)0).x;
    #else
      return read_imagef(image, near, (int2)0).x;
    #endif
    }
    float either(read_only image2d_t image) {
      if (get_image_channel_data_type(image) == CLK_FLOAT) return read_imagef(image, near, (int2)0).x;
      return read_imagei(image, near, (int2)0).x;
    })";
  CHECK_NOTHROW(build_on_images(helpers, "*out = first(counts) + either(shades);", "-DWHOLE=2"));
  refuses_on_images(helpers, "*out = first(counts);", "-DWHOLE=1");
}
