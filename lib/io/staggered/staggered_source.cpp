// Hands over the values on faces at the points where those faces begin, as Support has it.

#include <fmt/ranges.h>

#include <algorithm>

#include "field/axes.hpp"
#include "io/coordinates/axis_names.hpp"
#include "io/fields/choose_vectors.hpp"
#include "io/fields/selection.hpp"
#include "io/fields/units.hpp"
#include "io/series/variable_times.hpp"
#include "io/staggered/face_axis.hpp"
#include "io/staggered/face_layout.hpp"
#include "io/staggered/staggered.hpp"
#include "io/variables/directions.hpp"
#include "io/variables/open_pmd.hpp"
#include "io/variables/packing.hpp"
#include "io/variables/polar_dimensions.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

class StaggeredSource : public FieldSource {
 public:
  StaggeredSource(std::unique_ptr<VariableFile> file, const GridVectors& vectors, FaceLayout layout,
                  const ReadOptions& options)
      : file_(std::move(file)),
        layout_(std::move(layout)),
        heeds_ranges_(lower_case(options.mask) != "none") {
    is_staggered = true;
    const Variable& first = *vectors.variables.front();
    // Opening checks the declared size, before the axes take memory for it.
    file_->open(first, product_of(first.shape()), 0);
    heeds.axis_order = first.dimensions.back().name.empty();
    if (layout_.doubt) say(*layout_.doubt);
    evidence.names = layout_.axis_names;
    select(options);
    place_axes(options);
    if (declared != Coordinates::lonlat) take_declarations(*file_, first, evidence);
    if (options.series) times = variable_times(*file_, first, layout_.cells);
    for (const Variable* component : vectors.variables) {
      default_vectors.push_back(arrays.size());
      add(*component, true);
    }
    for (const Variable& variable : file_->variables) {
      if (std::ranges::count(vectors.variables, &variable) == 0) add(variable, false);
    }
    refuse_faces_as_arrays(options);
    if (!polar_axes_among(evidence.names))
      follow_directions(*file_, vectors, layout_.cells, options, *this);
    component_axes = layout_.component_axes;
  }

  void read(std::size_t array, const NumberSink& sink) override {
    const Laid& laid = laid_.at(array);
    Unpacker unpacker(*file_, *laid.variable,
                      !heeds_ranges_                   ? Unpacker::Range::ignored
                      : array < default_vectors.size() ? Unpacker::Range::heeded_with_either_sign
                                                       : Unpacker::Range::heeded);
    std::vector<double> numbers;
    const NumberSink keep = copy_into(numbers);
    file_->read(*laid.variable, laid.slab, std::nullopt, unpacker.before(keep));
    for (const Message& message : unpacker.counted_messages()) say(message);
    std::vector<double> row(laid.offsets[0].size());
    std::size_t first = 0;
    for (const std::size_t k : laid.offsets[2]) {
      for (const std::size_t j : laid.offsets[1]) {
        for (std::size_t i = 0; i < row.size(); ++i) row[i] = numbers[laid.offsets[0][i] + j + k];
        sink(first, row);
        first += row.size();
      }
    }
  }

  std::unique_ptr<TileReader> tiles(std::size_t /*array*/, std::size_t /*cache*/) override {
    throw ReadOnlyWhole("it is staggered");
  }

 private:
  struct Laid {
    const Variable* variable;
    Slab slab;
    /// Gives the place in the slab of each value along x, y and z.
    std::array<std::vector<std::size_t>, 3> offsets{{{0}, {0}, {0}}};
  };

  void select(const ReadOptions& options) {
    for (std::size_t d = 0; d < layout_.cells.size(); ++d) {
      GridDimension& own = layout_.cells[d];
      const std::string numbered = fmt::format("dim{}", d);
      if (own.label.empty() && !options.select.contains(numbered)) {
        const auto axis = static_cast<std::size_t>(own.role);
        own.label = !is_spatial(own.role)          ? "time"
                    : evidence.names[axis].empty() ? std::string{"xyz"[axis]}
                                                   : evidence.names[axis];
      }
      if (own.label.empty() || dimensions.contains(own.label)) own.label = numbered;
      dimensions[own.label] = own.size;
      own.index = is_spatial(own.role) ? selected_index(options, own.label, own.size)
                                       : index_or_first(options, own.label, own.size, *this);
    }
    check_selection(options, *this);
  }

  const Variable* list_along(std::size_t d) const {
    const Variable* centres = layout_.cells[d].position;
    return centres != nullptr ? centres : layout_.faces[d].position;
  }

  void place_axes(const ReadOptions& options) {
    const bool has_polar_names = polar_axes_among(evidence.names).has_value();
    for (std::size_t d = 0; d < layout_.cells.size() && !has_polar_names; ++d) {
      if (layout_.cells[d].role <= Role::y && list_along(d) != nullptr &&
          is_geographic(*list_along(d))) {
        declared = Coordinates::lonlat;
      }
    }
    const bool is_map = declared == Coordinates::lonlat;
    std::vector<std::string> bare;
    for (std::size_t d = 0; d < layout_.cells.size(); ++d) {
      GridDimension& cells = layout_.cells[d];
      if (!is_spatial(cells.role)) continue;
      const auto axis = static_cast<std::size_t>(cells.role);
      const bool is_level =
          list_along(d) != nullptr && list_along(d)->attributes.contains("positive");
      const bool may_be_periodic = !is_map && !has_polar_names && !is_level;
      axes_[axis] = staggered_axis(*file_, cells, layout_.faces[d], may_be_periodic, *this);
      std::vector<double>& edges = axes_[axis].edges;
      for (double& edge : edges) edge = is_map && axis == 1 ? std::clamp(edge, -90.0, 90.0) : edge;
      set_axis(grid, axis, edges);
      cells.position = list_along(d);
      cells.coordinates = edges;
      axis_units[axis] = is_map && axis < 2 ? std::string(degrees_of_arc) : unit_of(cells.position);
      if (is_map) evidence.names[axis] = std::array{"lon", "lat", "level"}[axis];
      if (cells.position == nullptr && !take_spacing(axis) && edges.size() > 1)
        bare.push_back(printable(cells.label));
    }
    if (!is_map) unit = axis_units[grid.shape[0] > 1 ? 0 : 1];
    if (bare.empty() || options.spacing) return;
    say(warning("no_coordinates",
                "the file has no coordinates for {}, so the spacing is 1; {} and {} set it",
                fmt::to_string(fmt::join(bare, ", ")), Option{"spacing"}, Option{"origin"}));
  }

  /// Gives an axis's number from a small variable or an attribute of the file.
  std::optional<double> number_named(const std::string& name, std::size_t axis) {
    std::vector<double> numbers = file_->groups[""].numbers(name);
    const Variable* variable = file_->find(name);
    if (variable != nullptr && product_of(variable->shape()) <= 3) {
      numbers.resize(product_of(variable->shape()));
      file_->open(*variable, numbers.size(), 0)(all_of(*variable), numbers);
    }
    if (numbers.empty()) return std::nullopt;
    return numbers[std::min(axis, numbers.size() - 1)];
  }

  bool take_spacing(std::size_t axis) {
    std::optional<double> spacing = number_named({'d', "xyz"[axis]}, axis);
    if (!spacing) spacing = number_named("spacing", axis);
    if (!spacing) spacing = number_named("dx", axis);
    grid.spacing[axis] = spacing.value_or(1);
    grid.origin[axis] =
        grid.origin[axis] * grid.spacing[axis] + number_named("origin", axis).value_or(0);
    return spacing.has_value();
  }

  /// Lists a variable that lies on the cells, or on the faces across one axis. It may lack the
  /// first dimensions, if those are not traced.
  void add(const Variable& variable, bool is_component) {
    const std::size_t rank = variable.dimensions.size();
    if (rank < 2 || rank > layout_.cells.size()) return;
    const std::size_t skipped = layout_.cells.size() - rank;
    std::vector<std::size_t> crossed;
    for (std::size_t d = 0; d < layout_.cells.size(); ++d) {
      const GridDimension& cells = layout_.cells[d];
      if (d < skipped && is_spatial(cells.role) && !cells.index && cells.size > 1) return;
      if (d < skipped || is_same(variable.dimensions[d - skipped], cells)) continue;
      if (!is_same(variable.dimensions[d - skipped], layout_.faces[d])) return;
      crossed.push_back(d);
    }
    if (crossed.size() > 1) return;
    const Centering centering =
        is_component || !crossed.empty() ? Centering::points : Centering::cells;
    const auto shape = sample_shape(grid, centering);
    Laid laid{&variable, all_of(variable)};
    for (std::size_t d = layout_.cells.size(), stride = 1; d-- > skipped;) {
      const GridDimension& cells = layout_.cells[d];
      const auto axis = static_cast<std::size_t>(cells.role);
      const bool is_crossed = !crossed.empty() && crossed[0] == d;
      if (cells.index) {
        laid.slab.start[d - skipped] = is_crossed ? axes_[axis].faces[0] : *cells.index;
        laid.slab.count[d - skipped] = 1;
        continue;
      }
      const std::size_t last = sample_shape(grid, Centering::cells)[axis] - 1;
      laid.offsets[axis].resize(shape[axis]);
      for (std::size_t i = 0; i < shape[axis]; ++i) {
        laid.offsets[axis][i] = stride * (is_crossed ? axes_[axis].faces[i]
                                                     : axes_[axis].first_cell + std::min(i, last));
      }
      stride *= laid.slab.count[d - skipped];
    }
    arrays.push_back({variable.name, 1, centering, false, unit_of(&variable)});
    laid_.push_back(std::move(laid));
  }

  void refuse_faces_as_arrays(const ReadOptions& options) const {
    std::vector<std::string> names = options.arrays;
    names.push_back(options.mask);
    for (const std::string& name : names) {
      if (name.empty() || !has_array(*this, name)) continue;
      if (arrays[array_named(*this, name)].centering == Centering::cells) continue;
      throw InputError(failure("staggered_components",
                               "{} lies on faces, and so can only be one of the {}; name an array "
                               "that lies on cells",
                               quote(name), Option{"vectors"}));
    }
  }

  std::unique_ptr<VariableFile> file_;
  FaceLayout layout_;
  bool heeds_ranges_;
  std::array<StaggeredAxis, 3> axes_;
  std::vector<Laid> laid_;
};

}  // namespace

std::unique_ptr<FieldSource> open_staggered(std::unique_ptr<VariableFile>& file,
                                            const ReadOptions& options) {
  GridVectors vectors;
  try {
    vectors = find_components(*file, options.vectors);
  } catch (const InputError&) {
    // The reader of plain grids tells the user why.
    return nullptr;
  }
  const auto is_with_first = [&](const Variable* other) {
    return share_grid(*vectors.variables.front(), *other);
  };
  if (std::ranges::all_of(vectors.variables, is_with_first) ||
      is_open_pmd(*file, *vectors.variables.front())) {
    return nullptr;
  }
  std::optional<FaceLayout> layout = find_face_layout(*file, vectors, options);
  if (!layout) return nullptr;
  return std::make_unique<StaggeredSource>(std::move(file), vectors, std::move(*layout), options);
}

}  // namespace clabi::detail
