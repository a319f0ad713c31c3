#pragma once

// The lines as VTK's PolyData, which .vtp and legacy .vtk both hold.

#include <cstdint>
#include <functional>
#include <vector>

#include "io/bytes/plain_names.hpp"
#include "io/lines/backlog.hpp"
#include "io/lines/point_precision.hpp"

namespace clabi::detail {

/// VTK refuses a line of one point, so those are vertices. Among the cells they come first.
enum class CellKind { vertex, line };

class PolyData {
 public:
  /// Takes the next world points, and whether they are floats and not doubles.
  using PointWriter = std::function<void(const BinaryArray&, bool are_floats)>;

  struct CellCount {
    std::uint64_t cells = 0;
    std::uint64_t points = 0;
  };

  struct ReasonArray {
    const char* name;
    /// An int32 for each cell.
    BinaryArray values;
  };

  /// What decides the arrays and their types.
  struct Form {
    PointPrecision precision;
    Transform to_world;
    /// No count of points, nor number of a seed, is greater.
    std::uint64_t index_limit = 0;
    bool has_two_way_lines = false;
  };

  PolyData(const OutputFile& file, Attributes first_attributes, std::size_t memory,
           PointWriter write_points);

  /// Points are written as soon as their type is known.
  void add(const Streamlines& batch, Attributes attributes);
  /// For a piece of a larger job, the numbers of the next lines' seeds. By default they count up.
  void add_seed_numbers(std::span<const std::uint64_t> seeds);
  const Form& form() const { return form_; }
  /// After the last batch, takes types that also suit another piece, which has the same frame.
  void make_room_for(const Form& other);
  /// Follows the last batch, and comes before any array is asked for.
  void write_waiting_points();

  std::uint64_t seed_count() const { return backlog_.lines.size(); }
  std::uint64_t point_count() const { return backlog_.point_count(); }
  CellCount count(CellKind kind) const { return kind == CellKind::vertex ? vertices_ : lines_; }
  std::uint64_t cell_count() const { return vertices_.cells + lines_.cells; }
  bool has_float_points() const { return form_.precision.floats_suffice(form_.to_world); }

  /// The `count` values that emit(seed, first_point, record, RunWriter<Value>&) gives for the
  /// cells of one kind.
  template <class Value, class Emit>
  BinaryArray array_over_cells(CellKind kind, std::uint64_t count, Emit emit) const {
    return backlog_.array_over_lines<Value>(
        count, [kind, emit](std::uint64_t seed, std::uint64_t first_point, const LineRecord& record,
                            RunWriter<Value>& out) mutable {
          if (kind == CellKind::vertex ? record.point_count == 1 : record.point_count > 1)
            emit(seed, first_point, record, out);
        });
  }

  /// value_of(seed, record) for each cell.
  template <class Value, class ValueOf>
  BinaryArray cell_data(ValueOf value_of) const {
    return {cell_count() * sizeof(Value), [this, value_of](const ByteWriter& writer) {
              for (const CellKind kind : {CellKind::vertex, CellKind::line}) {
                array_over_cells<Value>(
                    kind, count(kind).cells,
                    [&](std::uint64_t seed, std::uint64_t, const LineRecord& record,
                        RunWriter<Value>& out) { out.add(value_of(seed, record)); })
                    .write(writer);
              }
            }};
  }

  template <class Index>
  BinaryArray seed_ids() const {
    return cell_data<Index>([this](std::uint64_t line, const LineRecord&) {
      return seed_numbers_.empty() ? line : seed_numbers_[line];
    });
  }
  std::vector<ReasonArray> reasons() const;
  std::vector<WaitingAttribute>& attributes() { return backlog_.attributes; }

  /// Those of the cell data, and those that VTK gives a meaning of its own.
  static UniqueNames reserved_names();

 private:
  void write_points(std::span<const LocalPoint> points) const;

  Backlog backlog_;
  PointWriter write_points_;
  Form form_;
  CellCount vertices_;
  CellCount lines_;
  std::vector<std::uint64_t> seed_numbers_;
};

}  // namespace clabi::detail
