#include "io/meshes/join_components.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "field/series/same_cells.hpp"
#include "io/bytes/input_file.hpp"
#include "io/fields/choose_vectors.hpp"
#include "io/meshes/join_blocks.hpp"
#include "io/meshes/joined_variables.hpp"

namespace clabi::detail {
namespace {

std::span<const MeshBlock> blocks_of(const FieldSource& source) {
  return source.mesh ? source.mesh->blocks() : source.blocks;
}

void refuse_snapshots(const std::vector<OpenedFile>& files) {
  std::map<std::string, const OpenedFile*> holders;
  for (const OpenedFile& file : files) {
    const std::vector<std::size_t> vectors = likeliest_vectors(*file.source);
    if (vectors.empty()) continue;
    const std::string& name = file.source->arrays[vectors.front()].name;
    const auto [earlier, is_new] = holders.emplace(name, &file);
    if (is_new) continue;
    throw InputError(failure(
        "parts_disagree",
        "{} and {} both hold {} at the same points, as snapshots do; name one of them, or add {}",
        quote(earlier->second->path.filename().string()), quote(file.path.filename().string()),
        quote(name), Option{"series"}));
  }
}

/// Whether two files have only one array each, with the same name.
bool needs_file_names(const std::vector<OpenedFile>& files) {
  std::set<std::string> names;
  return std::ranges::any_of(files, [&](const OpenedFile& file) {
    const std::vector<ArrayInfo>& arrays = file.source->arrays;
    return arrays.size() == 1 && !names.insert(arrays[0].name).second;
  });
}

class JoinedComponents : public FieldSource {
 public:
  explicit JoinedComponents(std::vector<OpenedFile> files) : files_(std::move(files)) {
    const auto has_vectors = [](const OpenedFile& file) {
      return !likeliest_vectors(*file.source).empty();
    };
    const auto with_vectors = std::ranges::find_if(files_, has_vectors);
    if (with_vectors != files_.end()) std::rotate(files_.begin(), with_vectors, with_vectors + 1);
    const FieldSource& first = *files_.front().source;
    grid = first.grid;
    is_staggered = first.is_staggered;
    blocks.assign(blocks_of(first).begin(), blocks_of(first).end());
    std::tie(unit, axis_units, default_vectors) =
        std::tie(first.unit, first.axis_units, first.default_vectors);
    std::tie(component_order, component_axes, axis_factors) =
        std::tie(first.component_order, first.component_axes, first.axis_factors);
    const bool by_files = needs_file_names(files_);
    std::set<std::pair<std::string, Centering>> taken;
    for (const auto& [path, source] : files_) {
      adopt_settings(*this, *source);
      for (std::size_t i = 0; i < source->arrays.size(); ++i) {
        ArrayInfo& array = arrays.emplace_back(source->arrays[i]);
        if (by_files && source->arrays.size() == 1) array.name = path.stem().string();
        if (!taken.emplace(array.name, array.centering).second)
          array.name = path.stem().string() + "/" + array.name;
        origins_.emplace_back(source.get(), i);
      }
    }
  }

  void read(std::size_t array, const NumberSink& sink) override {
    const auto [source, own] = origins_.at(array);
    source->read(own, sink);
    for (const Message& message : source->messages) say(message);
  }
  AxisSequence order(std::size_t array) const override {
    return origins_.at(array).first->order(origins_[array].second);
  }
  std::unique_ptr<TileReader> tiles(std::size_t array, std::size_t cache) override {
    return origins_.at(array).first->tiles(origins_[array].second, cache);
  }

 private:
  std::vector<OpenedFile> files_;
  std::vector<std::pair<FieldSource*, std::size_t>> origins_;
};

}  // namespace

bool have_same_support(const FieldSource& one, const FieldSource& other) {
  if (blocks_of(one).empty() && blocks_of(other).empty()) return is_same_grid(one.grid, other.grid);
  return std::ranges::equal(blocks_of(one), blocks_of(other), is_same_block);
}

std::unique_ptr<FieldSource> join_components(std::vector<OpenedFile> files,
                                             const ReadOptions& options) {
  if (files.size() == 1) return std::move(files.front().source);
  refuse_snapshots(files);
  if (!needs_file_names(files)) {
    std::vector<std::filesystem::path> paths;
    for (const OpenedFile& file : files) paths.push_back(file.path);
    if (auto source = open_joined_variables(paths, options)) return source;
  }
  return std::make_unique<JoinedComponents>(std::move(files));
}

}  // namespace clabi::detail
