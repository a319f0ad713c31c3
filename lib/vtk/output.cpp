#include "vtk/output.hpp"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkIdTypeArray.h>
#include <vtkMultiThreader.h>
#include <vtkNew.h>
#include <vtkPoints.h>

#include <atomic>
#include <future>
#include <numeric>
#include <optional>

#include "vtk/arrays.hpp"
#include "vtk/grid_input.hpp"
#include "vtk/point_arrays.hpp"
#include "vtk/twist.hpp"

namespace clabi::detail::filter {
namespace {

/// A path, and what is known at each of its stations.
struct SampledPath {
  Path path;
  std::vector<Spot> spots;
  std::vector<Flow> flows;
};

/// Calls work(index, memory) on several threads, each of which has its own memory. vtkSMPTools
/// would do, but VTK 9.1's is not valid C++20.
void for_each_path(std::size_t begin, std::size_t end,
                   const std::function<void(std::size_t, SampledPath&)>& work) {
  constexpr std::size_t grain = 16;
  std::atomic<std::size_t> next = begin;
  const auto run = [&] {
    SampledPath memory;
    for (std::size_t first = 0; (first = next.fetch_add(grain)) < end;) {
      for (std::size_t i = first; i < std::min(first + grain, end); ++i) work(i, memory);
    }
  };
  const auto threads = static_cast<std::size_t>(vtkNew<vtkMultiThreader>()->GetNumberOfThreads());
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < std::min(threads, (end - begin) / grain); ++i)
    others.push_back(std::async(std::launch::async | std::launch::deferred, run));
  run();
  for (auto& other : others) other.get();
}

bool is_usable(const GridInput& input, const Spot& spot, const Flow& flow) {
  return std::isfinite(flow.velocity[0] + flow.velocity[1] + flow.velocity[2]) &&
         !input.is_hidden(spot);
}

/// A station on the face of a hidden or invalid cell takes its values from the line's own side.
void move_to_usable_side(const GridInput& input, const Point& position, const Point& neighbour,
                         Spot& spot, Flow& flow) {
  const Cells& cells = input.cells();
  for (const double part : {1e-3, 1e-2, 0.1, 0.5, 1.0}) {
    spot = cells.find_in_cell_of(cells.find(between(position, neighbour, part)), position);
    flow = input.flow_at(spot);
    if (is_usable(input, spot, flow)) return;
  }
  flow = {};
}

/// Without `wants_flows`, only those at the ends are found.
void sample_grid(const GridInput& input, bool wants_flows, SampledPath& sampled) {
  const std::vector<Station>& stations = sampled.path.stations;
  sampled.spots.resize(stations.size());
  sampled.flows.resize(stations.size());
  for (std::size_t i = 0; i < stations.size(); ++i)
    sampled.spots[i] = input.cells().find(stations[i].position, sampled.spots[i > 0 ? i - 1 : 0]);
  const auto find_flow = [&](std::size_t i) {
    const std::size_t neighbour = i > 0 ? i - 1 : std::min<std::size_t>(1, stations.size() - 1);
    Spot& spot = sampled.spots[i];
    Flow& flow = sampled.flows[i];
    flow = input.flow_at(spot);
    if (!is_usable(input, spot, flow))
      move_to_usable_side(input, stations[i].position, stations[neighbour].position, spot, flow);
  };
  if (wants_flows) {
    for_each_spot(
        sampled.spots, [&](const Spot& spot) { input.prefetch_flow(spot); }, find_flow);
  } else if (!stations.empty()) {
    find_flow(0);
    if (stations.size() > 1) find_flow(stations.size() - 1);
  }
}

void sample_mesh(const Streamlines& lines, bool wants_vorticity, SampledPath& sampled) {
  const auto vector_at = [](const Station& station, std::span<const float> values) {
    return Point{value_at(station, values, 3, 0), value_at(station, values, 3, 1),
                 value_at(station, values, 3, 2)};
  };
  const std::span<const float> velocities = lines.attribute("velocity").values;
  std::span<const float> vorticities;
  if (wants_vorticity) vorticities = lines.attribute("vorticity").values;
  sampled.flows.clear();
  for (const Station& station : sampled.path.stations) {
    sampled.flows.push_back({vector_at(station, velocities),
                             wants_vorticity ? vector_at(station, vorticities) : Point{}});
  }
}

/// As in VTK, a path of one point keeps it, but has no cell.
void set_lines(const OutputSource& source, vtkPolyData& output,
               std::span<const std::size_t> firsts) {
  std::vector<std::size_t> paths;
  std::size_t count = 0;
  for (std::size_t i = 0; i < source.endings.size(); ++i) {
    if (source.endings[i].points < 2) continue;
    paths.push_back(i);
    count += source.endings[i].points;
  }
  if (paths.empty()) return;
  const auto offsets = make_array(VTK_ID_TYPE, nullptr, 1, paths.size() + 1);
  const auto ids = make_array(VTK_ID_TYPE, nullptr, 1, count);
  vtkIdType* offset = values_of<vtkIdType>(*offsets);
  int* reasons = add_array<int>(*output.GetCellData(), "ReasonForTermination", 1, paths.size());
  int* seed_ids = add_array<int>(*output.GetCellData(), "SeedIds", 1, paths.size());
  offset[0] = 0;
  for (std::size_t line = 0; line < paths.size(); ++line) {
    const Ending& ending = source.endings[paths[line]];
    offset[line + 1] = offset[line] + static_cast<vtkIdType>(ending.points);
    reasons[line] = ending.reason;
    seed_ids[line] = source.seed_ids[source.paths.seed_of(paths[line])];
  }
  vtkIdType* id = values_of<vtkIdType>(*ids);
  for_each_path(0, paths.size(), [&](std::size_t line, SampledPath& /*memory*/) {
    std::iota(id + offset[line], id + offset[line + 1],
              static_cast<vtkIdType>(firsts[paths[line]]));
  });
  vtkNew<vtkCellArray> lines;
  lines->SetData(vtkIdTypeArray::SafeDownCast(offsets), vtkIdTypeArray::SafeDownCast(ids));
  output.SetLines(lines);
}

/// The output's points and their arrays.
class OutputPoints {
 public:
  OutputPoints(const OutputSource& source, vtkPolyData& output, std::size_t count)
      : input_(source.input),
        lines_(source.paths.lines()),
        arrays_(source.data, input_, lines_, *output.GetPointData(), count) {
    const auto xyz = make_array(input_.fits_floats() ? VTK_FLOAT : VTK_DOUBLE, "Points", 3, count);
    floats_ = values_of<float>(*xyz);
    doubles_ = values_of<double>(*xyz);
    vtkNew<vtkPoints> points;
    points->SetData(vtkDataArray::SafeDownCast(xyz));
    output.SetPoints(points);
    times_ = add_array<double>(*output.GetPointData(), "IntegrationTime", 1, count);
    if (input_.field().centering() == Centering::cells) {
      // It is held here, since a later array of the same name would replace it.
      cell_vectors_ = make_array(VTK_DOUBLE, source.vectors_name, 3, count);
      output.GetPointData()->AddArray(cell_vectors_);
    }
    if (source.settings.GetComputeVorticity())
      twist_.emplace(source.settings.GetRotationScale(), *output.GetPointData(), count);
  }

  void fill(std::size_t first, SampledPath& sampled) {
    const bool wants_flows = twist_ || cell_vectors_;
    if (const GridInput* grid = input_.grid()) {
      sample_grid(*grid, wants_flows, sampled);
    } else if (wants_flows) {
      sample_mesh(lines_, twist_.has_value(), sampled);
    }
    double* vectors = cell_vectors_ ? values_of<double>(*cell_vectors_) : nullptr;
    for (std::size_t i = 0, point = first; i < sampled.path.stations.size(); ++i, ++point) {
      const auto& [position, time, place] = sampled.path.stations[i];
      if (floats_ != nullptr) store(position, floats_ + 3 * point);
      if (doubles_ != nullptr) store(position, doubles_ + 3 * point);
      if (vectors != nullptr) store(sampled.flows[i].velocity, vectors + 3 * point);
      times_[point] = time;
    }
    arrays_.fill(first, sampled.path.stations, sampled.spots);
    if (twist_) twist_->fill(first, sampled.path, sampled.flows);
  }

  void finish() { arrays_.finish(); }

 private:
  const Input& input_;
  const Streamlines& lines_;
  PointArrays arrays_;
  double* times_;
  float* floats_;
  double* doubles_;
  vtkSmartPointer<vtkAbstractArray> cell_vectors_;
  std::optional<Twist> twist_;
};

}  // namespace

std::vector<Ending> find_endings(const Paths& paths) {
  std::vector<Ending> endings(paths.size());
  for_each_path(0, paths.size(), [&](std::size_t i, SampledPath& memory) {
    paths.get(i, memory.path);
    endings[i] = {memory.path.stations.size(), memory.path.reason, memory.path.is_unfinished};
  });
  return endings;
}

void apply_rules(std::span<const EndRule> rules, const Paths& paths, const Input& input,
                 std::span<Ending> endings) {
  SampledPath sampled;
  vtkNew<vtkPoints> points;
  points->SetDataType(input.fits_floats() ? VTK_FLOAT : VTK_DOUBLE);
  vtkNew<vtkDoubleArray> velocities;
  velocities->SetNumberOfComponents(3);
  for (std::size_t index = 0; index < paths.size() && !rules.empty(); ++index) {
    paths.get(index, sampled.path);
    if (const GridInput* grid = input.grid()) {
      sample_grid(*grid, true, sampled);
    } else {
      sample_mesh(paths.lines(), false, sampled);
    }
    points->Reset();
    velocities->Reset();
    Ending& ending = endings[index];
    for (std::size_t i = 0; i + 1 < ending.points; ++i) {
      points->InsertNextPoint(sampled.path.stations[i].position.data());
      velocities->InsertNextTuple(sampled.flows[i].velocity.data());
      const auto rule = std::ranges::find_if(rules, [&](const EndRule& each) {
        return each.applies(each.data, points, velocities, sampled.path.sign);
      });
      if (rule != rules.end()) ending = {i + 1, rule->reason};
    }
  }
}

void fill_output(const OutputSource& source, vtkPolyData& output,
                 const std::function<void(double)>& on_progress) {
  std::vector<std::size_t> firsts{0};
  for (const Ending& ending : source.endings) firsts.push_back(firsts.back() + ending.points);
  const std::size_t count = firsts.back();
  OutputPoints points(source, output, count);
  set_lines(source, output, firsts);

  constexpr std::size_t points_between_reports = 1U << 21U;
  for (std::size_t begin = 0; firsts[begin] < count;) {
    const auto next =
        std::ranges::lower_bound(firsts, std::min(count, firsts[begin] + points_between_reports));
    const auto end = static_cast<std::size_t>(next - firsts.begin());
    for_each_path(begin, end, [&](std::size_t i, SampledPath& memory) {
      if (source.endings[i].points == 0) return;
      source.paths.get(i, memory.path);
      memory.path.stations.resize(source.endings[i].points);
      points.fill(firsts[i], memory);
    });
    on_progress(static_cast<double>(*next) / static_cast<double>(count));
    begin = end;
  }
  points.finish();
}

}  // namespace clabi::detail::filter
