// VTKHDF images, rectilinear grids and structured grids.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "field/axes.hpp"
#include "field/storage.hpp"
#include "io/fields/aligned_points.hpp"
#include "io/fields/refusals.hpp"
#include "io/fields/selection.hpp"
#include "io/formats.hpp"
#include "io/variables/variable_tiles.hpp"
#include "io/vtk/vtk_conventions.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

class VtkHdf : public FieldSource {
 public:
  VtkHdf(std::unique_ptr<VariableFile> file, const ReadOptions& options)
      : file_(std::move(file)), root_(file_->groups.at("VTKHDF")) {
    std::string kind = root_.text("Type");
    // The first version had no Type.
    if (kind.empty()) kind = root_.contains("WholeExtent") ? "ImageData" : "UnstructuredGrid";
    if (kind != "ImageData" && kind != "RectilinearGrid" && kind != "StructuredGrid") {
      throw InputError(unsupported_dataset(kind));
    }
    choose_step(options);
    if (kind == "ImageData") {
      place_image();
    } else {
      const auto n = integers("Dimensions", 3);
      set_extent(grid, {0, n[0] - 1, 0, n[1] - 1, 0, n[2] - 1});
    }
    list_arrays("VTKHDF/PointData", Centering::points);
    list_arrays("VTKHDF/CellData", Centering::cells);
    if (kind == "RectilinearGrid") place_axes();
    if (kind == "StructuredGrid") place_points();
    add_vtk_masks(*this);
  }

  void read(std::size_t array, const NumberSink& sink) override {
    const auto& [variable, slab] = stored_.at(array);
    file_->read(*variable, slab, std::nullopt, sink);
  }

  AxisSequence order(std::size_t /*array*/) const override { return order_; }

  std::unique_ptr<TileReader> tiles(std::size_t array, std::size_t cache) override {
    GridSlab part{stored_.at(array).first, stored_[array].second, std::nullopt, order_};
    for (std::size_t d = 0; d < part.slab.count.size() && arrays[array].components > 1; ++d) {
      if (part.slab.count[d] > 1) part.components = d;
    }
    return variable_tiles(*file_, part, sample_shape(grid, arrays[array].centering), cache);
  }

  bool prefers_tiles(std::size_t array) override {
    return file_->plain(*stored_.at(array).first).has_value();
  }

 private:
  std::vector<double> numbers(const char* key, std::size_t count, std::vector<double> usual) const {
    std::vector<double> found = root_.contains(key) ? root_.numbers(key) : std::move(usual);
    if (found.size() == count) return found;
    throw InputError(
        failure("malformed_file", "the attribute {} of 'VTKHDF' needs {} numbers", key, count));
  }

  std::vector<std::int64_t> integers(const char* key, std::size_t count) const {
    std::vector<std::int64_t> found;
    for (const double number : numbers(key, count, {})) {
      if (!(std::abs(number) <= INT32_MAX)) {
        throw InputError(
            failure("malformed_file", "the attribute {} of 'VTKHDF' has {}", key, number));
      }
      found.push_back(static_cast<std::int64_t>(number));
    }
    return found;
  }

  const Variable& required(const std::string& name) const {
    const Variable* variable = file_->find("VTKHDF/" + name);
    if (variable == nullptr)
      throw InputError(failure("malformed_file", "it has no dataset {}", quote("VTKHDF/" + name)));
    return *variable;
  }

  void choose_step(const ReadOptions& options) {
    if (!file_->groups.contains("VTKHDF/Steps")) return;
    dimensions["time"] = product_of(required("Steps/Values").shape());
    if (dimensions["time"] == 0)
      throw InputError(failure("malformed_file", "it has no time steps"));
    check_selection(options, *this);
    step_ = index_or_first(options, "time", dimensions["time"], *this);
  }

  /// Where this step's share of a dataset begins, by one of the tables under Steps.
  std::size_t offset_in(const std::string& table, std::size_t usual) {
    const Variable* offsets = file_->find("VTKHDF/Steps/" + table);
    if (!step_ || offsets == nullptr) return usual;
    std::vector<double> starts;
    file_->read(*offsets, all_of(*offsets), std::nullopt, copy_into(starts));
    if (*step_ >= starts.size() || !(starts[*step_] >= 0 && starts[*step_] < 0x1p53)) {
      throw InputError(
          failure("malformed_file", "{} has no offset for step {}", quote(offsets->name), *step_));
    }
    return static_cast<std::size_t>(starts[*step_]);
  }

  /// The slab with a value for each of the grid's points or cells, and its components. Writers
  /// differ in whether they keep a dimension of size 1.
  std::pair<Slab, std::size_t> slab_of(const Variable& variable, Centering centering,
                                       const std::string& offsets) {
    const auto samples = sample_shape(grid, centering);
    Sizes expected(samples.rbegin(), samples.rend());
    std::erase(expected, 1);
    const auto components_of = [&](Sizes sizes) -> std::size_t {
      std::erase(sizes, 1);
      if (sizes == expected) return 1;
      const bool has_one_more = sizes.size() == expected.size() + 1 &&
                                std::equal(expected.begin(), expected.end(), sizes.begin());
      return has_one_more && sizes.back() <= most_components ? sizes.back() : 0;
    };
    Slab slab = all_of(variable);
    if (step_ && !slab.count.empty()) {
      Slab one = slab;
      one.count.front() = 1;
      if (const std::size_t components = components_of(one.count); components > 0) {
        // VTK counts some offsets in steps and some in values.
        const std::size_t offset = offset_in(offsets, *step_);
        one.start.front() = offset < slab.count.front() ? offset : offset / product_of(expected);
        if (one.start.front() < slab.count.front()) return {one, components};
      }
    }
    if (const std::size_t components = components_of(slab.count); components > 0) {
      return {slab, components};
    }
    throw InputError(failure("malformed_file", "{} has {} values, which do not suit {} {}{}",
                             quote(variable.name), fmt::to_string(fmt::join(slab.count, " x ")),
                             fmt::to_string(fmt::join(samples.rbegin(), samples.rend(), " x ")),
                             centering == Centering::cells ? "cells" : "points",
                             step_ ? fmt::format(" at step {}", *step_) : ""));
  }

  void place_image() {
    std::ranges::copy(numbers("Origin", 3, {0, 0, 0}), grid.origin.begin());
    std::ranges::copy(numbers("Spacing", 3, {1, 1, 1}), grid.spacing.begin());
    const auto d = numbers("Direction", 9, {1, 0, 0, 0, 1, 0, 0, 0, 1});
    grid.direction = {{{d[0], d[1], d[2]}, {d[3], d[4], d[5]}, {d[6], d[7], d[8]}}};
    Extent extent{};
    std::ranges::copy(integers("WholeExtent", extent.size()), extent.begin());
    set_extent(grid, extent);
  }

  void place_axes() {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::string name = fmt::format("{}Coordinates", "XYZ"[axis]);
      const Variable& variable = required(name);
      const Slab slab{{offset_in(name + "Offsets", 0)}, {grid.shape[axis]}};
      if (variable.dimensions.size() != 1 || variable.shape()[0] < slab.start[0] + slab.count[0]) {
        throw InputError(
            failure("malformed_file", "{} needs {} numbers", quote(variable.name), slab.count[0]));
      }
      std::vector<double> coordinates;
      file_->read(variable, slab, std::nullopt, copy_into(coordinates));
      set_axis(grid, axis, std::move(coordinates));
    }
  }

  void place_points() {
    const Variable& points = required("Points");
    const auto stored = slab_of(points, Centering::points, "PointOffsets");
    if (stored.second != 3)
      throw InputError(failure("malformed_file", "{} needs three components", quote(points.name)));
    order_ = align_points(grid, [&](const NumberSink& sink) {
      file_->read(points, stored.first, std::nullopt, sink);
    });
  }

  void list_arrays(const std::string& group, Centering centering) {
    for (const Variable& variable : file_->variables) {
      if (group_of(variable.name) != group + "/") continue;
      const std::string name = leaf_of(variable.name);
      auto [slab, components] = slab_of(variable, centering, leaf_of(group) + "Offsets/" + name);
      const bool is_active = file_->groups[group].text("Vectors") == name ||
                             lower_case(variable.attributes.text("Attribute")) == "vectors";
      arrays.push_back({name, components, centering, is_active});
      stored_.emplace_back(&variable, std::move(slab));
    }
  }

  std::unique_ptr<VariableFile> file_;
  const VariableAttributes& root_;
  std::optional<std::size_t> step_;
  AxisSequence order_{0, 1, 2};
  std::vector<std::pair<const Variable*, Slab>> stored_;
};

}  // namespace

std::unique_ptr<FieldSource> open_vtk_hdf(std::unique_ptr<VariableFile> file,
                                          const ReadOptions& options) {
  return std::make_unique<VtkHdf>(std::move(file), options);
}

}  // namespace clabi::detail
