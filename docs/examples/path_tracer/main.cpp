// A path tracer. Its structs, enum and constants are written once, here, and render.cl uses them.
// It writes spheres.ppm, and then checks a scene whose picture is known.

#include <clabi/compute.hpp>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <vector>

#include "../example.hpp"

using clabi::float3;

enum class Finish : std::uint8_t { matte, mirror, lamp };

struct Material {
  float albedo[3];
  Finish finish;
};

struct Sphere {
  float3 center;
  float radius;
  Material material;
};

struct Scene {
  float3 eye;
  std::uint32_t sphere_count;
};

constexpr int width = 240;
constexpr int height = 160;
constexpr int samples = 32;
constexpr float3 sky{0.6F, 0.7F, 0.9F};

using Picture = clabi::Image2D<clabi::Normalized<clabi::uchar4>>;
using Render = clabi::Kernel<Scene, clabi::Buffer<const Sphere>, Picture>;

std::vector<clabi::uchar4> draw(const clabi::Device& device, const Render& render,
                                const std::vector<Sphere>& spheres) {
  const Scene scene{.eye = {0, 0, 4}, .sphere_count = static_cast<std::uint32_t>(spheres.size())};
  const Picture picture(device, {width, height});
  const clabi::Event done = render.enqueue(clabi::Queue::profiled(device), {},
                                           clabi::Range{width, height}.in_groups_of_at_most(16, 8),
                                           scene, clabi::Buffer<Sphere>(device, spheres), picture);
  std::cout << "drawn in " << done.timing().running().count() << " s\n";
  return picture.read();
}

bool path_tracer(bool /*mistake*/) {
  const clabi::Device device = clabi::Device::best();
  // The build defines KERNEL_FOLDER. An edit to a file there needs no new build of this program.
  const Render render(device, "#include \"render.cl\"", "render",
                      {.flags = "-I " KERNEL_FOLDER,
                       .enums = clabi::enums<Finish>(),
                       .constants = {{"SAMPLES", samples}, {"BOUNCES", 6}, {"SKY", sky}}});

  const Sphere red{{0, 0, 0}, 1, {{0.8F, 0.2F, 0.2F}, Finish::matte}};
  std::ofstream file("spheres.ppm", std::ios::binary);
  file << "P6 " << width << ' ' << height << " 255\n";
  for (const clabi::uchar4 pixel :
       draw(device, render,
            {red,
             {{2, -0.2F, -0.5F}, 0.8F, {{0.9F, 0.9F, 0.9F}, Finish::mirror}},
             {{-1.8F, -0.5F, 0.3F}, 0.5F, {{4, 3, 1}, Finish::lamp}},
             {{0, -101, 0}, 100, {{0.6F, 0.6F, 0.6F}, Finish::matte}}})) {
    file.write(reinterpret_cast<const char*>(&pixel), 3);
  }

  // Light leaves a lone sphere after one bounce, so it has the sky's colour times its albedo.
  const clabi::uchar4 middle = draw(device, render, {red})[width * height / 2 + width / 2];
  const auto is_near = [](int byte, float value) {
    return std::abs(byte - static_cast<int>(255 * value)) <= 1;
  };
  return is_near(middle.x, 0.8F * sky.x) && is_near(middle.z, 0.2F * sky.z);
}

int main(int argc, char** argv) { return run_example(argc, argv, path_tracer); }
