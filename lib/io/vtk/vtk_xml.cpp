// VTK XML images, rectilinear grids and structured grids, serial and parallel.

#include <fmt/format.h>

#include "field/axes.hpp"
#include "io/fields/aligned_points.hpp"
#include "io/fields/refusals.hpp"
#include "io/fields/selection.hpp"
#include "io/vtk/vtk_formats.hpp"
#include "io/vtk/vtk_pieces.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

const char* section_name(Centering centering) {
  return centering == Centering::cells ? "CellData" : "PointData";
}

const VtkXmlFile& with_grid(const VtkXmlFile& file) {
  for (const std::string kind : {"ImageData", "RectilinearGrid", "StructuredGrid"}) {
    if (file.kind() == kind || file.kind() == "P" + kind) return file;
  }
  throw InputError(unsupported_dataset(file.kind()));
}

class VtkXml : public FieldSource {
 public:
  VtkXml(InputFile file, const ReadOptions& options)
      : file_(std::move(file)),
        pieces_(with_grid(file_), NamedFiles(file_.path(), options),
                [&](std::size_t steps) { return select_along("time", steps, options, *this); }) {
    read_declarations(*pieces_.first().file);
    if (file_.kind().ends_with("ImageData")) place_image();
    set_extent(grid, pieces_.whole());
    if (file_.kind().ends_with("RectilinearGrid")) place_axes();
    if (file_.kind().ends_with("StructuredGrid")) place_points();
    list_arrays(Centering::points);
    list_arrays(Centering::cells);
    add_vtk_masks(*this);
  }

  void read(std::size_t array, const NumberSink& sink) override { pieces_.read(key(array), sink); }

  AxisSequence order(std::size_t /*array*/) const override { return order_; }

  std::unique_ptr<TileReader> tiles(std::size_t array, std::size_t /*cache*/) override {
    return pieces_.tiles(key(array), order_);
  }

  bool prefers_tiles(std::size_t array) override { return pieces_.is_one_raw_array(key(array)); }

 private:
  VtkPieces::Key key(std::size_t array) const {
    return {section_name(arrays.at(array).centering), arrays[array].name};
  }

  static void read_declarations(const VtkXmlFile& file) {
    const XmlElement* section = file.dataset().child("FieldData");
    if (section == nullptr) return;
    for (const XmlElement& array : section->children) {
      const std::string name = array.attribute("Name");
      if (array.attribute("type") != "String" || !declares_system(name)) continue;
      const std::string declaration = file.text(array);
      file.locate_at(array, [&] { refuse_declared_system(name, declaration); });
    }
  }

  void place_image() {
    const XmlElement& image = file_.dataset();
    std::ranges::copy(file_.numbers(image, "Origin", 3, "0 0 0"), grid.origin.begin());
    std::ranges::copy(file_.numbers(image, "Spacing", 3, "1 1 1"), grid.spacing.begin());
    const auto d = file_.numbers(image, "Direction", 9, "1 0 0 0 1 0 0 0 1");
    grid.direction = {{{d[0], d[1], d[2]}, {d[3], d[4], d[5]}, {d[6], d[7], d[8]}}};
  }

  /// The first piece's, which must have `components`.
  const XmlElement& geometry(const VtkPieces::Key& key, std::size_t components) const {
    const VtkPieces::Piece& piece = pieces_.first();
    const XmlElement& array = VtkPieces::array_of(piece, key);
    if (piece.file->components(array) != components) {
      piece.file->fail(
          array, fmt::format("{} must have NumberOfComponents=\"{}\"", key.section, components));
    }
    return array;
  }

  void place_axes() {
    std::vector<std::string> names;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const VtkPieces::Key key{"Coordinates", {"xyz"[axis]}};
      const XmlElement& array = geometry(key, 1);
      names.push_back(array.attribute("Name"));
      std::vector<double> coordinates;
      pieces_.read(key, copy_into(coordinates));
      pieces_.first().file->locate_at(array, [&] { set_axis(grid, axis, std::move(coordinates)); });
    }
    refuse_curved_axes(names);
  }

  void place_points() {
    const VtkPieces::Key key{"Points", ""};
    geometry(key, 3);
    order_ = align_points(grid, [&](const NumberSink& sink) { pieces_.read(key, sink); });
  }

  void list_arrays(Centering centering) {
    const VtkPieces::Piece& piece = pieces_.first();
    const XmlElement* section = piece.element->child(section_name(centering));
    if (section == nullptr) return;
    for (const XmlElement& array : section->children) {
      const std::string name = array.attribute("Name");
      const auto known = piece.arrays.find({section->name, name});
      if (known == piece.arrays.end() || !pieces_.is_at_step(*piece.file, array)) continue;
      const std::string type = array.attribute("type");
      if (known->second != &array) {
        say(warning("array_repeated", "a further array named {} is passed over", quote(name)));
      } else if (xml_number_type(array)) {
        arrays.push_back({name, piece.file->components(array), centering,
                          name == section->attribute("Vectors")});
      } else if (type != "String" && type != "Bit") {
        piece.file->fail(array,
                         fmt::format("{} has the unknown type {}", quote(name), quote(type)));
      }
    }
  }

  VtkXmlFile file_;
  VtkPieces pieces_;
  AxisSequence order_{0, 1, 2};
};

}  // namespace

std::unique_ptr<FieldSource> open_vtk_xml(const FileHead& head, const ReadOptions& options) {
  return std::make_unique<VtkXml>(head.open_text(), options);
}

}  // namespace clabi::detail
