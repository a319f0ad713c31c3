// Opens any VTK XML file, and those that it names: pieces, blocks, levels of AMR and snapshots.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/fields/refusals.hpp"
#include "io/fields/selection.hpp"
#include "io/meshes/blocks.hpp"
#include "io/vtk/vtk_cells.hpp"
#include "io/vtk/vtk_formats.hpp"
#include "io/vtk/vtk_xml.hpp"
#include "support/platform/path.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

bool is_kind(std::string_view kind, std::initializer_list<std::string_view> kinds) {
  return std::ranges::find(kinds, kind) != kinds.end();
}

bool has_empty_extent(const VtkXmlFile& file) {
  const Extent e = file.extent(file.dataset(), "WholeExtent");
  return e[0] > e[1] || e[2] > e[3] || e[4] > e[5];
}

class XmlSet {
 public:
  XmlSet(const std::filesystem::path& path, ReadOptions options)
      : options_(std::move(options)), named_(path, options_) {
    std::error_code error;
    opened_.insert(std::filesystem::canonical(path, error));
  }

  std::unique_ptr<FieldSource> open(VtkXmlFile file) {
    const std::string name = file.path().filename().string();
    add_file(std::move(file), name, 0);
    std::unique_ptr<FieldSource> source = join_blocks(std::move(parts_), options_);
    adopt_settings(*source, series_);
    return source;
  }

 private:
  void add_file(VtkXmlFile file, const std::string& name, std::size_t depth) {
    const std::string kind = file.kind();
    if (options_.series && series_.times.values.empty()) series_.times.values = xml_time(file);
    if (is_kind(kind, {"ImageData", "RectilinearGrid", "StructuredGrid", "PImageData",
                       "PRectilinearGrid", "PStructuredGrid"})) {
      if (depth > 0 && has_empty_extent(file)) return;
      parts_.push_back({name, open_xml_grid(std::move(file), named_, options_)});
    } else if (is_kind(kind, {"UnstructuredGrid", "PolyData"})) {
      for (auto& source : open_xml_meshes(std::move(file), options_))
        parts_.push_back({name, std::move(source)});
    } else if (kind == "Collection") {
      add_snapshot(file, depth);
    } else if (is_kind(kind, {"vtkOverlappingAMR", "vtkHierarchicalBoxDataSet"})) {
      add_levels(file, depth);
    } else if (is_kind(kind, {"PUnstructuredGrid", "PPolyData", "vtkMultiBlockDataSet",
                              "vtkMultiPieceDataSet", "vtkPartitionedDataSet",
                              "vtkPartitionedDataSetCollection", "vtkNonOverlappingAMR"})) {
      add_listed(file, file.dataset(), depth);
    } else if (depth == 0 || kind != "Table") {
      file.fail(file.root(), unsupported_dataset(kind));
    }
  }

  /// Adds the files that an element names, and those of the elements within it.
  void add_listed(const VtkXmlFile& file, const XmlElement& element, std::size_t depth) {
    constexpr std::size_t deepest = 16;
    for (const XmlElement& child : element.children) add_listed(file, child, depth);
    std::string name = element.attribute("file", element.attribute("Source"));
    if (name.empty()) return;
    std::ranges::replace(name, '\\', '/');
    std::error_code error;
    const auto path = file.path().parent_path() / path_of(name);
    const auto real_path = std::filesystem::canonical(path, error);
    if (error) {
      file.fail(element, fmt::format("the file {} is missing; it belongs at {}", quote(name),
                                     printable(path.string())));
    }
    // A file that is named again adds no cells, and may be one that names itself.
    if (!opened_.insert(real_path).second) return;
    if (depth == deepest)
      file.fail(element, fmt::format("files name files more than {} deep", deepest));
    add_file(VtkXmlFile(named_.add(path).open()), element.attribute("name", name), depth + 1);
  }

  /// The parts of a .pvd that have the same time make one snapshot.
  void add_snapshot(const VtkXmlFile& file, std::size_t depth) {
    std::map<double, std::vector<const XmlElement*>> snapshots;
    for (const XmlElement& listed : file.dataset().children) {
      if (listed.name != "DataSet") continue;
      const bool has_time = !trimmed(listed.attribute("timestep")).empty();
      const double time = has_time ? file.numbers(listed, "timestep", 1).front() : 0;
      if (std::isnan(time)) file.fail(listed, "timestep is not a number");
      snapshots[time].push_back(&listed);
    }
    if (snapshots.empty()) file.fail(file.dataset(), "the Collection lists no DataSet");
    const std::size_t count = series_.dimensions["time"] = snapshots.size();
    series_.times = {"time", count};
    for (const auto& snapshot : snapshots) series_.times.values.push_back(snapshot.first);
    check_selection(options_, series_);
    const std::optional<std::size_t> selected = selected_index(options_, "time", count);
    if (!selected && count > 1)
      series_.say(last_of_several(fmt::format("{:g}", snapshots.rbegin()->first), count));
    // A series is opened for its times, which needs no snapshot but the first.
    const std::size_t index = selected.value_or(options_.series ? 0 : count - 1);
    options_.select.clear();
    const auto& chosen = std::next(snapshots.begin(), static_cast<std::ptrdiff_t>(index))->second;
    // A run that restarts lists a time again, and its later file replaces the earlier one.
    const auto role = [](const XmlElement* of) {
      return std::array{of->attribute("part"), of->attribute("group"), of->attribute("name")};
    };
    std::map<std::array<std::string, 3>, const XmlElement*> latest;
    for (const XmlElement* listed : chosen) latest[role(listed)] = listed;
    for (const XmlElement* listed : chosen) {
      if (!listed->attributes.contains("part") || latest[role(listed)] == listed) {
        add_listed(file, *listed, depth);
      } else {
        series_.say(warning("snapshot_repeated",
                            "{} is passed over, since a later file has the same time and part",
                            quote(listed->attribute("file"))));
      }
    }
  }

  void add_levels(const VtkXmlFile& file, std::size_t depth) {
    std::map<std::size_t, std::vector<FieldSource*>> by_level;
    for (const XmlElement& level : file.dataset().children) {
      std::size_t next = parts_.size();
      add_listed(file, level, depth);
      for (; next < parts_.size(); ++next)
        by_level[file.count_in(level, "level")].push_back(parts_[next].source.get());
    }
    std::vector<std::vector<FieldSource*>> levels;
    for (auto& level : by_level) levels.push_back(std::move(level.second));
    hide_refined_cells(levels, options_);
  }

  ReadOptions options_;
  NamedFiles named_;
  std::set<std::filesystem::path> opened_;
  std::vector<SourcePart> parts_;
  /// Keeps what a .pvd has to say until there is a source.
  ListedArrays series_;
};

}  // namespace

std::unique_ptr<FieldSource> open_vtk_xml(const FileHead& head, const ReadOptions& options) {
  return XmlSet(head.path, options).open(VtkXmlFile(head.open_text()));
}

}  // namespace clabi::detail
