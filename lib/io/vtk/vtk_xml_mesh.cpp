// VTK XML's UnstructuredGrid and PolyData.

#include <fmt/format.h>

#include <algorithm>

#include "io/vtk/vtk_cells.hpp"
#include "io/vtk/vtk_xml.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::array xml_poly_sections{"Verts", "Lines", "Polys", "Strips"};

class XmlMeshPiece {
 public:
  /// `room` is how many more numbers the file can hold.
  XmlMeshPiece(std::shared_ptr<const VtkXmlFile> file, const XmlElement& piece, std::uint64_t& room)
      : file_(std::move(file)), piece_(piece), room_(room) {}

  /// Gives null for a piece with no cells.
  std::unique_ptr<FieldSource> open(const ReadOptions& options) {
    auto source = std::make_unique<ListedArrays>();
    const std::size_t points = file_->count_in(piece_, "NumberOfPoints");
    if (points == 0) return nullptr;
    step_ = choose_xml_step(*file_, piece_, options, *source);
    file_->kind() == "PolyData" ? read_poly_cells() : read_cells();
    if (mesh_.cell_count() == 0) return nullptr;
    const XmlElement& positions = required("Points", "");
    if (file_->components(positions) != 3)
      file_->fail(positions, "Points must have NumberOfComponents=\"3\"");
    mesh_.read_points(points, geometry(positions, 3 * points));
    for (XmlArray& array : list_xml_arrays(*file_, piece_, step_, *source)) {
      const std::size_t count =
          array.info.components *
          (array.info.centering == Centering::cells ? mesh_.cell_count() : points);
      // The cut may lie in an array that is never read.
      if (!file_->is_closed()) file_->check(*array.element, count);
      source->add_array(std::move(array.info), numbers(*array.element, count));
    }
    add_vtk_masks(*source);
    const XmlElement* on_cells = piece_.child("CellData");
    const std::string degrees = "HigherOrderDegrees";
    locate([&] {
      std::move(mesh_).hand_to(
          *source, on_cells != nullptr ? on_cells->attribute(degrees, degrees) : degrees);
    });
    return source;
  }

 private:
  /// Gives the piece's place to an error about its cells.
  template <class Work>
  void locate(const Work& work) const {
    try {
      work();
    } catch (const InputError& error) {
      if (error.message().code != "invalid_mesh") throw;
      file_->fail(piece_, error.message());
    }
  }

  /// With no name, any array will do.
  const XmlElement* find(const char* section_name, std::string_view name) const {
    const XmlElement* section = piece_.child(section_name);
    if (section == nullptr) return nullptr;
    const XmlElement* latest = nullptr;
    for (const XmlElement& array : section->children) {
      if (!array.name.ends_with("Array") || (!name.empty() && array.attribute("Name") != name))
        continue;
      // VTK leaves a blank offset for an array that is the same as at the time step before.
      if (latest == nullptr || !trimmed(array.attribute("offset", "0")).empty()) latest = &array;
      if (file_->is_at_step(array, step_)) return latest;
    }
    return nullptr;
  }

  const XmlElement& required(const char* section, std::string_view name) const {
    if (const XmlElement* array = find(section, name)) return *array;
    file_->fail(piece_, fmt::format("this Piece lacks {}{}", section,
                                    name.empty() ? "" : " " + quote(name)));
  }

  ReadNumbers numbers(const XmlElement& array, std::size_t count) const {
    return
        [file = file_, &array, count](const NumberSink& sink) { file->read(array, count, sink); };
  }

  /// The same for numbers that are held, which pieces must not multiply by sharing their bytes.
  ReadNumbers geometry(const XmlElement& array, std::size_t count) {
    if (count > room_)
      file_->fail(array, "the pieces declare more numbers than the file has room for");
    room_ -= count;
    return numbers(array, count);
  }

  void append(IndexList& list, const char* section, std::string_view name, std::size_t count) {
    if (count > 0)
      locate([&] { append_indices(list, count, geometry(required(section, name), count)); });
  }

  static std::size_t greatest(const IndexList& list) {
    std::int32_t most = 0;
    for (const std::int32_t number : list.span()) most = std::max(most, number);
    return static_cast<std::size_t>(most);
  }

  /// The file gives the end of each cell, and not the 0 at which the first begins.
  CellArray cell_array(const char* section, std::string_view offsets, std::string_view entries,
                       std::size_t count) {
    CellArray cells;
    cells.offsets.extend(1)[0] = 0;
    append(cells.offsets, section, offsets, count);
    append(cells.entries, section, entries,
           static_cast<std::size_t>(std::max(cells.offsets.span().back(), 0)));
    return cells;
  }

  void read_poly_cells() {
    for (std::size_t i = 0; i < xml_poly_sections.size(); ++i) {
      const char* section = xml_poly_sections[i];
      const std::size_t count =
          file_->count_in(piece_, fmt::format("NumberOf{}", section).c_str(), "0");
      CellArray cells = cell_array(section, "offsets", "connectivity", count);
      locate([&] { mesh_.add_poly_cells(static_cast<PolyCells>(i), std::move(cells)); });
    }
  }

  void read_cells() {
    const std::size_t count = file_->count_in(piece_, "NumberOfCells");
    if (count == 0) return;
    locate([&] { mesh_.read_types(count, geometry(required("Cells", "types"), count)); });
    mesh_.set_cells(cell_array("Cells", "offsets", "connectivity", count));
    if (!mesh_.has_polyhedra()) return;
    if (find("Cells", "polyhedron_offsets") != nullptr) {
      const CellArray of_cells =
          cell_array("Cells", "polyhedron_offsets", "polyhedron_to_faces", count);
      const CellArray faces =
          cell_array("Cells", "face_offsets", "face_connectivity", greatest(of_cells.entries) + 1);
      return locate([&] { mesh_.set_faces(of_cells, faces); });
    }
    IndexList ends;
    IndexList stream;
    append(ends, "Cells", "faceoffsets", count);
    append(stream, "Cells", "faces", greatest(ends));
    locate([&] { mesh_.set_faces(stream, ends); });
  }

  std::shared_ptr<const VtkXmlFile> file_;
  const XmlElement& piece_;
  std::uint64_t& room_;
  std::optional<std::int64_t> step_;
  VtkMesh mesh_;
};

}  // namespace

std::vector<std::unique_ptr<FieldSource>> open_xml_meshes(VtkXmlFile file,
                                                          const ReadOptions& options) {
  AxisEvidence evidence;
  take_xml_declarations(file, evidence);
  const auto shared = std::make_shared<const VtkXmlFile>(std::move(file));
  std::uint64_t room = shared->capacity();
  std::vector<std::unique_ptr<FieldSource>> sources;
  for (const XmlElement& piece : shared->dataset().children) {
    if (piece.name != "Piece") continue;
    if (auto source = XmlMeshPiece(shared, piece, room).open(options))
      sources.emplace_back(std::move(source))->evidence = evidence;
  }
  return sources;
}

}  // namespace clabi::detail
