// NumPy's files declare no grid, so it is worked out from the arrays' names and shapes.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "field/axes.hpp"
#include "io/arrays/array_formats.hpp"
#include "io/arrays/array_mesh.hpp"
#include "io/arrays/array_source.hpp"
#include "io/arrays/array_table.hpp"
#include "io/arrays/index_roles.hpp"
#include "io/arrays/numpy_file.hpp"
#include "io/coordinates/axis_names.hpp"
#include "io/fields/choose_vectors.hpp"
#include "io/fields/refusals.hpp"
#include "io/fields/selection.hpp"
#include "io/fields/units.hpp"
#include "io/fields/vector_candidates.hpp"
#include "io/staggered/staggered.hpp"
#include "io/tables/column_names.hpp"
#include "io/tables/table_field.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using Arrays = std::vector<StoredArray>;

/// Lets arrays be chosen by their names before their grid is known.
struct NamesOnly : FieldSource {
  void read(std::size_t /*array*/, const NumberSink& /*sink*/) override {}
};

/// The arrays as the columns of a table, if they list points one by one.
Arrays as_columns(const Arrays& arrays, const CoordinateArrays& coordinates) {
  constexpr std::size_t widest_bare_table = 16;
  Arrays columns;
  for (const auto& array : coordinates) {
    if (array && array->rank() > 0) columns.push_back(*array);
  }
  if (columns.empty() && arrays.size() == 1 && arrays[0].rank() == 2) {
    columns = arrays;
    columns[0].name.clear();
    const std::size_t width = columns[0].shape[1];
    return width >= 4 && width <= widest_bare_table ? columns : Arrays{};
  }
  const auto is_column = [&](const StoredArray& array) {
    return array.rank() == 1 && array.shape == columns.front().shape && array.size() > 3;
  };
  if (columns.size() < 2 || !std::ranges::all_of(columns, is_column)) return {};
  const std::size_t rows = columns.front().size();
  for (const StoredArray& array : arrays) {
    if (array.rank() > 1 && array.size() >= rows * rows) return {};
    if (array.rank() == 1 || array.rank() == 2) {
      if (array.shape[0] == rows) columns.push_back(array);
    }
  }
  return columns;
}

std::size_t likely_components(const StoredArray& array) {
  if (array.rank() < 3) return 1;
  // With time, the component may be next to an end.
  const std::size_t depth = array.rank() > 3 ? 2 : 1;
  for (std::size_t i = 0; i < depth; ++i) {
    for (const std::size_t size : {array.shape[array.rank() - 1 - i], array.shape[i]}) {
      if (size == 2 || size == 3) return size;
    }
  }
  return 1;
}

/// The arrays of the vectors: one, or one for each component. Without any, the largest array.
std::vector<std::size_t> leading_arrays(const Arrays& arrays, const ReadOptions& options,
                                        const AxisEvidence& of_axes, bool& has_components) {
  NamesOnly names;
  names.evidence = of_axes;
  for (const StoredArray& array : arrays) names.arrays.push_back({array.name});
  // A component of a thin grid has a size of 2 or 3 too.
  std::set<std::size_t> components;
  for (const std::vector<std::size_t>& set : vector_candidates(names)) {
    const StoredArray& first = arrays[set.front()];
    if (first.rank() < 4 || first.shape.back() != 3) components.insert(set.begin(), set.end());
  }
  for (std::size_t i = 0; i < arrays.size() && options.vectors.size() < 2; ++i) {
    if (components.contains(i) && options.vectors.empty()) continue;
    names.arrays[i].components = likely_components(arrays[i]);
  }
  if (options.vectors.empty() && vector_candidates(names).empty()) {
    const auto largest = std::ranges::max_element(arrays, {}, &StoredArray::size);
    return {static_cast<std::size_t>(largest - arrays.begin())};
  }
  std::vector<std::size_t> chosen = choose_vectors(names, options.vectors);
  has_components = chosen.size() == 1;
  for (const std::size_t i : chosen) {
    const StoredArray& first = arrays[chosen.front()];
    if (arrays[i].shape == first.shape) continue;
    const std::string evidence = described(first) + " and " + described(arrays[i]);
    const auto is_near = [](std::size_t a, std::size_t b) { return a <= b + 1 && b <= a + 1; };
    throw InputError(std::ranges::equal(first.shape, arrays[i].shape, is_near)
                         ? staggered_components("it has " + evidence)
                         : failure("shape_mismatch",
                                   "{} cannot be components of one vector; give them one shape",
                                   evidence));
  }
  return chosen;
}

const StoredArray* small_array(const Arrays& arrays,
                               std::initializer_list<std::string_view> names) {
  const auto found = std::ranges::find_if(arrays, [&](const StoredArray& array) {
    return array.size() <= 3 && is_one_of(name_key(array.name), names);
  });
  return found == arrays.end() ? nullptr : &*found;
}

/// Takes the arrays origin, spacing, dx, dy and dz. Returns whether there was a spacing.
bool read_placement(const Arrays& arrays, Grid& grid) {
  if (const StoredArray* origin = small_array(arrays, {"origin"})) {
    std::ranges::copy(numbers_of(*origin), grid.origin.begin());
  }
  bool has_spacing = false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const StoredArray* spacing = small_array(arrays, {std::string{'d', "xyz"[axis]}});
    if (spacing == nullptr) spacing = small_array(arrays, {"spacing"});
    if (spacing == nullptr) spacing = small_array(arrays, {"dx"});
    if (spacing == nullptr) continue;
    grid.spacing[axis] = numbers_of(*spacing)[std::min(axis, spacing->size() - 1)];
    has_spacing = true;
  }
  return has_spacing;
}

class NumpyField : public ArraySource {
 public:
  NumpyField(const Arrays& all, const CoordinateArrays& coordinates, const ReadOptions& options) {
    Arrays grids = all;
    std::erase_if(grids, [](const StoredArray& array) { return array.rank() < 2; });
    if (grids.empty()) refuse_gridless(all);
    set_unit(coordinates);
    RoleEvidence clues;
    const StoredArray& lead =
        grids[leading_arrays(grids, options, evidence, clues.has_components).front()];
    const bool has_spacing = read_placement(all, grid);
    const auto axes = axis_points(coordinates);
    if (axes) clues.axes = *axes;
    for (std::size_t axis = 0; axes && axis < 3; ++axis) {
      if (!coordinates[axis] || coordinates[axis]->rank() > 0) continue;
      grid.origin[axis] = std::exchange(clues.axes[axis].values, {}).front();
    }
    std::string time_name = "time";
    std::vector<double> time_values;
    for (const StoredArray& array : all) {
      if (array.rank() > 1 || !is_time(array.name)) continue;
      if (array.rank() == 1) clues.times = array.size();
      if (time_values.empty() || is_time_value(array.name)) time_values = numbers_of(array);
    }
    for (const auto& asked : options.select) {
      if (is_time(asked.first))
        std::tie(time_name, clues.is_time_selected) = std::pair(asked.first, true);
    }
    clues.order = options.axis_order;
    heeds.axis_order = true;

    IndexRoles roles = axes ? find_roles(lead, clues) : find_mesh_roles(lead, coordinates, clues);
    if (roles.doubt) say(*roles.doubt);
    if (axes) set_grid(lead, roles, clues.axes, has_spacing || options.spacing);
    const std::size_t at = roles.letters.find('t');
    const std::size_t time =
        at == std::string::npos ? 0 : select_along(time_name, lead.shape[at], options, *this);
    if (time_values.size() == times.count) times.values = std::move(time_values);
    if (!axes)
      roles.centering =
          set_array_mesh(*this, lead, roles.letters, coordinates, time, options.axis_order);
    for (StoredArray& array : grids) {
      // A checksum covers all the times, and a series has checked it with its first.
      if (options.series && time > 0) array.has_checksum = false;
      const std::optional<std::string> letters = roles_beside(array, lead, roles.letters);
      if (!letters) continue;
      add(array, *letters, roles.centering, time);
      arrays.back().unit = column_of(array.name).unit;
    }
  }

 private:
  [[noreturn]] static void refuse_gridless(const Arrays& all) {
    std::string listing;
    for (const StoredArray& array : all) listing += "\n  " + described(array);
    throw InputError(failure(
        "no_vectors", "it holds no grid of vectors, which has a shape such as (nz, ny, nx, 3){}{}",
        all.empty() ? "" : ". It holds:", listing));
  }

  void set_grid(const StoredArray& lead, const IndexRoles& roles,
                const std::array<AxisPoints, 3>& axes, bool has_spacing) {
    std::vector<char> bare;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t index = roles.letters.find("xyz"[axis]);
      if (!axes[axis].values.empty()) {
        set_axis(grid, axis, axes[axis].values);
      } else if (index != std::string::npos && lead.shape[index] > 1) {
        grid.shape[axis] = lead.shape[index] + (roles.centering == Centering::cells ? 1 : 0);
        bare.push_back("xyz"[axis]);
      }
    }
    if (roles.centering == Centering::cells) {
      say(note("cell_edges",
               "there is one more coordinate than values, so the values are on cells"));
    }
    if (!bare.empty() && !has_spacing) warn_of_unit_spacing(bare);
  }

  void set_unit(const CoordinateArrays& coordinates) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (coordinates[axis]) evidence.names[axis] = column_of(coordinates[axis]->name).name;
    }
    for (std::size_t axis = 0; axis < 3 && polar_axes_among(evidence.names); ++axis) {
      if (coordinates[axis]) axis_units[axis] = column_of(coordinates[axis]->name).unit;
    }
    if (!coordinates[0]) return;
    const Column x = column_of(coordinates[0]->name);
    unit = x.unit;
    if (is_geographic(x.name)) declared = Coordinates::lonlat;
  }
};

std::unique_ptr<FieldSource> field_of_arrays(const FileHead& head, Arrays arrays,
                                             const ReadOptions& options) {
  if (auto staggered = open_staggered(arrays, options)) return staggered;
  const CoordinateArrays coordinates = take_coordinates(arrays);
  const Arrays columns = as_columns(arrays, coordinates);
  if (columns.empty()) return std::make_unique<NumpyField>(arrays, coordinates, options);
  return field_of_table(table_of_arrays(head.path.string(), columns), options);
}

}  // namespace

std::unique_ptr<FieldSource> open_numpy(const FileHead& head, const ReadOptions& options) {
  NumpyFile file = open_numpy_file(head.path);
  std::unique_ptr<FieldSource> source;
  try {
    source = field_of_arrays(head, std::move(file.arrays), options);
  } catch (const InputError& error) {
    // The arrays that were left out may well be the vectors.
    throw InputError(with_left_out(error.message(), file.left_out));
  }
  for (const Message& reason : file.left_out) source->say(reason);
  return source;
}

}  // namespace clabi::detail
