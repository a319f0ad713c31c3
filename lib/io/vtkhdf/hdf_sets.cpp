// Opens any VTKHDF file: one dataset, a set of blocks, or overlapping AMR.

#include <fmt/format.h>

#include <algorithm>

#include "io/fields/refusals.hpp"
#include "io/formats.hpp"
#include "io/meshes/blocks.hpp"
#include "io/vtk/vtk_cells.hpp"
#include "io/vtkhdf/hdf_group.hpp"

namespace clabi::detail {
namespace {

void add_hdf_dataset(const HdfGroup& group, const ReadOptions& options,
                     std::vector<SourcePart>& parts) {
  const std::string kind = group.kind();
  if (kind == "UnstructuredGrid" || kind == "PolyData")
    return add_hdf_meshes(group, options, parts);
  if (kind != "ImageData" && kind != "RectilinearGrid" && kind != "StructuredGrid")
    throw InputError(unsupported_dataset(kind));
  parts.push_back({leaf_of(group.path), open_hdf_grid(group, options)});
}

/// The group Assembly only links to the blocks.
void add_hdf_blocks(const HdfGroup& root, const ReadOptions& options,
                    std::vector<SourcePart>& parts) {
  for (const auto& [path, attributes] : root.file->groups) {
    const std::string kind = attributes.text("Type");
    if (group_of(path) == root.path + "/" && !kind.empty() && kind != "Table")
      add_hdf_dataset({root.file, path}, options, parts);
  }
}

/// The grid of a box of cells. A plane's box is empty across it.
Grid patch_grid(const HdfGroup& root, const HdfGroup& level, std::span<const double> box) {
  Grid grid;
  std::ranges::copy(root.numbers("Origin", 3, {}), grid.origin.begin());
  std::ranges::copy(level.numbers("Spacing", 3, {}), grid.spacing.begin());
  Extent extent{};
  for (std::size_t i = 0; i < extent.size(); ++i) {
    if (!(std::abs(box[i]) <= INT32_MAX))
      throw InputError(
          failure("malformed_file", "an AMRBox of {} has {}", quote(level.path), box[i]));
    extent[i] = static_cast<std::int64_t>(box[i]) + static_cast<std::int64_t>(i % 2);
  }
  set_extent(grid, extent);
  return grid;
}

std::vector<FieldSource*> add_hdf_level(const HdfGroup& root, const std::string& name,
                                        std::vector<SourcePart>& parts) {
  const HdfGroup level{root.file, root.path + "/" + name};
  const Variable& all_boxes = level.required("AMRBox");
  if (row_width(all_boxes) != 6)
    throw InputError(
        failure("malformed_file", "{} needs six numbers in each row", quote(all_boxes.name)));
  const std::size_t count = root.offset_in(name + "/NumberOfAMRBoxes", all_boxes.shape()[0]);
  if (parts.size() + count > most_arrays)
    throw InputError(failure("too_large", "it has more than {} patches", most_arrays));
  std::vector<double> boxes;
  level.rows(all_boxes, root.offset_in(name + "/AMRBoxOffsets", 0), count)(copy_into(boxes));
  std::vector<std::pair<HdfGroup::Array, std::size_t>> arrays;
  for (const Centering centering : {Centering::points, Centering::cells}) {
    for (const HdfGroup::Array& array : level.arrays(centering)) {
      if (array.info.components == 0 || array.info.components > most_components) continue;
      arrays.emplace_back(array, root.offset_in(name + "/" + array.offsets, 0));
    }
  }
  std::vector<FieldSource*> patches;
  for (std::size_t i = 0; i < count; ++i) {
    auto patch = std::make_unique<ListedArrays>();
    patch->grid = patch_grid(root, level, std::span(boxes).subspan(6 * i, 6));
    for (auto& [array, first] : arrays) {
      const std::size_t size = sample_count(patch->grid, array.info.centering);
      patch->add_array(array.info, level.rows(*array.variable, first, size));
      first += size;
    }
    add_vtk_masks(*patch);
    patches.push_back(patch.get());
    parts.push_back({fmt::format("{}, box {}", name, i), std::move(patch)});
  }
  return patches;
}

void add_hdf_levels(HdfGroup root, const ReadOptions& options, std::vector<SourcePart>& parts) {
  ListedArrays steps;
  root.choose_step(options, steps);
  std::vector<std::vector<FieldSource*>> levels;
  for (std::string name = "Level0"; root.file->groups.contains(root.path + "/" + name);
       name = fmt::format("Level{}", levels.size())) {
    // Without its offsets, every step would read as the first.
    if (root.step) root.required("Steps/" + name + "/AMRBoxOffsets");
    levels.push_back(add_hdf_level(root, name, parts));
  }
  hide_refined_cells(levels, options);
  if (!parts.empty()) adopt_settings(*parts.front().source, steps);
}

}  // namespace

std::unique_ptr<FieldSource> open_vtk_hdf(std::unique_ptr<VariableFile> file,
                                          const ReadOptions& options) {
  const HdfGroup root{std::move(file), "VTKHDF"};
  const std::string kind = root.kind();
  std::vector<SourcePart> parts;
  if (kind == "MultiBlockDataSet" || kind == "PartitionedDataSetCollection") {
    add_hdf_blocks(root, options, parts);
  } else if (kind == "OverlappingAMR") {
    add_hdf_levels(root, options, parts);
  } else {
    add_hdf_dataset(root, options, parts);
  }
  return join_blocks(std::move(parts), options);
}

}  // namespace clabi::detail
