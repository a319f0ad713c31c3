#pragma once

#include <map>
#include <utility>

#include "clabi/trace/options.hpp"
#include "field/storage.hpp"
#include "trace/kernels/programs.hpp"
#include "trace/mesh/point_values.hpp"
#include "trace/stops/watched.hpp"

namespace clabi::detail {

// NOLINTBEGIN(readability-identifier-naming)

/// What the kernels know of a CellTable beside its arrays.
struct MeshInfo {
  /// A structured table has these many points in one, a row, a layer and all.
  uint4 strides;
  /// This is the length of a whole coordinate's 1 in the local frame.
  float unit;
  std::uint32_t cellCount, firstLeaf;
  /// A GPU's lines search beyond open faces once in this many tries. It is a power of two.
  std::uint32_t searchPeriod;
  /// This has a bit for each snapshot.
  std::uint32_t hasMasks;
};

// NOLINTEND(readability-identifier-naming)

/// Values at a table's points. A CPU reads them in the host's memory.
struct PointBuffer {
  HostArray<float4> host;
  Buffer<const float4> buffer;
};

/// A mesh's table and one field's values on a device. A mesh is never cut into blocks.
class DeviceMesh {
 public:
  /// Throws DeviceError if the mesh does not fit. The field's mesh must outlive this.
  DeviceMesh(Queue queue, const VectorField& field, const ClosedAxes& closed,
             const DeviceLimits& limits);
  /// Shares the table of `other` on the device, and has the values of a field with the same cells.
  DeviceMesh(Queue queue, const VectorField& field, const DeviceMesh& other);
  DeviceMesh(const DeviceMesh&) = delete;
  DeviceMesh& operator=(const DeviceMesh&) = delete;
  ~DeviceMesh();

  /// Replaces the values by those of another field on the same mesh.
  void set_values(const VectorField& field);
  /// Gives up to three of an array's components, from the `first` on.
  Buffer<const float4> array(const FieldArray& array, std::size_t first);
  /// Gives the numbers that the kernel watches, from the arrays of `field`.
  Buffer<const float4> watched(const VectorField& field, std::span<const Threshold> thresholds);
  GeometrySources sources(const char* kernels, bool is_staggered) const;

  const CellTable& table;
  const ClosedAxes closed;
  /// The local frame's unit is the power of two just below the cells' mean width.
  const double length_unit;
  MeshInfo info{};
  Buffer<const int4> points;
  Buffer<const std::uint32_t> cells;
  Buffer<const std::int32_t> boxes;
  Buffer<const std::uint8_t> masks;
  PointBuffer vectors;
  /// The world's speed for a stored 1, and what the stored vectors hold.
  double speed_unit = 1;
  FloatSurvey survey;
  /// The device has this much memory left.
  std::size_t spare_bytes = 0;

 private:
  template <class T>
  Buffer<const T> share(std::span<const T> values) const;
  PointBuffer upload(const SourceValues& source) const;
  std::size_t bytes_left_by(const VectorField& field) const;

  Queue queue_;
  const MeshData& mesh_;
  std::size_t memory_;
  std::vector<std::uint8_t> invalid_cells_;
  std::map<std::pair<const FieldArray*, std::size_t>, PointBuffer> arrays_;
  Watched<Buffer<const float4>> watched_;
};

}  // namespace clabi::detail
