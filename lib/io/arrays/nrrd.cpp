// NRRD, versions 1 to 5: what its axes mean, and where they lie in space.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "field/storage.hpp"
#include "io/arrays/array_formats.hpp"
#include "io/arrays/array_source.hpp"
#include "io/arrays/nrrd_data.hpp"
#include "io/coordinates/axis_names.hpp"
#include "io/fields/selection.hpp"
#include "io/tables/column_names.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using Vectors = std::vector<std::vector<double>>;

std::size_t space_dimension(const NrrdHeader& header) {
  const std::string space = header.keyword("space");
  const bool has_time = space.ends_with("time") || is_one_of(space, {"rast", "last", "lpst"});
  const std::int64_t named = space.empty() ? 0 : has_time ? 4 : 3;
  const std::int64_t size =
      header.has("space dimension") ? header.integer("space dimension", 2) : named;
  if (size > 3) {
    header.fail(space.empty() ? "space dimension" : "space",
                "has more than three dimensions; save one time, as 'unu slice' does");
  }
  if (size == 0 && header.has("space directions")) header.text("space dimension");
  return size == 0 ? 3 : static_cast<std::size_t>(size);
}

Point as_point(const std::vector<double>& numbers) {
  Point point{};
  std::ranges::copy(numbers, point.begin());
  return point;
}

/// The letter for an axis of this kind: s for space, or ? if the kind leaves it open.
char role_of_kind(const NrrdHeader& header, const std::string& kind) {
  if (is_one_of(kind, {"", "???", "none"})) return '?';
  if (kind == "domain" || kind == "space") return 's';
  if (kind == "time") return 't';
  if (kind == "stub" || kind == "scalar" || kind == "list" || kind == "point") return 'l';
  if (kind.ends_with("vector") || kind.ends_with("normal") || kind.ends_with("gradient"))
    return 'c';
  header.fail("kinds", fmt::format("has {}, so the values are not vectors", quote(kind)));
}

class NrrdField : public ArraySource {
 public:
  NrrdField(const NrrdHeader& header, const ReadOptions& options)
      : space_(space_dimension(header)) {
    StoredArray array = nrrd_array(header, options, *this);
    shape_ = array.shape;
    directions_ = header.vectors("space directions", array.rank(), space_);
    find_roles(header);
    const Centering centering = place_grid(header);
    if (!header.has("space directions") && !options.spacing) warn_of_placement(header);
    std::size_t time = 0;
    if (const std::size_t at = roles_.find('t'); at != std::string::npos) {
      time = select_along("time", shape_[at], options, *this);
    }
    for (std::size_t at = 0; (at = roles_.find('1')) != std::string::npos; roles_.erase(at, 1)) {
      array = array.slice(at, 0);
    }
    add(std::move(array), roles_, centering, time);
    if (header.has("sample units")) arrays[0].unit = header.text("sample units");
    std::erase(arrays[0].unit, '"');
    read_frame(header);
  }

  void read(std::size_t array, const NumberSink& sink) override {
    if (frame_ == identity_matrix) return ArraySource::read(array, sink);
    const std::size_t width = arrays[array].components;
    std::vector<double> turned;
    ArraySource::read(array, [&](std::size_t first, std::span<const double> numbers) {
      turned.resize(numbers.size());
      for (std::size_t i = 0; i < numbers.size(); i += width) {
        const Point given{numbers[i], numbers[i + 1], width > 2 ? numbers[i + 2] : 0};
        std::copy_n(Transform{frame_}(given).begin(), width, &turned[i]);
      }
      sink(first, turned);
    });
  }

  std::unique_ptr<TileReader> tiles(std::size_t array, std::size_t cache) override {
    if (frame_ != identity_matrix) throw ReadOnlyWhole("a measurement frame turns its vectors");
    return ArraySource::tiles(array, cache);
  }

  bool prefers_tiles(std::size_t array) override {
    return frame_ == identity_matrix && ArraySource::prefers_tiles(array);
  }

 private:
  /// An axis of one item that is not in space gets a 1.
  void find_roles(const NrrdHeader& header) {
    const std::vector<std::string> kinds = header.items("kinds", shape_.size());
    const std::vector<double> spacings = header.numbers("spacings", shape_.size());
    for (std::size_t i = 0; i < shape_.size(); ++i) {
      char role = role_of_kind(header, lower_case(kinds[i]));
      if (!directions_[i].empty()) role = 's';
      const bool is_off_space =
          header.has("space directions")
              ? directions_[i].empty()
              : role == '?' && header.has("spacings") && std::isnan(spacings[i]);
      if (is_off_space && (role == '?' || role == 's')) role = 'l';
      roles_ += (role == 'l' || role == 'c') && shape_[i] == 1 ? '1' : role;
    }
    if (!contains(roles_, "c")) guess_components();
    const bool is_over =
        std::ranges::count_if(roles_, [](char c) { return c == 's' || c == '?'; }) > 3;
    if (is_over && contains(roles_, "?")) roles_[roles_.rfind('?')] = 't';
    std::ranges::replace(roles_, '?', 's');
    std::ranges::replace(roles_, 'l', 't');
    const auto rank = std::ranges::count(roles_, 's');
    const std::size_t component = roles_.find('c');
    if (rank < 2 || rank > static_cast<std::ptrdiff_t>(space_) ||
        std::ranges::count(roles_, 't') > 1 || component != roles_.rfind('c') ||
        (component != std::string::npos && shape_[component] > 3)) {
      header.fail("sizes",
                  "do not make a grid of vectors, with two or three axes of space, one of "
                  "two or three components, and at most one more; check 'kinds'");
    }
    for (std::ptrdiff_t axis = 0; axis < rank; ++axis) roles_[roles_.find('s')] = "xyz"[axis];
  }

  void guess_components() {
    for (const char open : {'l', '?'}) {
      for (const std::size_t i : {roles_.find(open), roles_.rfind(open)}) {
        if (i == std::string::npos || shape_[i] < 2 || shape_[i] > 3) continue;
        roles_[i] = 'c';
        if (open == 'l') return;
        say(warning(
            "component_dimension_guessed",
            "axis {} is assumed to hold the components; 'kinds' in the header can say otherwise",
            i));
        return;
      }
    }
  }

  Centering place_grid(const NrrdHeader& header) {
    std::vector<std::size_t> axes;
    for (const char letter : {'x', 'y', 'z'}) {
      if (roles_.find(letter) != std::string::npos) axes.push_back(roles_.find(letter));
    }
    const std::vector<std::string> centers = header.items("centers", shape_.size());
    const auto is_cell = [&](std::size_t i) { return lower_case(centers[i]) == "cell"; };
    name_polar_axes(header, axes);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      grid.shape[axis] = shape_[axes[axis]];
      if (!header.has("space directions"))
        place_axis(header, axis, axes[axis], is_cell(axes[axis]));
    }
    if (header.has("space directions")) orient(header, axes);
    const Vectors origin = header.vectors("space origin", 1, space_);
    if (!origin[0].empty()) grid.origin = as_point(origin[0]);
    unit = header.has("space units") ? header.items("space units", space_)[0]
                                     : header.items("units", shape_.size())[axes[0]];
    const auto fills_cells = [&](std::size_t i) { return is_cell(i) || shape_[i] == 1; };
    if (!std::ranges::all_of(axes, fills_cells)) return Centering::points;
    // So far the grid's points are the cells' centres.
    Point corner{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (grid.shape[axis] == 1) continue;
      corner[axis] = -0.5;
      ++grid.shape[axis];
    }
    grid.origin = grid.position(corner);
    return Centering::cells;
  }

  /// Without 'space directions', a header may leave open where its samples lie.
  void warn_of_placement(const NrrdHeader& header) {
    const std::vector<std::string> centers = header.items("centers", shape_.size());
    std::vector<char> unplaced;
    for (const char letter : {'x', 'y', 'z'}) {
      const std::size_t i = roles_.find(letter);
      if (i == std::string::npos || shape_[i] == 1) continue;
      const auto has = [&](const char* field) {
        return !std::isnan(header.numbers(field, shape_.size())[i]);
      };
      if (!has("spacings") && !(has("axis mins") && has("axis maxs"))) unplaced.push_back(letter);
      if (is_one_of(lower_case(centers[i]), {"cell", "node"})) continue;
      if (!has("axis mins") && !has("axis maxs")) continue;
      say(warning("centering_guessed",
                  "the header has no 'centers' for its 'axis mins' or 'axis maxs', so the samples "
                  "are taken for nodes, with the first and last on those limits. Teem takes them "
                  "for cells; give each axis 'cell' or 'node' in 'centers'"));
    }
    if (!unplaced.empty()) warn_of_unit_spacing(unplaced);
  }

  void name_polar_axes(const NrrdHeader& header, const std::vector<std::size_t>& axes) {
    const std::vector<std::string> labels = header.items("labels", shape_.size());
    if (!polar_axes_among(labels)) return;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      evidence.names[axis] = labels[axes[axis]];
      axis_units[axis] = header.items("units", shape_.size())[axes[axis]];
    }
  }

  void place_axis(const NrrdHeader& header, std::size_t axis, std::size_t i, bool is_cell) {
    const double least = header.numbers("axis mins", shape_.size())[i];
    const double greatest = header.numbers("axis maxs", shape_.size())[i];
    double spacing = header.numbers("spacings", shape_.size())[i];
    const auto cells = static_cast<double>(shape_[i] - (is_cell ? 0 : 1));
    if (std::isnan(spacing) && cells > 0) spacing = (greatest - least) / cells;
    if (std::isnan(spacing)) spacing = 1;
    grid.spacing[axis] = spacing;
    const double start = !std::isnan(least)     ? least
                         : std::isnan(greatest) ? 0
                                                : greatest - cells * spacing;
    grid.origin[axis] = start + (is_cell ? spacing / 2 : 0);
  }

  void orient(const NrrdHeader& header, const std::vector<std::size_t>& axes) {
    std::array<Point, 3> units{};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      units[axis] = as_point(directions_[axes[axis]]);
      const double length = std::hypot(units[axis][0], units[axis][1], units[axis][2]);
      if (!std::isnormal(length))
        header.fail("space directions", "has a vector with no finite length");
      grid.spacing[axis] = std::copysign(length, units[axis][axis] == 0 ? 1 : units[axis][axis]);
      for (double& part : units[axis]) part /= grid.spacing[axis];
    }
    for (std::size_t row = 0; row < 3; ++row) {
      const std::size_t a = (row + 1) % 3;
      const std::size_t b = (row + 2) % 3;
      if (axes.size() == 2) units[2][row] = units[0][a] * units[1][b] - units[0][b] * units[1][a];
      grid.direction[row] = {units[0][row], units[1][row], units[2][row]};
    }
  }

  /// Its vectors are the columns of the matrix that takes components to the world's.
  void read_frame(const NrrdHeader& header) {
    if (!header.has("measurement frame") || arrays[0].components == 1) return;
    const Vectors columns = header.vectors("measurement frame", space_, space_);
    for (std::size_t column = 0; column < space_; ++column) {
      if (columns[column].empty()) return void(frame_ = identity_matrix);
      for (std::size_t row = 0; row < space_; ++row) frame_[row][column] = columns[column][row];
    }
    if (frame_ != identity_matrix && arrays[0].components < space_) {
      header.fail("measurement frame", "is for three components, but the vectors have two");
    }
  }

  std::size_t space_;
  std::vector<std::size_t> shape_;
  Vectors directions_;
  std::string roles_;
  Matrix frame_ = identity_matrix;
};

}  // namespace

std::unique_ptr<FieldSource> open_nrrd(const FileHead& head, const ReadOptions& options) {
  return std::make_unique<NrrdField>(NrrdHeader(head.path), options);
}

}  // namespace clabi::detail
