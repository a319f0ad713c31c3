#include "io/models/model_source.hpp"

#include <algorithm>
#include <cmath>

#include "io/fields/selection.hpp"
#include "io/models/levels.hpp"
#include "io/series/variable_times.hpp"
#include "io/variables/packing.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// `select` may call ROMS's ocean_time and NEMO's time_counter just time.
bool is_named_as_time(std::string_view label) { return contains(lower_case(label), "time"); }

}  // namespace

ModelSource::ModelSource(VariableFile& file, GridVectors vectors, const ReadOptions& options)
    : file_(file),
      vectors_(std::move(vectors)),
      heeds_ranges_(lower_case(options.mask) != "none") {}

void ModelSource::choose_slice(const std::vector<Dimension>& horizontal,
                               const ReadOptions& options) {
  for (const Dimension& dimension : u().dimensions) {
    if (std::ranges::count(horizontal, dimension.name, &Dimension::name) > 0) continue;
    const std::string label = leaf_of(dimension.name);
    const bool is_level = counts_levels(file_, dimension);
    dimensions[label] = dimension.size;
    std::optional<std::size_t> index = selected_index(options, label, dimension.size);
    if (!index && is_named_as_time(label)) index = selected_index(options, "time", dimension.size);
    if (!index && is_level && dimension.size > 1) {
      index = surface_level(file_, dimension);
      if (index) {
        say(warning("surface_level",
                    "one level is traced: {} {}, the nearest to the surface of its {}; {} chooses "
                    "another",
                    printable(label), *index, dimension.size,
                    Option{"select", "INDEX", printable(label)}));
      }
    }
    if (!index) index = index_or_first(options, label, dimension.size, *this);
    chosen_.push_back({dimension, label, is_level ? Role::z : Role::other, nullptr, {}, index});
  }
}

std::optional<std::size_t> ModelSource::index_along(const Dimension& dimension) const {
  if (dimension.size == 1) return 0;
  for (const GridDimension& chosen : chosen_) {
    // NEMO names the same levels depthu, depthv, deptht and nav_lev.
    const bool are_levels = chosen.role == Role::z && counts_levels(file_, dimension);
    if (chosen.size == dimension.size && (chosen.name == dimension.name || are_levels))
      return chosen.index;
  }
  return std::nullopt;
}

std::optional<Slab> ModelSource::slab_of(const Variable& variable,
                                         const std::vector<Dimension>& kept) const {
  Slab slab = all_of(variable);
  for (const Dimension& wanted : kept) {
    const auto is_it = [&](const Dimension& own) { return is_same(own, wanted); };
    if (std::ranges::count_if(variable.dimensions, is_it) != 1) return std::nullopt;
  }
  for (std::size_t d = 0; d < variable.dimensions.size(); ++d) {
    const Dimension& own = variable.dimensions[d];
    if (std::ranges::any_of(kept, [&](const Dimension& k) { return is_same(own, k); })) continue;
    const std::optional<std::size_t> index = index_along(own);
    if (!index) return std::nullopt;
    slab.start[d] = *index;
    slab.count[d] = 1;
  }
  return slab;
}

ModelSource::Numbers ModelSource::values_of(const Variable& variable,
                                            const std::vector<Dimension>& kept) {
  const std::optional<Slab> slab = slab_of(variable, kept);
  if (!slab) {
    throw InputError(failure("components_mismatch",
                             "{} does not lie on the grid, the levels and the times of {}",
                             quote(variable.name), quote(u().name)));
  }
  using enum Unpacker::Range;
  const bool is_component = &variable == &u() || &variable == &v();
  const bool is_position = role_of(variable) <= Role::y;
  Unpacker unpacker(file_, variable,
                    !heeds_ranges_ || is_position ? ignored
                    : is_component                ? heeded_with_either_sign
                                                  : heeded);
  const auto is_fastest = [&](const Dimension& own) { return is_same(own, kept.front()); };
  const auto fastest = std::ranges::find_if(variable.dimensions, is_fastest);
  const bool is_transposed = kept.size() == 2 && std::any_of(fastest + 1, variable.dimensions.end(),
                                                             [&](const Dimension& own) {
                                                               return is_same(own, kept.back());
                                                             });
  const auto place = static_cast<std::size_t>(fastest - variable.dimensions.begin());
  Numbers values;
  const NumberSink sink = copy_into(values);
  file_.read(variable, *slab, is_transposed ? std::optional(place) : std::nullopt,
             unpacker.before(sink));
  for (const Message& message : unpacker.counted_messages()) say(message);
  // ADCIRC has a mark of its own for nodes that have fallen dry.
  for (const double dry : variable.attributes.numbers("dry_Value"))
    std::ranges::replace(values, dry, NAN);
  return values;
}

Sheet<double> ModelSource::sheet_in(const Variable& variable, const ModelPlane& plane) {
  return {plane.i.size, plane.j.size, values_of(variable, {plane.i, plane.j})};
}

void ModelSource::add_array(const Variable& variable, Centering centering,
                            std::function<Numbers()> values, std::size_t components) {
  if (&variable == &u() || &variable == &v()) {
    default_vectors.insert(&variable == &u() ? default_vectors.begin() : default_vectors.end(),
                           arrays.size());
  }
  arrays.push_back({variable.name, components, centering, false, unit_of(&variable)});
  values_.push_back(std::move(values));
}

void ModelSource::add_component(const Variable& variable, Centering centering, Numbers values) {
  add_array(variable, centering, [kept = std::move(values)] { return kept; });
}

void ModelSource::refuse_volume(const ReadOptions& options) const {
  if (options.vectors.size() < 3) return;
  const auto level = std::ranges::find(chosen_, Role::z, &GridDimension::role);
  throw InputError(failure(
      "levels_unplaced",
      "three components ask for a volume, but clabi cannot place the levels of this model's grid, "
      "which may follow the terrain; trace one level with {}{}, or interpolate the field to "
      "longitude, latitude and height",
      Option{"vectors", printable(u().name + "," + v().name)},
      level == chosen_.end()
          ? Message{}
          : phrase(" and {}", Option{"select", "INDEX", printable(level->label)})));
}

void ModelSource::finish(std::unique_ptr<VariableFile> file, const ReadOptions& options) {
  owned_ = std::move(file);
  refuse_volume(options);
  ReadOptions rest = options;
  if (std::ranges::any_of(chosen_, is_named_as_time, &GridDimension::label))
    rest.select.erase("time");
  check_selection(rest, *this);
  if (options.series) times = variable_times(file_, u(), chosen_);
}

}  // namespace clabi::detail
