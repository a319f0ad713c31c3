#include "support/app_handles.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

using Colours = Image2D<Normalized<uchar4>>;

const char* const inversion = R"(
  kernel void k(read_only image2d_t from, write_only image2d_t to) {
    const int2 at = (int2)(get_global_id(0), 0);
    write_imagef(to, at, 1 - read_imagef(from, at));
  })";

}  // namespace

TEST_CASE("normalized pixels are integers on the host and floats in a kernel") {
  const Colours from(device(), {2, 1}, std::vector<uchar4>{{0, 51, 102, 255}, {1, 2, 3, 4}});
  const Colours to(device(), {2, 1});
  Kernel<Image2D<const Normalized<uchar4>>, Colours>(device(), inversion, "k")(Range{2}, from, to);
  CHECK((to.read() == std::vector<uchar4>{{255, 204, 153, 0}, {254, 253, 252, 251}}));

  check_refusal<LayoutError>(
      [] {
        Kernel<Colours>(
            device(),
            "kernel void k(write_only image2d_t to) { write_imageui(to, (int2)0, (uint4)1); }",
            "k");
      },
      {"normalized pixels", "use write_imagef"});
  check_refusal([] { Image2D<Normalized<int4>>(device(), {1, 1}); }, {"8 or 16 bits"});
}

TEST_CASE("an adopted image keeps its shape, and must have the pixels that it is said to") {
  const cl::Context context(device().context(), true);
  std::array<uchar4, 6> pixels{{{1, 2, 3, 4}}};
  const cl::Image2D raw(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_UNORM_INT8},
                        3, 2, 0, pixels.data());
  const Colours adopted = Colours::adopt(device(), raw());
  CHECK(adopted.shape() == Colours::Shape{3, 2});
  CHECK(std::ranges::equal(adopted.read(), pixels));
  check_refusal([&] { Image2D<uchar4>::adopt(device(), raw()); }, {"0X10D2", "own pixels"});
  check_refusal([&] { Image3D<Normalized<uchar4>>::adopt(device(), raw()); }, {"no 3D image"});
  check_refusal([&] { Colours::adopt(device(), Buffer<int>(device(), 4).handle()); }, {"no 2D"});
  const Kernel<Image2D<const Normalized<uchar4>>, Colours> invert(device(), inversion, "k");
  check_refusal(
      [&] {
        invert(Range{1}, Colours(device(), {1, 1}), adopted);
      },
      {"(to)", "CL_MEM_READ_ONLY"});
}

TEST_CASE("a read-write image is changed in place") {
  const auto doubling = [](const std::string& read) {
    return Kernel<ReadWrite<Image2D<float4>>>(
        device(),
        "kernel void k(read_write image2d_t image) { const int2 at = (int2)(get_global_id(0), 0);"
        "  write_imagef(image, at, 2 * convert_float4(" +
            read + "(image, at))); }",
        "k", {.flags = runs_on("Oclgrind") ? "-cl-std=CL2.0" : "-cl-std=CL3.0"});
  };
  check_refusal<BuildError>(
      [] {
        Program(device(), "kernel void k(read_write image2d_t i) {}", {.flags = "-cl-std=CL1.2"});
      },
      {"needs the flag -cl-std"});
  constexpr cl_device_info most_read_write_images = 0x104C;
  cl_uint most = 0;
  clGetDeviceInfo(device().id(), most_read_write_images, sizeof most, &most, nullptr);
  if (most == 0) return skip("this device has no read-write images");
  const Image2D<float4> image(device(), {2, 1}, std::vector<float4>{{1, 2, 3, 4}, {5, 6, 7, 8}});
  doubling("read_imagef")(Range{2}, image);
  CHECK((image.read() == std::vector<float4>{{2, 4, 6, 8}, {10, 12, 14, 16}}));
  check_refusal<LayoutError>([&] { doubling("read_imagei"); }, {"use read_imagef"});
}
