#include "io/mask.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "clabi/error.hpp"
#include "io/choose_vectors.hpp"
#include "io/gather.hpp"
#include "io/input_file.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using Marks = std::vector<bool>;

/// Calls visit(cell, corners) with the index of each cell and those of its points.
template <class Visit>
void for_each_cell(const Grid& grid, const Visit& visit) {
  const auto cells = sample_shape(grid, Centering::cells);
  const auto [nx, ny, nz] = grid.shape;
  const std::size_t x = nx > 1 ? 1 : 0;
  const std::size_t y = ny > 1 ? nx : 0;
  const std::size_t z = nz > 1 ? nx * ny : 0;
  std::size_t cell = 0;
  for (std::size_t k = 0; k < cells[2]; ++k) {
    for (std::size_t j = 0; j < cells[1]; ++j) {
      for (std::size_t i = 0; i < cells[0]; ++i) {
        const std::size_t p = i + nx * (j + ny * k);
        visit(cell++,
              std::array{p, p + x, p + y, p + x + y, p + z, p + x + z, p + y + z, p + x + y + z});
      }
    }
  }
}

bool any_marked(const Marks& points, std::span<const std::size_t> corners) {
  return std::ranges::any_of(corners, [&](std::size_t point) { return points[point]; });
}

Marks cells_at_points(const Grid& grid, const Marks& points) {
  Marks cells(sample_count(grid, Centering::cells));
  for_each_cell(grid, [&](std::size_t cell, std::span<const std::size_t> corners) {
    cells[cell] = any_marked(points, corners);
  });
  return cells;
}

/// A masked point closes every cell around it. So only the points within the masked cells are
/// taken, and all the corners of a cell where the mask is too thin to have any.
Marks points_of_cells(const Grid& grid, const Marks& cells) {
  Marks within(sample_count(grid, Centering::points), true);
  for_each_cell(grid, [&](std::size_t cell, std::span<const std::size_t> corners) {
    if (cells[cell]) return;
    for (const std::size_t point : corners) within[point] = false;
  });
  Marks points = within;
  for_each_cell(grid, [&](std::size_t cell, std::span<const std::size_t> corners) {
    if (!cells[cell] || any_marked(within, corners)) return;
    for (const std::size_t point : corners) points[point] = true;
  });
  return points;
}

Marks read_marks(FieldSource& source, std::size_t array, const MaskRule& rule,
                 Centering centering) {
  const ArrayInfo& info = source.arrays[array];
  if (info.components != 1) {
    throw InputError(
        fmt::format("{} has {} components; a mask has one", quote(info.name), info.components));
  }
  Marks marks;
  for_each_number(
      source, array, [&] { marks.resize(sample_count(source.grid, info.centering)); },
      [&](std::size_t sample, std::size_t, double number) { marks[sample] = rule.masks(number); });
  if (info.centering == centering || std::ranges::find(marks, true) == marks.end()) {
    marks.resize(sample_count(source.grid, centering));
    return marks;
  }
  return centering == Centering::cells ? cells_at_points(source.grid, marks)
                                       : points_of_cells(source.grid, marks);
}

template <class Test>
std::size_t mask_where(std::span<float> vectors, const Test& is_masked) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < vectors.size() / 3; ++i) {
    if (!is_masked(i)) continue;
    std::ranges::fill(vectors.subspan(3 * i, 3), std::numeric_limits<float>::quiet_NaN());
    ++count;
  }
  return count;
}

}  // namespace

void apply_masks(FieldSource& source, const std::string& mask, Centering centering,
                 std::span<float> vectors) {
  const std::string word = lower_case(mask);
  if (word == "none") return;
  const std::size_t total = vectors.size() / 3;
  const auto report = [&](std::size_t count, const std::string& why) {
    (count == total ? source.warnings : source.notes)
        .push_back(fmt::format("{} of {} vectors are masked, {}", count, total, why));
  };
  std::vector<MaskRule> rules = source.masks;
  std::string asked;
  if (word == "zero") {
    const auto is_zero = [&](std::size_t i) {
      return vectors[3 * i] == 0 && vectors[3 * i + 1] == 0 && vectors[3 * i + 2] == 0;
    };
    report(mask_where(vectors, is_zero), "where they are zero");
  } else if (!mask.empty()) {
    asked = source.arrays[array_named(source, mask)].name;
    if (std::ranges::count(rules, asked, &MaskRule::array) == 0) rules.push_back({asked});
  }
  for (const MaskRule& rule : rules) {
    for (std::size_t array = 0; array < source.arrays.size(); ++array) {
      const ArrayInfo& info = source.arrays[array];
      if (info.name != rule.array || rule.only_on.value_or(info.centering) != info.centering)
        continue;
      const Marks marks = read_marks(source, array, rule, centering);
      const std::size_t count = mask_where(vectors, [&](std::size_t i) { return marks[i]; });
      const std::string why = fmt::format("where {} {}", quote(rule.array), rule.meaning);
      if (rule.array == asked) {
        report(count, why);
      } else if (count > 0) {
        report(count, why + "; --mask none keeps them");
      }
    }
  }
}

}  // namespace clabi::detail
