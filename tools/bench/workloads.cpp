#include "bench/workloads.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "bench/fields.hpp"
#include "bench/gyre.hpp"
#include "bench/warped_mesh.hpp"
#include "clabi/io/read.hpp"

namespace clabi::tools {
namespace {

TraceOptions fixed_steps(std::uint32_t count) {
  return {.direction = Direction::forward, .step = 0.25, .max_steps = count};
}

Subject subject_of(const VectorField& field) {
  return {[=] { return field; }, [=](std::size_t count) { return random_seeds(field, count); }};
}

FieldRecipe cube(const std::string& name, VectorField (*make)(std::size_t), std::size_t size) {
  return {name + std::to_string(size), [=] { return subject_of(make(size)); }};
}

FieldRecipe warped_recipe(const std::string& name, MeshKind kind, std::size_t size) {
  return {name + std::to_string(size), [=] {
            const auto mesh = std::make_shared<const WarpedMesh>(kind, size);
            return Subject{[=] { return mesh->field(); },
                           [=](std::size_t count) { return random_seeds(mesh->seed_box(), count); },
                           mesh->bytes()};
          }};
}

void add_mesh_workloads(std::vector<Workload>& all, std::size_t seeds, std::size_t size) {
  const TraceOptions options{.direction = Direction::forward, .max_length = 100};
  const auto larger =
      static_cast<std::size_t>(std::lround(std::cbrt(10.0) * static_cast<double>(size - 1))) + 1;
  const std::array<std::pair<std::string, MeshKind>, 3> kinds{
      {{"curvilinear", MeshKind::curvilinear},
       {"hexahedra", MeshKind::hexahedra},
       {"tetrahedra", MeshKind::tetrahedra}}};
  for (const auto& [name, kind] : kinds) {
    const FieldRecipe mesh = warped_recipe(name, kind, size);
    all.push_back({"mesh-" + name, "A warped mesh at the default steps, lines in a new result",
                   mesh, seeds, options, Destination::new_result});
    all.push_back(
        {"packed-" + name, "The same with packed lines in device memory", mesh, seeds, options});
    all.back().target_cells_a_second = 3.5e9;
    all.push_back({"tenfold-" + name, "The first with ten times the cells",
                   warped_recipe(name, kind, larger), seeds, options, Destination::new_result});
    all.back().base = "mesh-" + name;
  }
}

void add_curved_workloads(std::vector<Workload>& all, std::size_t seeds, const FieldRecipe& flat) {
  const TraceOptions options{.direction = Direction::forward, .max_steps = 400};
  all.push_back({"curved-base", "The rectilinear ABC at the default steps", flat, seeds, options});
  for (const auto& [name, coordinates] :
       {std::pair("lonlat", Coordinates::lonlat), std::pair("spherical", Coordinates::spherical)}) {
    const auto make = [own = coordinates] { return subject_of(curved_abc_field(256, own)); };
    all.push_back({std::string("curved-") + name,
                   "The same numbers in these coordinates",
                   {name, make},
                   seeds,
                   options});
    all.back().base = "curved-base";
  }
}

}  // namespace

std::vector<Workload> all_workloads(std::size_t seeds, std::size_t mesh_size, double time_step) {
  using enum Destination;
  const FieldRecipe abc = cube("abc", abc_field, 256);
  const FieldRecipe tenth = cube("abc", abc_field, 119);
  const FieldRecipe large = cube("abc", abc_field, 512);
  const FieldRecipe stretched = cube("stretched", stretched_abc_field, 256);
  const FieldRecipe turbulent = cube("turbulent", turbulent_field, 256);
  const FieldRecipe eddy = cube("eddy", corner_eddy_field, 64);
  const TraceOptions usual = fixed_steps(1000);
  const TraceOptions brief = fixed_steps(20);
  const TraceOptions adaptive{.direction = Direction::forward, .max_length = 250};
  TraceOptions cellwise = adaptive;
  cellwise.max_step = 1;
  TraceOptions ends = usual;
  ends.ends_only = true;
  const std::size_t fewer = std::max<std::size_t>(1, seeds / 4);
  // clang-format off
  std::vector<Workload> all{
      {"abc-ends", "ABC, end points only, in device memory", abc, seeds, ends, device_memory, 48e9},
      {"abc-ends-host", "ABC, end points only, in reused host memory", abc, seeds, ends, reused_host_memory},
      {"abc-device", "ABC, packed lines in device memory", abc, seeds, usual, device_memory, 28e9},
      {"abc-reused", "ABC, lines in reused host memory", abc, seeds, usual, reused_host_memory, 3e9},
      {"abc-new", "ABC, lines in a new result", abc, seeds, usual, new_result, 0.6e9},
      {"abc-blocks", "The same with a quarter of the field resident", abc, seeds, usual, new_result, 0, 0, "abc-new", Room::quarter_of_field},
      {"abc-limit", "The same with the lines under that memory limit too", abc, seeds, usual, new_result, 0, 0, "abc-new", Room::quarter_by_limit},
      {"retrace", "ABC, 1,000 seeds, lines in reused host memory", abc, 1000, usual, reused_host_memory, 0, 3e-3},
      {"adaptive", "ABC with the default adaptive steps", abc, seeds, adaptive},
      {"adaptive-new", "The same with lines in a new result", abc, seeds, adaptive, new_result},
      {"adaptive-cellwise", "The first with a max_step of 1, so that no step spans cells", abc, seeds, cellwise},
      {"turbulent", "256^3 points of random waves", turbulent, seeds, usual},
      {"turbulent-adaptive", "The same with the default adaptive steps", turbulent, fewer, adaptive},
      {"large", "ABC on 512^3 points", large, seeds, usual},
      {"rectilinear", "ABC on cells that vary 10 to 1", stretched, seeds, usual},
      {"unequal", "1% of lines have 20,000 steps, the rest about 100", eddy, seeds, fixed_steps(20'000)},
      {"scale-base", "Short lines on 119^3 points of ABC", tenth, seeds, brief},
      {"scale-seeds", "Ten times its seeds", tenth, 10 * seeds, brief, device_memory, 0, 0, "scale-base"},
      {"scale-steps", "Ten times its step limit", tenth, seeds, fixed_steps(200), device_memory, 0, 0, "scale-base"},
      {"scale-cells", "Ten times its cells", abc, seeds, brief, device_memory, 0, 0, "scale-base"},
  };
  // clang-format on
  std::ranges::find(all, "adaptive", &Workload::name)->target_cells_a_second = 12e9;
  add_curved_workloads(all, seeds, stretched);
  add_mesh_workloads(all, seeds, mesh_size);
  std::ranges::move(gyre_workloads(seeds, time_step), std::back_inserter(all));
  return all;
}

Workload file_workload(const std::filesystem::path& path, std::size_t seeds, TraceOptions options) {
  options.direction = Direction::forward;
  return {.name = "file",
          .description = path.string(),
          .field = {path.string(), [=] { return subject_of(read_field(path)); }},
          .seeds = seeds,
          .options = std::move(options),
          .destination = Destination::new_result};
}

}  // namespace clabi::tools
