#include "io/fields/mask.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "clabi/error.hpp"
#include "field/mesh/mesh_data.hpp"
#include "io/bytes/input_file.hpp"
#include "io/fields/choose_vectors.hpp"
#include "io/fields/gather.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using Marks = std::vector<bool>;

/// Calls visit(cell, corners) with the index of each cell and those of its points.
template <class Visit>
void for_each_cell(const Support& support, const Visit& visit) {
  if (support.mesh) {
    SourceCell cell;
    std::vector<std::size_t> corners;
    const MeshData& mesh = MeshData::of(*support.mesh);
    for (const BlockReader& block : mesh.readers()) {
      for (std::size_t i = 0; i < block.cell_count(); ++i) {
        if (block.is_hidden(i)) continue;
        block.read_cell(i, cell);
        corners.assign(cell.nodes.begin(), cell.nodes.end());
        if (cell.type->dimension == mesh.dimension()) visit(block.first_cell() + i, corners);
      }
    }
    return;
  }
  const Grid& grid = support.grid;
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

Marks cells_at_points(const Support& support, const Marks& points) {
  Marks cells(sample_count(support, Centering::cells));
  for_each_cell(support, [&](std::size_t cell, std::span<const std::size_t> corners) {
    cells[cell] = any_marked(points, corners);
  });
  return cells;
}

/// A masked point closes every cell around it. So only the points within the masked cells are
/// taken, and all the corners of a cell where the mask is too thin to have any.
Marks points_of_cells(const Support& support, const Marks& cells) {
  Marks within(sample_count(support, Centering::points), true);
  for_each_cell(support, [&](std::size_t cell, std::span<const std::size_t> corners) {
    if (cells[cell]) return;
    for (const std::size_t point : corners) within[point] = false;
  });
  Marks points = within;
  for_each_cell(support, [&](std::size_t cell, std::span<const std::size_t> corners) {
    if (!cells[cell] || any_marked(within, corners)) return;
    for (const std::size_t point : corners) points[point] = true;
  });
  return points;
}

Marks recentred(const Support& support, Marks marks, Centering from, Centering to) {
  if (from == to || std::ranges::find(marks, true) == marks.end()) {
    marks.resize(sample_count(support, to));
    return marks;
  }
  return to == Centering::cells ? cells_at_points(support, marks) : points_of_cells(support, marks);
}

/// An array that masks vectors.
struct ArrayMask {
  std::size_t array;
  bool (*masks)(double value);
  bool is_asked_for;
  /// Completes "the vectors are masked ...".
  Message why;
};

std::vector<ArrayMask> array_masks(const FieldSource& source, const std::string& mask) {
  const std::string word = lower_case(mask);
  if (word == "none") return {};
  std::vector<MaskRule> rules = source.masks;
  std::string asked;
  if (word != "zero" && !mask.empty()) {
    asked = source.arrays[array_named(source, mask)].name;
    if (std::ranges::count(rules, asked, &MaskRule::array) == 0) rules.push_back({asked});
  }
  std::vector<ArrayMask> found;
  for (const MaskRule& rule : rules) {
    for (std::size_t array = 0; array < source.arrays.size(); ++array) {
      const ArrayInfo& info = source.arrays[array];
      if (info.name != rule.array || rule.only_on.value_or(info.centering) != info.centering)
        continue;
      if (info.components != 1) {
        throw InputError(failure("bad_mask", "{} has {} components; a mask has one",
                                 quote(info.name), info.components));
      }
      const bool is_asked_for = rule.array == asked;
      found.push_back(
          {array, rule.masks, is_asked_for,
           phrase("where {} {}{}", quote(rule.array), rule.meaning,
                  is_asked_for ? Message{} : phrase("; {} keeps them", Option{"mask", "none"}))});
    }
  }
  return found;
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

std::size_t mask_zeros(std::span<float> vectors) {
  return mask_where(vectors, [&](std::size_t i) {
    return vectors[3 * i] == 0 && vectors[3 * i + 1] == 0 && vectors[3 * i + 2] == 0;
  });
}

/// The points that decide a region's marks when those come from the other centering.
Region points_around(const Region& region, const std::array<std::size_t, 3>& points) {
  // A point asks its cells, they ask their corners, and those ask their own cells.
  constexpr std::size_t reach = 2;
  Region around;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t first = region.first[axis];
    around.first[axis] = first - std::min(first, reach);
    around.count[axis] =
        std::min(first + region.count[axis] + reach, points[axis]) - around.first[axis];
  }
  return around;
}

class TilesWithoutFill : public TileReader {
 public:
  TilesWithoutFill(std::unique_ptr<TileReader> tiles, double fill_value)
      : tiles_(std::move(tiles)), fill_value_(fill_value) {}

  void read(const Region& region, const TileSink& sink) const override {
    std::vector<double> numbers;
    tiles_->read(region, [&](Tile tile) {
      std::visit([&](auto stored) { numbers.assign(stored.begin(), stored.end()); }, tile.numbers);
      for (double& number : numbers) number = unless_fill(number, fill_value_);
      tile.numbers = std::span<const double>(numbers);
      sink(tile);
    });
  }

 private:
  std::unique_ptr<TileReader> tiles_;
  double fill_value_;
};

}  // namespace

std::unique_ptr<TileReader> without_fill(std::unique_ptr<TileReader> tiles,
                                         std::optional<double> fill_value) {
  if (!fill_value) return tiles;
  return std::make_unique<TilesWithoutFill>(std::move(tiles), *fill_value);
}

void warn_of_huge_values(FieldSource& source, const FieldData& vectors, double scale) {
  const float largest = vectors.survey.largest;
  const double to_file = vectors.components.unit / scale;
  if (largest * std::abs(to_file) < 1e9) return;
  float huge = 0;
  float next = 0;
  for (const float number : vectors.components.values.span()) {
    if (std::abs(number) == largest) huge = number;
    if (std::abs(number) < largest) next = std::max(next, std::abs(number));
  }
  // With no other number but 0 there is no scale to compare with, unless the others were lost below
  // a float's range.
  if (next > 1e-6F * largest || (next == 0 && largest * std::abs(to_file) < 1e45)) return;
  const std::string value = fmt::format("{:g}", huge * to_file);
  source.say(warning("fill_value",
                     "the vectors hold {}, which dwarfs all their other numbers; if it marks "
                     "missing values, {} masks them",
                     value, Option{"fill_value", value}));
}

void apply_masks(FieldSource& source, const std::string& mask, Centering centering,
                 std::span<float> vectors) {
  const std::size_t total = vectors.size() / 3;
  const auto report = [&](std::size_t count, const Message& why) {
    source.say(with_code(count == total ? Severity::warning : Severity::note, "masked",
                         phrase("{} of {} vectors are masked, {}", count, total, why)));
  };
  if (lower_case(mask) == "zero") report(mask_zeros(vectors), plain("where they are zero"));
  for (const ArrayMask& rule : array_masks(source, mask)) {
    const Centering given = source.arrays[rule.array].centering;
    Marks marks;
    for_each_number(
        source, rule.array, [&] { marks.resize(sample_count(source, given)); },
        [&](std::size_t sample, std::size_t, double value) { marks[sample] = rule.masks(value); });
    marks = recentred(source, std::move(marks), given, centering);
    const std::size_t count = mask_where(vectors, [&](std::size_t i) { return marks[i]; });
    if (rule.is_asked_for || count > 0) report(count, rule.why);
  }
}

RegionMasks::RegionMasks(FieldSource& source, const std::string& mask, Centering centering,
                         std::size_t cache)
    : points_(source.grid.shape), centering_(centering), masks_zeros_(lower_case(mask) == "zero") {
  if (masks_zeros_) notes_.push_back(note("masked", "vectors are masked where they are zero"));
  for (const ArrayMask& rule : array_masks(source, mask)) {
    flags_.push_back(
        {source.tiles(rule.array, cache), rule.masks, source.arrays[rule.array].centering});
    notes_.push_back(note("masked", "vectors are masked {}", rule.why));
  }
}

void RegionMasks::apply(const Region& region, std::span<float> vectors) const {
  if (masks_zeros_) mask_zeros(vectors);
  for (const Flags& flags : flags_) {
    Region given = region;
    Region marked = region;
    Grid around;
    if (flags.centering != centering_) {
      const Region points = points_around(region, points_);
      around.shape = points.count;
      given = {points.first, sample_shape(around, flags.centering)};
      marked = {points.first, sample_shape(around, centering_)};
    }
    Marks marks(given.size());
    flags.tiles->read(given, [&](const Tile& tile) {
      for_each_in_tile(tile, given, [&](std::size_t place, std::size_t, double value) {
        marks[place] = flags.masks(value);
      });
    });
    if (flags.centering != centering_)
      marks = recentred(around, std::move(marks), flags.centering, centering_);
    const std::size_t length = region.count[0];
    for (std::size_t row = 0; row < region.count[1] * region.count[2]; ++row) {
      const std::size_t start =
          place_in(marked, {region.first[0], region.first[1] + row % region.count[1],
                            region.first[2] + row / region.count[1]});
      mask_where(vectors.subspan(3 * row * length, 3 * length),
                 [&](std::size_t i) { return marks[start + i]; });
    }
  }
}

}  // namespace clabi::detail
