// VTKHDF's UnstructuredGrid and PolyData, whose datasets hold one partition after another.

#include <algorithm>

#include "io/vtk/vtk_cells.hpp"
#include "io/vtkhdf/hdf_group.hpp"

namespace clabi::detail {
namespace {

/// Steps through the partitions' shares of a dataset.
class Shares {
 public:
  Shares(const HdfGroup& group, const std::string& counts, std::size_t part)
      : name_(group.path + "/" + counts), counts_(group.counts(counts)), part_(part) {
    for (std::size_t i = 0; i < std::min(part, counts_.size()); ++i) first += counts_[i];
  }

  std::size_t count() const {
    if (part_ < counts_.size()) return counts_[part_];
    throw InputError(
        failure("malformed_file", "{} has no count for partition {}", quote(name_), part_));
  }
  /// In a dataset of offsets, which has one more for each partition.
  std::size_t first_offset() const { return first + part_; }
  void advance() {
    first += count();
    ++part_;
  }

  std::size_t first = 0;

 private:
  std::string name_;
  std::vector<std::size_t> counts_;
  std::size_t part_;
};

/// The datasets of one CellArray.
struct StoredLists {
  std::string offsets;
  std::string entries;
  Shares lists;
  Shares of_entries;
};

class HdfPartitions {
 public:
  explicit HdfPartitions(const HdfGroup& group)
      : group_(group),
        is_poly_data_(group.kind() == "PolyData"),
        part_(group.offset_in("PartOffsets", 0)),
        points_(group, "NumberOfPoints", part_) {
    points_.first = group.offset_in("PointOffsets", points_.first);
    const std::vector<std::string> prefixes =
        is_poly_data_ ? std::vector<std::string>{"Vertices/", "Lines/", "Polygons/", "Strips/"}
                      : std::vector<std::string>{""};
    std::size_t first_cell = 0;
    for (std::size_t i = 0; i < prefixes.size(); ++i) {
      const std::string& in = prefixes[i];
      if (is_poly_data_ && group.find(in + "NumberOfCells") == nullptr) continue;
      StoredLists cells = stored(in + "Offsets", in + "Connectivity", in + "NumberOfCells",
                                 in + "NumberOfConnectivityIds");
      first_cell += cells.lists.first = group.offset_in("CellOffsets", cells.lists.first, i);
      cells.of_entries.first = group.offset_in("ConnectivityIdOffsets", cells.of_entries.first, i);
      cells_.emplace_back(static_cast<PolyCells>(i), std::move(cells));
    }
    // VTK writes the tables of steps for faces wrongly when there are partitions, so these go by
    // counts.
    if (const Variable* faces = group.find("NumberOfFaces");
        faces != nullptr && product_of(faces->shape()) > 0) {
      faces_.push_back(stored("PolyhedronOffsets", "PolyhedronToFaces", "NumberOfCells",
                              "NumberOfPolyhedronToFaceIds"));
      faces_.push_back(stored("FaceOffsets", "FaceConnectivity", "NumberOfFaces",
                              "NumberOfFaceConnectivityIds"));
    }
    for (const Centering centering : {Centering::points, Centering::cells}) {
      for (const HdfGroup::Array& array : group.arrays(centering)) {
        if (array.info.components == 0 || array.info.components > most_components) continue;
        const std::size_t usual = centering == Centering::cells ? first_cell : points_.first;
        arrays_.emplace_back(array, group.offset_in(array.offsets, usual));
      }
    }
  }

  /// Unless the file says, a step's partitions reach up to those of another step.
  std::size_t count() const {
    std::size_t end = product_of(group_.required("NumberOfPoints").shape());
    if (group_.step && group_.find("Steps/PartOffsets") != nullptr) {
      for (const std::size_t other : group_.counts("Steps/PartOffsets")) {
        if (other > part_) end = std::min(end, other);
      }
    }
    return group_.offset_in("NumberOfParts", end - std::min(end, part_));
  }

  /// Gives null for a partition with no cells.
  std::unique_ptr<FieldSource> next() {
    VtkMesh mesh;
    const std::size_t points = points_.count();
    mesh.read_points(points, rows("Points", 3, points_.first, points));
    points_.advance();
    for (auto& [kind, cells] : cells_) {
      if (is_poly_data_) {
        mesh.add_poly_cells(kind, next_lists(cells));
        continue;
      }
      mesh.read_types(cells.lists.count(),
                      rows("Types", 1, cells.lists.first, cells.lists.count()));
      mesh.set_cells(next_lists(cells));
    }
    if (mesh.has_polyhedra()) {
      if (faces_.empty())
        throw InputError(failure("malformed_file", "it has polyhedra, but no 'NumberOfFaces'"));
      mesh.set_faces(lists(faces_[0]), lists(faces_[1]));
    }
    for (StoredLists& faces : faces_) advance(faces);
    auto source = std::make_unique<ListedArrays>();
    for (auto& [array, first] : arrays_) {
      const std::size_t size =
          array.info.centering == Centering::cells ? mesh.cell_count() : points;
      source->add_array(array.info, group_.rows(*array.variable, first, size));
      first += size;
    }
    if (mesh.cell_count() == 0) return nullptr;
    add_vtk_masks(*source);
    std::move(mesh).hand_to(*source);
    return source;
  }

 private:
  StoredLists stored(std::string offsets, std::string entries, const std::string& list_counts,
                     const std::string& entry_counts) const {
    return {std::move(offsets), std::move(entries), Shares(group_, list_counts, part_),
            Shares(group_, entry_counts, part_)};
  }

  ReadNumbers rows(const std::string& name, std::size_t width, std::size_t first,
                   std::size_t size) const {
    if (size == 0) return {};
    const Variable& variable = group_.required(name);
    if (row_width(variable) == width) return group_.rows(variable, first, size);
    throw InputError(failure("malformed_file", "{} needs {} in each row, and has {} numbers",
                             quote(variable.name), width, row_width(variable)));
  }

  CellArray lists(const StoredLists& from) const {
    CellArray array;
    const std::size_t offsets = from.lists.count() > 0 ? from.lists.count() + 1 : 0;
    const std::size_t entries = from.of_entries.count();
    append_indices(array.offsets, offsets,
                   rows(from.offsets, 1, from.lists.first_offset(), offsets));
    append_indices(array.entries, entries, rows(from.entries, 1, from.of_entries.first, entries));
    return array;
  }

  static void advance(StoredLists& from) {
    from.lists.advance();
    from.of_entries.advance();
  }

  CellArray next_lists(StoredLists& from) const {
    CellArray array = lists(from);
    advance(from);
    return array;
  }

  const HdfGroup& group_;
  bool is_poly_data_;
  std::size_t part_;
  Shares points_;
  std::vector<std::pair<PolyCells, StoredLists>> cells_;
  /// None, or the faces of each cell and then the points of each face.
  std::vector<StoredLists> faces_;
  /// Each with the row at which the next partition begins.
  std::vector<std::pair<HdfGroup::Array, std::size_t>> arrays_;
};

}  // namespace

void add_hdf_meshes(HdfGroup group, const ReadOptions& options, std::vector<SourcePart>& parts) {
  ListedArrays steps;
  group.choose_step(options, steps);
  HdfPartitions partitions(group);
  for (std::size_t i = 0, count = partitions.count(); i < count; ++i) {
    std::unique_ptr<FieldSource> source = partitions.next();
    if (!source) continue;
    adopt_settings(*source, steps);
    parts.push_back({leaf_of(group.path), std::move(source)});
  }
}

}  // namespace clabi::detail
