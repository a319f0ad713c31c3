// VTK XML images, rectilinear grids and structured grids, serial and parallel.

#include <fmt/format.h>

#include "field/axes.hpp"
#include "io/vtk/vtk_pieces.hpp"

namespace clabi::detail {
namespace {

class VtkXmlGrid : public FieldSource {
 public:
  VtkXmlGrid(VtkXmlFile file, NamedFiles& named, const ReadOptions& options)
      : file_(std::move(file)), pieces_(file_, named, options, *this) {
    take_xml_declarations(*pieces_.first().file, evidence);
    if (file_.kind().ends_with("ImageData")) place_image();
    set_extent(grid, pieces_.whole());
    if (file_.kind().ends_with("RectilinearGrid")) place_axes();
    if (file_.kind().ends_with("StructuredGrid")) place_points(options);
    for (XmlArray& array :
         list_xml_arrays(*pieces_.first().file, *pieces_.first().element, pieces_.step(), *this))
      arrays.push_back(std::move(array.info));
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
    return {xml_section(arrays.at(array).centering), arrays[array].name};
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
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const VtkPieces::Key key{"Coordinates", {"xyz"[axis]}};
      const XmlElement& array = geometry(key, 1);
      evidence.names[axis] = array.attribute("Name");
      std::vector<double> coordinates;
      pieces_.read(key, copy_into(coordinates));
      pieces_.first().file->locate_at(array, [&] { set_axis(grid, axis, std::move(coordinates)); });
    }
  }

  void place_points(const ReadOptions& options) {
    const VtkPieces::Key key{"Points", ""};
    geometry(key, 3);
    order_ = place_structured_points(*this, options,
                                     [&](const NumberSink& sink) { pieces_.read(key, sink); });
  }

  VtkXmlFile file_;
  VtkPieces pieces_;
  AxisSequence order_{0, 1, 2};
};

}  // namespace

std::unique_ptr<FieldSource> open_xml_grid(VtkXmlFile file, NamedFiles& named,
                                           const ReadOptions& options) {
  return std::make_unique<VtkXmlGrid>(std::move(file), named, options);
}

}  // namespace clabi::detail
