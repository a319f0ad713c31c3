#pragma once

#include <map>
#include <optional>

#include "clabi/trace/options.hpp"
#include "trace/kernels/schedule.hpp"
#include "trace/lattice/device_array.hpp"
#include "trace/lattice/local_frame.hpp"
#include "trace/lattice/survey/roughness_map.hpp"
#include "trace/stops/watched.hpp"

namespace clabi::detail {

/// One field on one device, and the share of its memory that is left for lines.
class DeviceField {
 public:
  DeviceField(Queue queue, LocalFrame frame, const Schedule& schedule, const DeviceLimits& limits);
  DeviceField(const DeviceField&) = delete;
  DeviceField& operator=(const DeviceField&) = delete;
  ~DeviceField();

  const LocalFrame& frame() const { return frame_; }
  bool is_whole() const { return vectors_->is_whole(); }
  DeviceArray& vectors() { return *vectors_; }
  /// It goes to the device when it is first asked for.
  DeviceArray& array(const FieldArray& array);
  /// Gives the numbers that the kernel watches, stored as the vectors are.
  Buffer<const float> watched(std::span<const Threshold> thresholds);
  /// Gives the RoughnessMap for the vectors that are on the device, in these blocks or whole.
  Buffer<const float> roughness(const BlockCache* blocks);
  /// Each cell's start and width, if the grid is rectilinear.
  const Buffer<const float2>& axes() const { return axes_; }
  /// Bytes for all that a batch needs.
  std::size_t bytes_for_lines() const { return bytes_for_lines_; }

  /// The cells among which the vectors are sampled.
  CellRuns cell_runs(const Periods& periods) const;
  /// Reads a field in a file through once, to know all its values. `between` may throw.
  void survey(const std::function<void()>& between);
  /// Returns true, with all blocks dropped, if those that were read call for another scale.
  bool follow_reads();

 private:
  void place_vectors();

  Queue queue_;
  LocalFrame frame_;
  bool is_padded_;
  std::size_t least_line_bytes_;
  std::size_t memory_;
  std::size_t bytes_for_lines_ = 0;
  std::size_t bytes_for_each_array_ = 0;
  std::optional<DeviceArray> vectors_;
  std::optional<RoughnessMap> roughness_;
  std::map<const FieldArray*, DeviceArray> arrays_;
  Buffer<const float2> axes_;
  Watched<Buffer<const float>> watched_;
};

}  // namespace clabi::detail
