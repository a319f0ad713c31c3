// A field from the variables of a NetCDF or HDF5 file.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "field/axes.hpp"
#include "io/coordinates/axis_names.hpp"
#include "io/fields/refusals.hpp"
#include "io/fields/units.hpp"
#include "io/formats.hpp"
#include "io/models/models.hpp"
#include "io/series/variable_times.hpp"
#include "io/staggered/staggered.hpp"
#include "io/variables/curvilinear_dimensions.hpp"
#include "io/variables/directions.hpp"
#include "io/variables/foreign_grids.hpp"
#include "io/variables/grid_dimensions.hpp"
#include "io/variables/open_pmd.hpp"
#include "io/variables/packing.hpp"
#include "io/variables/polar_dimensions.hpp"
#include "io/variables/variable_tiles.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

class VariableSource : public FieldSource {
 public:
  VariableSource(std::unique_ptr<VariableFile> file, const ReadOptions& options)
      : file_(std::move(file)), heeds_ranges_(lower_case(options.mask) != "none") {
    declare_numbered_axes(*file_);
    declare_open_pmd(*file_, options);
    vectors_ = find_grid_vectors(*file_, options.vectors);
    follow_component_labels(*file_, vectors_, *this);
    const Variable& first = *vectors_.variables.front();
    if (first.attributes.contains("mesh") && first.attributes.contains("location")) {
      throw InputError(unstructured_grid(quote(first.name) + " lies on a UGRID mesh"));
    }
    check_open_pmd_geometry(*file_, first);
    if (auto curvilinear = curvilinear_dimensions(*file_, vectors_, options, *this)) {
      grid_dimensions_ = std::move(curvilinear->all);
      centering_ = curvilinear->centering;
    } else {
      grid_dimensions_ = grid_dimensions(*file_, vectors_, options, *this);
    }
    if (!is_on_the_globe()) take_declarations(*file_, first, evidence);
    if (!mesh && component_count() > 1) refuse_foreign_grids(*file_, grid_dimensions_);
    if (!mesh) place_axes(options);
    if (options.series) times = variable_times(*file_, first, grid_dimensions_);
    list_arrays();
    if (component_count() == 1) return;
    check_components();
    if (!mesh && component_count() <= 3 && (!has_polar_axes() || is_on_the_globe()))
      follow_directions(*file_, vectors_, grid_dimensions_, options, *this);
    tell_of_missing_values();
  }

  void read(std::size_t array, const NumberSink& sink) override {
    const GridSlab& stored = stored_.at(array);
    Unpacker unpacker = unpacker_of(array);
    file_->read(*stored.variable, stored.slab, stored.components, unpacker.before(sink));
    for (const Message& message : unpacker.counted_messages()) say(message);
  }

  AxisSequence order(std::size_t array) const override { return stored_.at(array).order; }

  std::unique_ptr<TileReader> tiles(std::size_t array, std::size_t cache) override {
    const Unpacker unpacker = unpacker_of(array);
    for (const Message& message : unpacker.uncounted_messages()) say(message);
    return unpacker.after(variable_tiles(*file_, stored_.at(array), grid.shape, cache));
  }

  /// Tiles do not count the values that are out of range, so a variable with a range is read whole.
  bool prefers_tiles(std::size_t array) override {
    return !unpacker_of(array).has_range() && file_->plain(*stored_.at(array).variable);
  }

 private:
  Unpacker unpacker_of(std::size_t array) const {
    using enum Unpacker::Range;
    const Variable* variable = stored_.at(array).variable;
    const bool is_chosen =
        component_count() > 1 && std::ranges::count(vectors_.variables, variable) > 0;
    return {*file_, *variable,
            !heeds_ranges_ ? ignored
            : is_chosen    ? heeded_with_either_sign
                           : heeded};
  }

  const GridDimension* along(Role role) const {
    const auto found = std::ranges::find(grid_dimensions_, role, &GridDimension::role);
    return found == grid_dimensions_.end() ? nullptr : &*found;
  }

  const Variable* position(Role role) const {
    return along(role) != nullptr ? along(role)->position : nullptr;
  }

  bool is_on_the_globe() const {
    return std::ranges::any_of(std::array{position(Role::x), position(Role::y)},
                               [](const Variable* v) { return v != nullptr && is_geographic(*v); });
  }

  std::size_t component_count() const {
    const auto& d = vectors_.component_dimension;
    return d ? vectors_.variables.front()->dimensions[*d].size : vectors_.variables.size();
  }

  bool has_polar_axes() const { return polar_axes_among(evidence.names).has_value(); }

  /// The numbers of this name: an attribute of the vectors or of a group above them, or a dataset.
  std::vector<double> numbers_named(const std::string& key, std::size_t rank) {
    const Variable& first = *vectors_.variables.front();
    std::vector<double> numbers = first.attributes.numbers(key);
    for (const auto& [group, attributes] : file_->groups) {
      if (numbers.empty() && (group.empty() || first.name.starts_with(group + "/")))
        numbers = attributes.numbers(key);
    }
    for (const std::string& name : {group_of(first.name) + key, key}) {
      const Variable* variable = file_->find(name);
      if (!numbers.empty() || variable == nullptr || product_of(variable->shape()) > 3) continue;
      numbers.resize(product_of(variable->shape()));
      file_->open(*variable, numbers.size(), 0)(all_of(*variable), numbers);
    }
    if (numbers.size() == 1) numbers.resize(rank, numbers.front());
    return numbers.size() == rank || numbers.size() == 3 ? numbers : std::vector<double>{};
  }

  /// Takes `spacing` and `origin` from the file. Returns whether it has a spacing.
  bool take_origin_and_spacing(std::size_t rank, const ReadOptions& options) {
    const std::vector<double> spacing = numbers_named("spacing", rank);
    if (spacing.empty()) return false;
    const std::vector<double> origin = numbers_named("origin", rank);
    // Two numbers are those of the plane's own axes.
    const auto place = [&](const std::vector<double>& numbers, Point& to) {
      for (std::size_t axis = 0, i = 0; i < numbers.size(); ++axis) {
        if (numbers.size() == 3 || along(static_cast<Role>(axis)) != nullptr)
          to[axis] = numbers[i++];
      }
    };
    const Point first_index = std::exchange(grid.origin, {});
    place(spacing, grid.spacing);
    place(origin, grid.origin);
    for (std::size_t axis = 0; axis < 3; ++axis)
      grid.origin[axis] += first_index[axis] * grid.spacing[axis];
    const auto varies = [](const std::vector<double>& numbers) {
      return std::ranges::adjacent_find(numbers, std::not_equal_to()) != numbers.end();
    };
    const bool matters =
        (varies(spacing) && !options.spacing) || (varies(origin) && !options.origin);
    say(with_code(
        matters ? Severity::warning : Severity::note,
        matters ? "spacing_order_guessed" : "spacing_from_file",
        phrase(
            "the file's spacing and origin are taken in the order x, y, z; {} and {} replace them",
            Option{"spacing"}, Option{"origin"})));
    return true;
  }

  void place_axes(const ReadOptions& options) {
    std::vector<std::string> bare;
    std::size_t rank = 0;
    bool has_coordinates = false;
    for (const GridDimension& d : grid_dimensions_) {
      if (!is_spatial(d.role)) continue;
      ++rank;
      const auto axis = static_cast<std::size_t>(d.role);
      grid.shape[axis] = d.index ? 1 : d.size;
      grid.origin[axis] = static_cast<double>(d.index.value_or(0));
      if (d.position == nullptr) {
        if (grid.shape[axis] > 1) bare.push_back(printable(d.label));
        continue;
      }
      has_coordinates = true;
      const bool is_arc = axis < 2 && is_geographic(*d.position) && !has_polar_axes();
      axis_units[axis] = is_arc ? std::string(degrees_of_arc) : unit_of(d.position);
      if (is_arc) evidence.names[axis] = axis == 0 ? "lon" : "lat";
      try {
        if (d.coordinates.size() != d.size) check_coordinates(d.coordinates, axis, d.size);
        set_axis(grid, axis, d.index ? std::vector{d.coordinates[*d.index]} : d.coordinates);
      } catch (const InputError& error) {
        throw InputError(phrase("in {}, {}", quote(d.position->name), error.message()));
      }
    }
    if (rank < 2 && component_count() > 1) {
      throw InputError(
          unstructured_grid(quote(vectors_.variables.front()->name) + " is one list of values"));
    }
    unit = unit_of(position(grid.shape[0] > 1 ? Role::x : Role::y));
    if (!has_coordinates && (place_open_pmd(*file_, vectors_, grid_dimensions_, *this) ||
                             take_origin_and_spacing(rank, options))) {
      bare.clear();
    }
    if (!bare.empty() && !options.spacing) {
      say(warning("no_coordinates",
                  "the file has no coordinates for {}, so the spacing is 1; {} and {} set it",
                  fmt::to_string(fmt::join(bare, ", ")), Option{"spacing"}, Option{"origin"}));
    }
    if (is_on_the_globe()) declared = Coordinates::lonlat;
  }

  /// The part of a variable that lies on the grid. Null if the variable lacks a traced dimension,
  /// or has a longer one than 1 that the vectors lack.
  std::optional<GridSlab> on_grid(const Variable& variable,
                                  std::optional<std::size_t> components) const {
    GridSlab stored{&variable, all_of(variable), components, {}};
    std::vector<const GridDimension*> left;
    for (const GridDimension& d : grid_dimensions_) left.push_back(&d);
    std::vector<std::size_t> axes;
    for (std::size_t i = variable.dimensions.size(); i-- > 0;) {
      const Dimension& dimension = variable.dimensions[i];
      if (i == components || dimension.size == 1) continue;
      std::erase_if(left, [](const GridDimension* d) { return d->size == 1; });
      auto match = std::ranges::find(left, dimension.name, &GridDimension::name);
      if (dimension.name.empty() || match == left.end())
        match = left.end() - (left.empty() ? 0 : 1);
      if (match == left.end() || !is_same(**match, dimension)) return std::nullopt;
      if (const std::optional<std::size_t> index = (*match)->index) {
        stored.slab.start[i] = *index;
        stored.slab.count[i] = 1;
      } else {
        axes.push_back(static_cast<std::size_t>((*match)->role));
      }
      left.erase(match);
    }
    if (variable.dimensions.empty()) return std::nullopt;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (std::ranges::count(axes, axis) > 0) continue;
      if (grid.shape[axis] > 1) return std::nullopt;
      axes.push_back(axis);
    }
    std::ranges::copy(axes, stored.order.begin());
    return stored;
  }

  void list_arrays() {
    std::map<const Variable*, std::size_t> places;
    for (const Variable& variable : file_->variables) {
      const bool is_first = &variable == vectors_.variables.front();
      auto stored = on_grid(variable, is_first ? vectors_.component_dimension : std::nullopt);
      if (!stored) stored = on_grid(variable, component_dimension(*file_, variable));
      if (!stored) continue;
      places[&variable] = arrays.size();
      const std::size_t components =
          stored->components ? stored->slab.count[*stored->components] : 1;
      arrays.push_back({variable.name, components, centering_, false, unit_of(&variable)});
      stored_.push_back(std::move(*stored));
    }
    for (const Variable* variable : vectors_.variables) {
      if (!places.contains(variable)) {
        throw InputError(failure("components_mismatch",
                                 "{} does not lie on the grid of the first component",
                                 quote(variable->name)));
      }
      if (vectors_.begin_with_x_and_y && component_count() > 1)
        default_vectors.push_back(places[variable]);
    }
  }

  void check_components() {
    const Variable& first = *vectors_.variables.front();
    if (const auto d = vectors_.component_dimension;
        d && first.dimensions[*d].name.empty() &&
        (*d + 1 < first.dimensions.size() || first.dimensions.front().size <= 3)) {
      say(warning("component_dimension_guessed",
                  "the components of {} ({}) are taken to lie along dim{}", quote(first.name),
                  fmt::to_string(fmt::join(first.shape(), " x ")), *d));
    }
    warn_of_staggering();
    if (!mesh && !has_polar_axes()) check_slice();
  }

  void check_slice() {
    for (const Role role : {Role::x, Role::y}) {
      const GridDimension* d = along(role);
      if (component_count() == 3 || !vectors_.begin_with_x_and_y || grid.shape[2] == 1 ||
          d == nullptr || !(d->index || (d->size == 1 && !d->name.empty()))) {
        continue;
      }
      throw InputError(failure(
          "slice_across_vectors",
          "the vectors have only x and y components, which do not lie in a slice at one {}; "
          "select along {} instead, or name the two that do with {}",
          printable(d->label), printable(along(Role::z)->label), Option{"vectors"}));
    }
    if (component_count() == 2 && std::ranges::count(grid.shape, 1) == 0) {
      const std::string level = printable(along(Role::z)->label);
      say(warning(
          "no_third_component",
          "the vectors have no third component, so each line keeps its {}; {} reads one plane",
          level, Option{"select", "INDEX", level}));
    }
  }

  /// Components may share their dimensions and yet name different points, as in NEMO's files.
  void warn_of_staggering() {
    const auto meshes_of = [&](const Variable& component) {
      std::set<const Variable*> meshes;
      for (const Variable* other : auxiliary_coordinates(*file_, component)) {
        if (other->dimensions.size() > 1 && role_of(*other) <= Role::y) meshes.insert(other);
      }
      return meshes;
    };
    const Variable& first = *vectors_.variables.front();
    const std::set<const Variable*> own = meshes_of(first);
    for (const Variable* component : vectors_.variables) {
      const std::set<const Variable*> other = meshes_of(*component);
      if (own.empty() || other.empty() || own == other) continue;
      say(warning("staggered_components",
                  "{} and {} name different coordinates, but both are traced at the points of the "
                  "first; average each onto the cells' centres",
                  quote(first.name), quote(component->name)));
    }
  }

  void tell_of_missing_values() {
    for (const Variable* component : vectors_.variables) {
      const std::string name = quote(component->name);
      if (const double fill = component->fill.value_or(0);
          fill != 0 && !std::isnan(fill) && !file_->is_netcdf && heeds_ranges_) {
        say(note("masked",
                 "any values of {} that equal its HDF5 fill value, {:g}, are masked; {} keeps them",
                 name, fill, Option{"mask", "none"}));
      }
      if (!file_->has_unmarked_gaps(*component)) continue;
      say(warning("never_written",
                  "parts of {} were never written, and may read as 0; {} ends lines where the "
                  "whole vector is 0",
                  name, Option{"mask", "zero"}));
    }
    if (file_->complex_names.empty()) return;
    say(note("complex_numbers", "{} holds complex numbers, and is passed over",
             quote(file_->complex_names.front())));
  }

  std::unique_ptr<VariableFile> file_;
  GridVectors vectors_;
  bool heeds_ranges_;
  Centering centering_ = Centering::points;
  std::vector<GridDimension> grid_dimensions_;
  std::vector<GridSlab> stored_;
};

}  // namespace

std::unique_ptr<FieldSource> open_variables(std::unique_ptr<VariableFile> file,
                                            const ReadOptions& options) {
  if (auto model = open_model(file, options)) return model;
  if (auto staggered = open_staggered(file, options)) return staggered;
  return std::make_unique<VariableSource>(std::move(file), options);
}

std::unique_ptr<FieldSource> open_netcdf(InputFile file, const ReadOptions& options) {
  return open_variables(open_netcdf_classic(std::move(file)), options);
}

std::unique_ptr<FieldSource> open_hdf5([[maybe_unused]] const std::string& path,
                                       [[maybe_unused]] const ReadOptions& options) {
#ifdef CLABI_HDF5_LIBRARY
  std::unique_ptr<VariableFile> file = open_hdf5_file(path);
  if (file->groups.contains("VTKHDF")) return open_vtk_hdf(std::move(file), options);
  return open_variables(std::move(file), options);
#else
  throw InputError(optional_hdf5.missing_for("its format"));
#endif
}

}  // namespace clabi::detail
