// A field from the variables of a NetCDF or HDF5 file.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "field/axes.hpp"
#include "io/fields/refusals.hpp"
#include "io/fields/units.hpp"
#include "io/formats.hpp"
#include "io/variables/grid_dimensions.hpp"
#include "io/variables/packing.hpp"
#include "io/variables/variable_tiles.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

std::string unit_of(const Variable* variable) {
  if (variable == nullptr) return {};
  const std::string unit = variable->attributes.text("units");
  return unit.empty() ? variable->attributes.text("unit") : unit;
}

class VariableSource : public FieldSource {
 public:
  VariableSource(std::unique_ptr<VariableFile> file, const ReadOptions& options)
      : file_(std::move(file)), heeds_ranges_(lower_case(options.mask) != "none") {
    declare_numbered_axes(*file_);
    vectors_ = find_grid_vectors(*file_, options.vectors);
    follow_component_labels(*file_, vectors_, *this);
    const Variable& first = *vectors_.variables.front();
    if (first.attributes.contains("mesh") && first.attributes.contains("location")) {
      throw InputError(unstructured_grid(quote(first.name) + " lies on a UGRID mesh"));
    }
    grid_dimensions_ = grid_dimensions(*file_, vectors_, options, *this);
    if (!is_on_the_globe()) refuse_declared_systems(first);
    place_axes(options);
    list_arrays();
    if (component_count() > 1) check_components();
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

  void refuse_declared_systems(const Variable& first) {
    const auto check = [](const VariableAttributes& attributes) {
      for (const auto& attribute : attributes) {
        const std::string& key = attribute.first;
        if (declares_system(key)) refuse_declared_system(key, attributes.text(key));
      }
    };
    check(first.attributes);
    for (const auto& [group, attributes] : file_->groups) {
      if (group.empty() || first.name.starts_with(group + "/")) check(attributes);
    }
  }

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

  /// Returns whether the file has a spacing.
  bool take_origin_and_spacing(std::size_t rank) {
    const std::vector<double> spacing = numbers_named("spacing", rank);
    if (spacing.empty()) return false;
    std::ranges::copy(spacing, grid.spacing.begin());
    std::ranges::copy(numbers_named("origin", rank), grid.origin.begin());
    say(note("spacing_order_guessed",
             "the file's spacing and origin are taken in the order x, y, z; {} and {} replace them",
             Option{"spacing"}, Option{"origin"}));
    return true;
  }

  void place_axes(const ReadOptions& options) {
    std::vector<std::string> bare;
    std::size_t rank = 0;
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
    if (bare.size() == rank && take_origin_and_spacing(rank)) bare.clear();
    if (!bare.empty() && !options.spacing) {
      say(note("no_coordinates",
               "the file has no coordinates for {}, so the spacing is 1; {} and {} set it",
               fmt::to_string(fmt::join(bare, ", ")), Option{"spacing"}, Option{"origin"}));
    }
    unit = unit_of(position(grid.shape[0] > 1 ? Role::x : Role::y));
    if (is_on_the_globe()) say(flat_globe());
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
      arrays.push_back({variable.name, components, Centering::points, false, unit_of(&variable)});
      stored_.push_back(std::move(*stored));
    }
    for (const Variable* variable : vectors_.variables) {
      if (!places.contains(variable)) {
        throw InputError(quote(variable->name) +
                         " does not lie on the grid of the first component");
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
      say(note("component_dimension_guessed",
               "the components of {} ({}) are taken to lie along dim{}", quote(first.name),
               fmt::to_string(fmt::join(first.shape(), " x ")), *d));
    }
    const bool is_3d = component_count() == 3 && grid.shape[2] > 1;
    for (const Role role : {Role::x, Role::y}) {
      const GridDimension* d = along(role);
      if (component_count() == 3 || !vectors_.begin_with_x_and_y || grid.shape[2] == 1 ||
          d == nullptr || !(d->index || (d->size == 1 && !d->name.empty()))) {
        continue;
      }
      throw InputError(
          phrase("the vectors have only x and y components, which do not lie in a slice at one {}; "
                 "select along {} instead, or name the two that do with {}",
                 printable(d->label), printable(along(Role::z)->label), Option{"vectors"}));
    }
    if (component_count() == 2 && std::ranges::count(grid.shape, 1) == 0) {
      const std::string level = printable(along(Role::z)->label);
      say(note("no_third_component",
               "the vectors have no third component, so each line keeps its {}; {} reads one plane",
               level, Option{"select", "INDEX", level}));
    }
    for (const Role role : {Role::y, Role::z}) {
      const std::string other = unit_of(position(role));
      if (grid.shape[static_cast<std::size_t>(role)] == 1 ||
          (role == Role::z && !is_3d && grid.shape[0] > 1 && grid.shape[1] > 1))
        continue;
      if (!lengths_differ(unit, other) && !(role == Role::z && is_on_the_globe())) continue;
      say(warning(
          "units_disagree",
          "the units of the axes disagree ({} against {} for {}), so the lines' slopes are wrong; "
          "give {} in one unit, or {} one plane",
          quote(unit), quote(other), printable(along(role)->label), Option{"spacing"},
          Option{"select"}));
    }
    if (is_3d) check_vertical_sense();
  }

  /// Depth grows downward, and a vertical velocity seldom does.
  void check_vertical_sense() {
    const Variable* z = position(Role::z);
    if (z == nullptr || lower_case(z->attributes.text("positive")) != "down") return;
    const VariableAttributes& w = vectors_.variables.back()->attributes;
    const std::string sense = lower_case(w.text("standard_name") + w.text("long_name"));
    reverses_z = contains(sense, "upward") || lower_case(w.text("positive")) == "up";
    if (reverses_z) {
      say(note("vertical_reversed", "{} grows downward, so the upward component is reversed",
               quote(z->name)));
    } else if (metres_in(unit_of(z)) && !contains(sense, "downward")) {
      say(warning("vertical_sense_guessed",
                  "{} grows downward, and the third component is taken to "
                  "point down too; if it points up, give it the attribute positive = \"up\"",
                  quote(z->name)));
    }
  }

  std::unique_ptr<VariableFile> file_;
  GridVectors vectors_;
  bool heeds_ranges_;
  std::vector<GridDimension> grid_dimensions_;
  std::vector<GridSlab> stored_;
};

}  // namespace

std::unique_ptr<FieldSource> open_variables(std::unique_ptr<VariableFile> file,
                                            const ReadOptions& options) {
  return std::make_unique<VariableSource>(std::move(file), options);
}

std::unique_ptr<FieldSource> open_netcdf(InputFile file, const ReadOptions& options) {
  return std::make_unique<VariableSource>(open_netcdf_classic(std::move(file)), options);
}

std::unique_ptr<FieldSource> open_hdf5([[maybe_unused]] const std::string& path,
                                       [[maybe_unused]] const ReadOptions& options) {
#ifdef CLABI_HDF5_LIBRARY
  std::unique_ptr<VariableFile> file = open_hdf5_file(path);
  if (file->groups.contains("VTKHDF")) return open_vtk_hdf(std::move(file), options);
  return std::make_unique<VariableSource>(std::move(file), options);
#else
  throw InputError(optional_hdf5.missing_for("its format"));
#endif
}

}  // namespace clabi::detail
