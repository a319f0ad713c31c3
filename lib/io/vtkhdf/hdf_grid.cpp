// VTKHDF images, rectilinear grids and structured grids.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "field/axes.hpp"
#include "field/storage.hpp"
#include "io/variables/variable_tiles.hpp"
#include "io/vtkhdf/hdf_group.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

class VtkHdfGrid : public FieldSource {
 public:
  VtkHdfGrid(HdfGroup group, const ReadOptions& options)
      : group_(std::move(group)), file_(group_.file) {
    const std::string kind = group_.kind();
    group_.choose_step(options, *this);
    if (kind == "ImageData") {
      place_image();
    } else {
      const auto n = group_.integers("Dimensions", 3);
      set_extent(grid, {0, n[0] - 1, 0, n[1] - 1, 0, n[2] - 1});
    }
    list_arrays(Centering::points);
    list_arrays(Centering::cells);
    if (kind == "RectilinearGrid") place_axes();
    if (kind == "StructuredGrid") place_points(options);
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
    if (group_.step && !slab.count.empty()) {
      Slab one = slab;
      one.count.front() = 1;
      if (const std::size_t components = components_of(one.count); components > 0) {
        // VTK counts some offsets in steps and some in values.
        const std::size_t offset = group_.offset_in(offsets, *group_.step);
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
                             group_.step ? fmt::format(" at step {}", *group_.step) : ""));
  }

  void place_image() {
    std::ranges::copy(group_.numbers("Origin", 3, {0, 0, 0}), grid.origin.begin());
    std::ranges::copy(group_.numbers("Spacing", 3, {1, 1, 1}), grid.spacing.begin());
    const auto d = group_.numbers("Direction", 9, {1, 0, 0, 0, 1, 0, 0, 0, 1});
    grid.direction = {{{d[0], d[1], d[2]}, {d[3], d[4], d[5]}, {d[6], d[7], d[8]}}};
    Extent extent{};
    std::ranges::copy(group_.integers("WholeExtent", extent.size()), extent.begin());
    set_extent(grid, extent);
  }

  void place_axes() {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::string name = fmt::format("{}Coordinates", "XYZ"[axis]);
      const Variable& variable = group_.required(name);
      const Slab slab{{group_.offset_in(name + "Offsets", 0)}, {grid.shape[axis]}};
      if (variable.dimensions.size() != 1 || variable.shape()[0] < slab.start[0] + slab.count[0]) {
        throw InputError(
            failure("malformed_file", "{} needs {} numbers", quote(variable.name), slab.count[0]));
      }
      std::vector<double> coordinates;
      file_->read(variable, slab, std::nullopt, copy_into(coordinates));
      set_axis(grid, axis, std::move(coordinates));
    }
  }

  void place_points(const ReadOptions& options) {
    const Variable& points = group_.required("Points");
    const auto stored = slab_of(points, Centering::points, "PointOffsets");
    if (stored.second != 3)
      throw InputError(failure("malformed_file", "{} needs three components", quote(points.name)));
    order_ = place_structured_points(*this, options, [&](const NumberSink& sink) {
      file_->read(points, stored.first, std::nullopt, sink);
    });
  }

  void list_arrays(Centering centering) {
    for (HdfGroup::Array& array : group_.arrays(centering)) {
      auto [slab, components] = slab_of(*array.variable, centering, array.offsets);
      array.info.components = components;
      arrays.push_back(array.info);
      stored_.emplace_back(array.variable, std::move(slab));
    }
  }

  HdfGroup group_;
  std::shared_ptr<VariableFile> file_;
  AxisSequence order_{0, 1, 2};
  std::vector<std::pair<const Variable*, Slab>> stored_;
};

}  // namespace

std::unique_ptr<FieldSource> open_hdf_grid(const HdfGroup& group, const ReadOptions& options) {
  return std::make_unique<VtkHdfGrid>(group, options);
}

}  // namespace clabi::detail
