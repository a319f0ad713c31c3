#include "vtk/steps.hpp"

#include <sstream>

#include "clabi/error.hpp"
#include "vtk/grid_input.hpp"
#include "vtk/mesh_input.hpp"

namespace clabi::detail::filter {
namespace {

constexpr double most_steps = 2e9;

void require_setting(bool holds, const char* name, double value, const char* rule) {
  if (holds) return;
  std::ostringstream message;
  message << name << " is " << value << "; it must be " << rule;
  throw InputError(message.str());
}

Integrator integrator_of(vtkStreamTracer& settings) {
  switch (settings.GetIntegratorType()) {
    case vtkStreamTracer::RUNGE_KUTTA2: return Integrator::rk2;
    case vtkStreamTracer::RUNGE_KUTTA4: return Integrator::rk4;
    case vtkStreamTracer::RUNGE_KUTTA45: return Integrator::rk45;
    default:
      throw InputError(
          "the integrator must be a vtkRungeKutta2, vtkRungeKutta4 or vtkRungeKutta45");
  }
}

Direction direction_of(vtkStreamTracer& settings) {
  switch (settings.GetIntegrationDirection()) {
    case vtkStreamTracer::FORWARD: return Direction::forward;
    case vtkStreamTracer::BACKWARD: return Direction::backward;
    default: return Direction::both;
  }
}

void check_settings(vtkStreamTracer& settings, const Input& input) {
  const double step = settings.GetInitialIntegrationStep();
  require_setting(step > 0 && std::isfinite(step), "InitialIntegrationStep", step,
                  "a finite number above 0");
  const auto require_number = [](const char* name, double value) {
    require_setting(!std::isnan(value), name, value, "a number");
  };
  require_number("MaximumPropagation", settings.GetMaximumPropagation());
  require_number("MaximumError", settings.GetMaximumError());
  require_number("TerminalSpeed", settings.GetTerminalSpeed());
  if (settings.GetSurfaceStreamlines() && input.is_volume())
    throw InputError("SurfaceStreamlines is on, but the input is a volume; turn it off");
}

}  // namespace

Steps::Steps(vtkStreamTracer& settings, const Input& input)
    : in_cell_lengths(settings.GetIntegrationStepUnit() == vtkStreamTracer::CELL_LENGTH_UNIT),
      first(settings.GetInitialIntegrationStep()),
      least(first),
      most(first),
      // VTK takes one step more than it is asked to.
      count(static_cast<std::uint32_t>(std::clamp(
          static_cast<double>(settings.GetMaximumNumberOfSteps()) + 1, 0.0, most_steps))) {
  const CellSizes sizes = input.sizes();
  check_settings(settings, input);
  options.direction = direction_of(settings);
  options.integrator = integrator_of(settings);
  options.max_length = std::max(settings.GetMaximumPropagation(), 0.0);
  options.min_speed = std::max(settings.GetTerminalSpeed(), 0.0);
  options.attributes = {"time"};

  if (options.integrator == Integrator::rk45) {
    if (settings.GetMinimumIntegrationStep() > 0) least = settings.GetMinimumIntegrationStep();
    if (settings.GetMaximumIntegrationStep() > 0) most = settings.GetMaximumIntegrationStep();
    require_setting(least <= most, "MinimumIntegrationStep", least,
                    "at most MaximumIntegrationStep");
    if (settings.GetMaximumError() <= 0) least = most = std::clamp(first, least, most);
  }
  const double longest = most * (in_cell_lengths ? sizes.longest_diagonal : 1);
  const double in_cells = longest / sizes.widest;
  require_setting(in_cells >= 1e-6, "the longest step, in cells,", in_cells, "at least 1e-6");

  const GridInput* grid = input.grid();
  is_respaced =
      least < most || grid == nullptr || !grid->cells().are_cubes() || grid->has_hidden_cells();
  if (!is_respaced) {
    options.step = in_cells;
    options.max_steps = count;
    return;
  }
  if (least < most) {
    // A float cannot estimate a smaller error.
    options.tolerance = std::clamp(settings.GetMaximumError() / sizes.widest, 1e-7, 1e-3);
  } else {
    // Whoever asks for short steps wants exact lines.
    options.integrator = Integrator::rk4;
    options.tolerance = std::clamp(1e-4 * in_cells, 1e-6, 5e-5);
  }
  options.max_length = std::min(*options.max_length, 1.01 * count * longest);
  options.max_steps = static_cast<std::uint32_t>(std::min(4.0 * count + 1000, most_steps));
  options.attributes = {"time", "arc_length"};
  // Where few points fall between the traced ones, the host finds the velocities that those need.
  const bool keeps_traced_points = least < most && in_cells >= 1;
  traces_velocities =
      grid == nullptr || input.field().centering() == Centering::cells || !keeps_traced_points;
  if (traces_velocities) options.attributes.emplace_back("velocity");
  if (grid != nullptr) return;

  // A mesh's arrays are interpolated between the traced points, and so are positions on a surface.
  options.max_step = input.is_volume() ? 0.5 : 0.25;
  if (in_cell_lengths) options.attributes.emplace_back(MeshInput::cell_length);
  if (settings.GetComputeVorticity()) options.attributes.emplace_back("vorticity");
  for (const auto& [index, name] : input.mesh()->point_arrays()) options.attributes.push_back(name);
}

void Steps::allow_more() {
  options.max_steps = static_cast<std::uint32_t>(std::min(8.0 * *options.max_steps, most_steps));
}

}  // namespace clabi::detail::filter
