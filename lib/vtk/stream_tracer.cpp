#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkVersionMacros.h>

#include <limits>
#include <optional>

#include "clabi/error.hpp"
#include "clabi/trace/tracer.hpp"
#include "clabi/vtk.hpp"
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
  const Box& box = input.cells().bounds();
  const double reach = 1e-4 * norm(box.max - box.min);
  Seeds seeds;
  Point point = load(settings.GetStartPosition());
  for (int id = 0; id < count; ++id) {
    if (source != nullptr) source->GetPoint(id, point.data());
    if (!std::isfinite(point[0] + point[1] + point[2]) ||
        input.cells().distance_from_plane(point) > reach) {
      continue;
    }
    seeds.points.push_back(point);
    seeds.ids.push_back(id);
  }
  return seeds;
}

Centering centering_of(vtkDataArray* vectors, int association) {
  if (vectors == nullptr) {
    throw InputError(
        "the input has no vectors to follow; make an array its active point vectors, or name one "
        "that it has with SetInputArrayToProcess");
  }
  if (association == vtkDataObject::FIELD_ASSOCIATION_POINTS) return Centering::points;
  if (association == vtkDataObject::FIELD_ASSOCIATION_CELLS) return Centering::cells;
  throw InputError("the vectors must be point data or cell data; see SetInputArrayToProcess");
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
  std::optional<Input> input;
  Streamlines lines;

  void update_field(vtkDataSet& data, vtkDataArray& vectors, Centering centering);
  std::vector<Ending> trace(std::span<const Point> seeds, Steps& steps);
  void execute(StreamTracer& filter, vtkDataSet& data, vtkDataSet* source, vtkPolyData& output);
};

void StreamTracer::State::update_field(vtkDataSet& data, vtkDataArray& vectors,
                                       Centering centering) {
  if (tracer && input && input->is_current(data, vectors, centering)) return;
  input.reset();
  Input next(data, vectors, centering);
  if (tracer) {
    tracer->set_field(next.field());
  } else {
    tracer.emplace(device ? *device : Device::best(), next.field());
  }
  input = std::move(next);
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

void StreamTracer::State::execute(StreamTracer& filter, vtkDataSet& data, vtkDataSet* source,
                                  vtkPolyData& output) {
  int association = 0;
  vtkDataArray* vectors = filter.GetInputArrayToProcess(0, &data, association);
  const Centering centering = centering_of(vectors, association);
  update_field(data, *vectors, centering);
  Steps steps(filter, *input);
  const Seeds seeds = seeds_of(filter, source, *input);
  if (seeds.points.empty() || steps.count == 0 || steps.options.max_length == 0) return;

  double done = 0;
  const auto report = [&](double part) { filter.UpdateProgress(done = std::max(done, part)); };
  steps.options.on_progress = [&](double part) { report(part / 2); };
  steps.options.is_cancelled = [&] { return is_aborted(filter); };
  std::vector<Ending> endings = trace(seeds.points, steps);

  const Paths paths(lines, seeds.points, steps, *input);
  std::vector<EndRule> rules;
  for (std::size_t i = 0; i < filter.CustomTerminationCallback.size(); ++i) {
    rules.push_back({filter.CustomTerminationCallback[i], filter.CustomTerminationClientData[i],
                     filter.CustomReasonForTermination[i]});
  }
  apply_rules(rules, paths, *input, endings);
  fill_output({filter, data, vectors->GetName(), *input, paths, endings, seeds.ids}, output,
              [&](double part) {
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
    if (vtkDataSet* data = data_set_in(input)) {
      state_->execute(*this, *data, vtkDataSet::GetData(inputs[1]), *output);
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
