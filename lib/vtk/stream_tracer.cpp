#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkRectilinearGrid.h>
#include <vtkVersionMacros.h>

#include <limits>
#include <optional>
#include <tuple>

#include "clabi/error.hpp"
#include "clabi/trace/tracer.hpp"
#include "clabi/vtk.hpp"
#include "vtk/grid_input.hpp"
#include "vtk/leaves.hpp"
#include "vtk/output.hpp"

namespace clabi {
namespace {

using namespace detail::filter;

/// The seeds that could lie in the grid, and their indices in the source.
struct Seeds {
  std::vector<Point> points;
  std::vector<int> ids;
};

Seeds seeds_of(vtkStreamTracer& settings, vtkDataSet* source, const Input& input) {
  const vtkIdType count = source != nullptr ? source->GetNumberOfPoints() : 1;
  if (count > std::numeric_limits<int>::max())
    throw InputError("the source has more points than SeedIds can number; split it");
  // The tracer would move any seed onto a plane, but VTK takes only those within this distance.
  const Box box = input.field().bounds();
  const double reach = 1e-4 * norm(box.max - box.min);
  Seeds seeds;
  Point point = load(settings.GetStartPosition());
  for (int id = 0; id < count; ++id) {
    if (source != nullptr) source->GetPoint(id, point.data());
    if (!std::isfinite(point[0] + point[1] + point[2]) ||
        (input.grid() != nullptr && input.grid()->cells().distance_from_plane(point) > reach)) {
      continue;
    }
    seeds.points.push_back(point);
    seeds.ids.push_back(id);
  }
  return seeds;
}

/// Each leaf, its vectors, their association, and when the leaf was last modified.
using Stamp = std::vector<std::tuple<const vtkDataSet*, const vtkDataArray*, int, vtkMTimeType>>;

Stamp stamp_of(std::span<vtkDataSet* const> leaves, const VectorFinder& find_vectors) {
  Stamp stamp;
  for (vtkDataSet* leaf : leaves) {
    vtkMTimeType time = leaf->GetMTime();
    if (auto* grid = vtkRectilinearGrid::SafeDownCast(leaf)) {
      for (vtkDataArray* listed :
           {grid->GetXCoordinates(), grid->GetYCoordinates(), grid->GetZCoordinates()})
        time = std::max(time, listed != nullptr ? listed->GetMTime() : 0);
    }
    int association = 0;
    const vtkDataArray* vectors = find_vectors(*leaf, association);
    stamp.emplace_back(leaf, vectors, association, time);
  }
  return stamp;
}

bool is_aborted(vtkAlgorithm& algorithm) {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 3, 0)
  return algorithm.CheckAbort();
#else
  return algorithm.GetAbortExecute() != 0;
#endif
}

}  // namespace

struct StreamTracer::State {
  std::optional<Device> device;
  std::optional<Tracer> tracer;
  /// What the tracer holds.
  std::unique_ptr<Input> input;
  Blocks blocks;
  Stamp stamp;
  Streamlines lines;

  /// Returns whether the input has any points.
  bool update_field(StreamTracer& filter, vtkDataObject& whole);
  std::vector<Ending> trace(std::span<const Point> seeds, Steps& steps);
  void execute(StreamTracer& filter, vtkDataSet* source, vtkPolyData& output);
};

bool StreamTracer::State::update_field(StreamTracer& filter, vtkDataObject& whole) {
  const std::vector<vtkDataSet*> leaves = leaves_of(whole);
  if (leaves.empty()) return false;
  const VectorFinder find_vectors = [&](vtkDataSet& leaf, int& association) {
    return filter.GetInputArrayToProcess(0, &leaf, association);
  };
  Stamp now = stamp_of(leaves, find_vectors);
  if (now == stamp) return true;
  stamp.clear();
  blocks = choose_blocks(whole, leaves, find_vectors);
  if (blocks.without_vectors > 0) {
    vtkWarningWithObjectMacro((&filter),
                              << blocks.without_vectors
                              << " of the blocks lack the vectors, so lines end at them");
  }
  input = Input::make(blocks, input.get());
  if (tracer) {
    tracer->set_field(input->field());
  } else {
    tracer.emplace(device ? *device : Device::best(), input->field());
  }
  stamp = std::move(now);
  return true;
}

std::vector<Ending> StreamTracer::State::trace(std::span<const Point> seeds, Steps& steps) {
  // Where cells are much thinner than a step, a line needs far more of the kernel's steps.
  for (int retries = 2;; --retries) {
    tracer->trace_into(lines, seeds, steps.options);
    std::vector<Ending> endings = find_endings(Paths(lines, seeds, steps, *input));
    if (retries == 0 || std::ranges::none_of(endings, &Ending::is_unfinished)) return endings;
    steps.allow_more();
  }
}

void StreamTracer::State::execute(StreamTracer& filter, vtkDataSet* source, vtkPolyData& output) {
  Steps steps(filter, *input);
  const Seeds seeds = seeds_of(filter, source, *input);
  if (seeds.points.empty() || steps.count == 0 || steps.options.max_length == 0) return;

  double done = 0;
  const auto report = [&](double part) { filter.UpdateProgress(done = std::max(done, part)); };
  steps.options.on_progress = [&](double part) { report(part / 2); };
  steps.options.is_cancelled = [&] { return is_aborted(filter); };
  // Like VTK, the filter says nothing of seeds or lines, but faults of the mesh are worth a
  // warning.
  steps.options.on_message = [&](const Message& said) {
    if (said.code == "tangled_cells" || said.code == "flat_cells")
      vtkWarningWithObjectMacro((&filter), << said.text());
  };
  std::vector<Ending> endings = trace(seeds.points, steps);

  const Paths paths(lines, seeds.points, steps, *input);
  std::vector<EndRule> rules;
  for (std::size_t i = 0; i < filter.CustomTerminationCallback.size(); ++i) {
    rules.push_back({filter.CustomTerminationCallback[i], filter.CustomTerminationClientData[i],
                     filter.CustomReasonForTermination[i]});
  }
  apply_rules(rules, paths, *input, endings);
  fill_output(
      {filter, *blocks.leaves[0], blocks.vectors[0]->GetName(), *input, paths, endings, seeds.ids},
      output, [&](double part) {
        report((1 + part) / 2);
        if (is_aborted(filter)) throw Cancelled("the filter was aborted");
      });
}

StreamTracer* StreamTracer::New() { VTK_STANDARD_NEW_BODY(StreamTracer); }

StreamTracer::StreamTracer() : state_(std::make_unique<State>()) {}

StreamTracer::~StreamTracer() = default;

void StreamTracer::SetDevice(const Device& device) {
  if (state_->device && state_->device->id() == device.id() &&
      state_->device->context() == device.context()) {
    return;
  }
  state_ = std::make_unique<State>();
  state_->device = device;
  Modified();
}

int StreamTracer::RequestData(vtkInformation* /*request*/, vtkInformationVector** inputs,
                              vtkInformationVector* outputs) {
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  vtkPolyData* output = vtkPolyData::GetData(outputs);
  try {
    if (input != nullptr && state_->update_field(*this, *input)) {
      state_->execute(*this, vtkDataSet::GetData(inputs[1]), *output);
      output->GetFieldData()->PassData(input->GetFieldData());
    }
    return 1;
  } catch (const Cancelled&) {
    output->Initialize();
    return 1;
  } catch (const std::bad_alloc&) {
    output->Initialize();
    vtkErrorMacro("the lines do not fit in memory; use fewer seeds, or fewer and longer steps");
  } catch (const std::exception& error) {
    output->Initialize();
    vtkErrorMacro(<< error.what());
  }
  return 0;
}

}  // namespace clabi
