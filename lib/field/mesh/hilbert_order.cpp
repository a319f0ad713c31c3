#include "field/mesh/hilbert_order.hpp"

#include <algorithm>
#include <bit>
#include <boost/sort/spreadsort/integer_sort.hpp>

#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t cells_per_thread = 1U << 15U;
/// A key has the curve's digits for this many levels in its upper half, and a rank in its lower.
constexpr unsigned levels_per_key = 10;
constexpr unsigned curve_levels = 30;

constexpr unsigned rotated(unsigned bits, unsigned left) {
  return (bits << (left % 3) | bits >> (3 - left % 3)) & 7U;
}

/// The curve as a state machine. A state is the corner at which the curve enters a cube and the
/// axis along which it leaves. Each entry has the next state, and the octant's place on the curve.
constexpr auto curve_steps = [] {
  std::array<std::uint8_t, std::size_t{24} * 8> steps{};
  for (unsigned state = 0; state < 24; ++state) {
    const unsigned entry = state / 3;
    const unsigned axis = state % 3;
    for (unsigned place = 0; place < 8; ++place) {
      const auto gray = [](unsigned i) { return i ^ (i >> 1U); };
      const unsigned octant = rotated(gray(place), axis + 1) ^ entry;
      const unsigned inner_entry = place == 0 ? 0 : gray((place - 1) & 6U);
      const auto inner_axis =
          static_cast<unsigned>(place == 0 ? 0 : std::countr_one((place - 1) | 1U));
      const unsigned next =
          3 * (entry ^ rotated(inner_entry, axis + 1)) + (axis + inner_axis + 1) % 3;
      steps[8 * state + octant] = static_cast<std::uint8_t>(8 * next + place);
    }
  }
  return steps;
}();

class CurveSorter {
 public:
  explicit CurveSorter(const CellTable& table) : table_(table) {}

  /// Cells that share all of a key's digits are sorted again by the next, as a graded mesh needs.
  void sort(std::span<std::uint64_t> keys, unsigned levels) const {
    parallel_for(keys.size(), cells_per_thread, [&](std::size_t begin, std::size_t end) {
      for (std::uint64_t& key : keys.subspan(begin, end - begin))
        key = std::uint64_t{digits(key & UINT32_MAX, levels)} << 32U | (key & UINT32_MAX);
    });
    boost::sort::spreadsort::integer_sort(keys.begin(), keys.end());
    for (std::size_t first = 0, last = 0; levels < curve_levels && first < keys.size();
         first = last) {
      while (last < keys.size() && keys[last] >> 32U == keys[first] >> 32U) ++last;
      if (last - first > 2 * cells_per_leaf)
        sort(keys.subspan(first, last - first), levels + levels_per_key);
    }
  }

 private:
  /// Gives the last of the digits for this many levels.
  std::uint32_t digits(std::size_t rank, unsigned levels) const {
    const LinearCell cell = table_.cell(rank);
    std::array<std::int64_t, 3> sum{};
    for (const std::uint32_t point : cell.points) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        sum[axis] += table_.points.span()[point].whole[axis];
    }
    std::array<std::uint32_t, 3> centre{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      centre[axis] = static_cast<std::uint32_t>(
          std::clamp<std::int64_t>(sum[axis] / 4 + (1 << 29), 0, (1 << 30) - 1));
    }
    std::uint32_t result = 0;
    unsigned step = 0;
    for (unsigned bit = curve_levels; bit-- > curve_levels - levels;) {
      const unsigned octant =
          (centre[0] >> bit & 1U) | (centre[1] >> bit & 1U) << 1U | (centre[2] >> bit & 1U) << 2U;
      step = curve_steps[(step & ~7U) | octant];
      result = result << 3U | (step & 7U);
    }
    return result & ((1U << (3 * levels_per_key)) - 1);
  }

  const CellTable& table_;
};

/// The keys' upper halves hold the values on their way, which saves a copy.
template <class T>
void put_in_order(std::vector<T>& values, std::span<std::uint64_t> keys) {
  parallel_for(keys.size(), cells_per_thread, [&](std::size_t begin, std::size_t end) {
    for (std::uint64_t& key : keys.subspan(begin, end - begin))
      key = std::uint64_t{values[key & UINT32_MAX]} << 32U | (key & UINT32_MAX);
  });
  values.resize(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) values[i] = static_cast<T>(keys[i] >> 32U);
}

/// The half of each record that is for its twins holds the points on their way, which saves a copy
/// of the table.
void move_records(CellTable& table, std::span<const std::uint64_t> keys) {
  const std::size_t half = table.record_size() / 2;
  const bool has_shapes = table.layout == CellLayout::general;
  std::vector<std::uint8_t> shapes(has_shapes ? keys.size() : 0);
  for (std::size_t i = 0; i < shapes.size(); ++i)
    shapes[i] = static_cast<std::uint8_t>(table.record(keys[i] & UINT32_MAX)[15] >> top_bits_shift);
  parallel_for(keys.size(), cells_per_thread, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      std::ranges::copy(table.record(keys[i] & UINT32_MAX).first(half), &table.record(i)[half]);
  });
  parallel_for(keys.size(), cells_per_thread, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      LinearCell cell{has_shapes ? CellShape{shapes[i]} : CellShape::tetrahedron};
      std::ranges::copy(table.record(i).last(half), cell.points.begin());
      if (!has_shapes) cell.points[4] = cell.points[3];
      table.set_cell(i, cell);
    }
  });
  table.records.resize(keys.size() * table.record_size());
}

}  // namespace

void sort_along_curve(CellTable& table, std::vector<std::uint8_t>& flags, std::uint8_t dropped) {
  HostArray<std::uint64_t> storage(table.size());
  std::size_t count = 0;
  for (std::size_t rank = 0; rank < table.size(); ++rank)
    if ((flags[rank] & dropped) == 0) storage.span()[count++] = rank;
  const std::span<std::uint64_t> keys = storage.span().first(count);
  CurveSorter(table).sort(keys, levels_per_key);
  if (table.layout != CellLayout::structured) move_records(table, keys);
  put_in_order(table.source_cells, keys);
  put_in_order(flags, keys);
}

void renumber_points(CellTable& table) {
  constexpr std::uint32_t unused = UINT32_MAX;
  std::vector<std::uint32_t> numbers(table.points.size(), unused);
  HostArray<FixedPoint> points(table.points.size());
  table.source_points.reserve(points.size());
  for (std::size_t rank = 0; rank < table.size(); ++rank) {
    for (std::uint32_t& point : table.record(rank).first(table.record_size() / 2)) {
      if (numbers[point] == unused) {
        numbers[point] = static_cast<std::uint32_t>(table.source_points.size());
        points.span()[numbers[point]] = table.points.span()[point];
        table.source_points.push_back(point);
      }
      point = numbers[point];
    }
  }
  points.resize(table.source_points.size());
  table.points = std::move(points);
}

}  // namespace clabi::detail
