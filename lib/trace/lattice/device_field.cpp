#include "trace/lattice/device_field.hpp"

#include <algorithm>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

HostValues host_values_of(const FieldArray& array, const Grid& grid) {
  HostValues values{.shape = sample_shape(grid, array.centering),
                    .components = array.components,
                    .in_place = array.reader ? array.reader->in_place() : array.values.span(),
                    .is_in_file = array.reader && array.reader->is_in_file(),
                    .stored_width = array.components};
  if (array.reader) values.order = array.reader->order();
  values.read = [&array](const Region& region, std::span<float> out) {
    array.reader->read(region, 1, out);
  };
  return values;
}

}  // namespace

DeviceField::DeviceField(Queue queue, LocalFrame frame, const Schedule& schedule,
                         const DeviceLimits& limits)
    : queue_(std::move(queue)),
      frame_(std::move(frame)),
      is_padded_(schedule.copies_field()),
      least_line_bytes_(schedule.least_line_bytes),
      memory_(std::min(limits.memory.value_or(SIZE_MAX), queue_.device().info().memory)) {
  place_vectors();
  // A limit that is too small is refused now.
  if (!is_whole()) vectors_->blocks(cell_runs({}));
  if (!frame_.is_rectilinear) return;
  std::vector<float2> table;
  for (const Axis& axis : frame_.axes) axis.tabulate(0, table);
  const Buffer<float2> axes(queue_.device(), table.size());
  queue_.write(axes, table);
  axes_ = axes;
}

DeviceField::~DeviceField() {
  // After an exception, launches may still be using host memory that goes with us.
  try {
    queue_.finish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a failed queue runs nothing more
  }
}

void DeviceField::place_vectors() {
  roughness_.reset();
  const HostValues values = frame_.vectors->values(is_padded_);
  // A CPU's lines are in the host's memory, not in a device's.
  const bool is_cpu = queue_.device().info().type == DeviceType::cpu;
  // Under a very small limit, lines get their least whatever is left for them.
  const std::size_t small = frame_.arrays.empty() ? std::min(memory_, least_line_bytes_ / 4) : 0;
  const std::size_t share = std::max(memory_ / 4 * 3, small);
  vectors_.emplace(queue_, values, is_cpu ? memory_ : share, share);
  // Blocks repeat their outer points.
  const std::size_t bytes = values.stored_bytes();
  const std::size_t left = memory_ - (is_whole() ? bytes : std::min(bytes + bytes / 4, share));
  std::size_t array_bytes = 0;
  for (const auto& array : frame_.arrays)
    array_bytes = std::max(array_bytes, host_values_of(*array, frame_.field.grid()).stored_bytes());
  const std::size_t arrays = std::max<std::size_t>(frame_.arrays.size(), 1);
  bytes_for_each_array_ = std::min(2 * array_bytes + 4096, left / 2 / arrays);
  bytes_for_lines_ =
      std::max(left - frame_.arrays.size() * bytes_for_each_array_, least_line_bytes_);
}

DeviceArray& DeviceField::array(const FieldArray& array) {
  constexpr std::size_t least = std::size_t{1} << 20U;
  const HostValues values = host_values_of(array, frame_.field.grid());
  const std::size_t bytes = bytes_for_each_array_;
  return arrays_.try_emplace(&array, queue_, values, bytes, std::max(bytes, least)).first->second;
}

Buffer<const float> DeviceField::watched(std::span<const Threshold> thresholds) {
  if (thresholds.empty()) return {};
  if (!is_whole()) {
    throw InputError(failure("invalid_option",
                             "a threshold of {} needs the whole field on the device; raise {}",
                             Option{"stop_at"}, Option{"memory"}));
  }
  return watched_.of(thresholds, [&] {
    const HostArray<float> numbers = watched_on_grid(frame_.field, thresholds);
    const HostValues values{.shape = frame_.field.shape(),
                            .components = 3,
                            .in_place = numbers.span(),
                            .stored_width = is_padded_ ? 4U : 3U};
    HostArray<float> stored(values.stored_width * values.size() + 1);
    values.copy({{}, values.shape}, stored.span().data(), values.shape);
    const Buffer<float> buffer(queue_.device(), stored.size());
    queue_.write(buffer, stored.span());
    return buffer;
  });
}

Buffer<const float> DeviceField::roughness(const BlockCache* blocks) {
  if (!roughness_) roughness_.emplace(queue_, frame_);
  return roughness_->covering(blocks);
}

CellRuns DeviceField::cell_runs(const Periods& periods) const {
  CellRuns runs;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t samples = frame_.axes[axis].samples();
    const std::size_t period = samples > 1 ? periods[axis].cells : 0;
    runs[axis] = period > 0 ? CellRun{period, period} : CellRun{samples - 1, samples};
  }
  return runs;
}

void DeviceField::survey(const std::function<void()>& between) {
  if (frame_.vectors->is_surveyed()) return;
  frame_.vectors->survey(between);
  place_vectors();
}

bool DeviceField::follow_reads() {
  if (!frame_.vectors->follow_reads()) return false;
  queue_.finish();
  place_vectors();
  return true;
}

}  // namespace clabi::detail
