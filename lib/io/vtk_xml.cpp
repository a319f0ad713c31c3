// VTK XML image data.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "field/storage.hpp"
#include "io/formats.hpp"
#include "io/refusals.hpp"
#include "io/vtk_xml_data.hpp"
#include "io/xml_outline.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using Shape = std::array<std::size_t, 3>;

std::optional<NumberType> number_type(const std::string& name) {
  using enum NumberType::Sort;
  for (const std::size_t size : {1U, 2U, 4U, 8U}) {
    const std::string bits = std::to_string(8 * size);
    if (name == "Int" + bits) return NumberType{signed_integer, size};
    if (name == "UInt" + bits) return NumberType{unsigned_integer, size};
    if (name == "Float" + bits && size >= 4) return NumberType{floating, size};
  }
  return std::nullopt;
}

const char* section_name(Centering centering) {
  return centering == Centering::cells ? "CellData" : "PointData";
}

class VtkXml : public FieldSource {
 public:
  explicit VtkXml(InputFile file)
      : file_(std::move(file)), root_(read_xml_outline(file_, "AppendedData")) {
    if (root_.name != "VTKFile") fail(root_, "the root element is not VTKFile");
    const std::string kind = root_.attribute("type");
    if (kind != "ImageData") fail(root_, unsupported_dataset(kind));
    const XmlElement* image = root_.child(kind);
    if (image == nullptr) fail(root_, "there is no ImageData element");
    read_encoding();
    read_grid(*image);
    for (const XmlElement& child : image->children) {
      if (child.name == "Piece") add_piece(child);
    }
    if (pieces_.empty()) fail(*image, "there is no Piece element");
    list_arrays(Centering::points);
    list_arrays(Centering::cells);
  }

  void read(std::size_t array, const NumberSink& sink) override {
    const ArrayInfo& info = arrays.at(array);
    const Shape whole = sample_shape({.shape = grid.shape}, info.centering);
    check_coverage(info.centering, whole);
    for (const Piece& piece : pieces_) {
      const Shape shape = sample_shape({.shape = piece.shape}, info.centering);
      const std::size_t row = shape[0] * info.components;
      const auto place_rows = [&](std::size_t first, std::span<const double> numbers) {
        while (!numbers.empty()) {
          const std::size_t j = piece.start[1] + first / row % shape[1];
          const std::size_t k = piece.start[2] + first / row / shape[1];
          const std::size_t count = std::min(numbers.size(), row - first % row);
          sink((piece.start[0] + whole[0] * (j + whole[1] * k)) * info.components + first % row,
               numbers.first(count));
          first += count;
          numbers = numbers.subspan(count);
        }
      };
      read_array(find_array(piece, info), row * shape[1] * shape[2],
                 shape == whole ? sink : place_rows);
    }
  }

 private:
  struct Piece {
    const XmlElement* element;
    Shape start;
    Shape shape;
  };

  [[noreturn]] void fail(const XmlElement& element, std::string_view cause) {
    file_.seek(element.tag_end);
    file_.fail(cause);
  }

  template <std::size_t N, class Parse>
  auto list(const XmlElement& element, const char* key, const char* fallback, const Parse& parse) {
    const std::string text = element.attribute(key, fallback);
    const auto words = words_of(text);
    std::array<typename decltype(parse(""))::value_type, N> numbers{};
    for (std::size_t i = 0; i < N; ++i) {
      const auto number = words.size() == N ? parse(words[i]) : std::nullopt;
      if (!number)
        fail(element, fmt::format("{} is {}, but needs {} numbers", key, quote(text), N));
      numbers[i] = *number;
    }
    return numbers;
  }

  std::array<std::int64_t, 6> extent(const XmlElement& element, const char* key) {
    const auto ends = list<6>(element, key, "", parse_integer<std::int32_t>);
    return {ends[0], ends[1], ends[2], ends[3], ends[4], ends[5]};
  }

  void read_encoding() {
    const auto choice = [&](const XmlElement& element, const char* key, const char* usual,
                            const char* other) {
      const std::string value = element.attribute(key, usual);
      if (value != usual && value != other) {
        fail(element, fmt::format("{} is {}, not {} or {}", key, quote(value), usual, other));
      }
      return value == other;
    };
    if (choice(root_, "byte_order", "LittleEndian", "BigEndian"))
      encoding_.order = std::endian::big;
    if (choice(root_, "header_type", "UInt32", "UInt64")) encoding_.header_width = 8;
    if (const XmlElement* appended = root_.child("AppendedData")) {
      appended_raw_ = choice(*appended, "encoding", "base64", "raw");
      file_.seek(appended->tag_end);
      file_.skip_space();
      if (file_.get() != '_') file_.fail("AppendedData must begin with an underscore");
      appended_start_ = file_.position();
    }
  }

  Decompressor decompressor() {
    const std::string name = root_.attribute("compressor");
    if (name.empty()) return nullptr;
    const std::map<std::string, std::pair<Decompressor, const char*>> known{
        {"vtkZLibDataCompressor", {zlib_decompressor, "zlib1g-dev"}},
        {"vtkLZ4DataCompressor", {lz4_decompressor, "liblz4-dev"}},
        {"vtkLZMADataCompressor", {lzma_decompressor, "liblzma-dev"}}};
    if (!known.contains(name)) fail(root_, "the compressor " + quote(name) + " is none of VTK's");
    const auto [found, package] = known.at(name);
    if (found == nullptr) {
      fail(root_,
           fmt::format("clabi was built without {}; install {} and build it again", name, package));
    }
    return found;
  }

  void read_grid(const XmlElement& image) {
    whole_ = extent(image, "WholeExtent");
    grid.origin = list<3>(image, "Origin", "0 0 0", parse_number);
    grid.spacing = list<3>(image, "Spacing", "1 1 1", parse_number);
    const auto d = list<9>(image, "Direction", "1 0 0 0 1 0 0 0 1", parse_number);
    grid.direction = {{{d[0], d[1], d[2]}, {d[3], d[4], d[5]}, {d[6], d[7], d[8]}}};
    Point first{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (whole_[2 * axis] > whole_[2 * axis + 1]) fail(image, "WholeExtent is empty");
      grid.shape[axis] = static_cast<std::size_t>(whole_[2 * axis + 1] - whole_[2 * axis] + 1);
      first[axis] = static_cast<double>(whole_[2 * axis]);
    }
    grid.origin = grid.position(first);
  }

  void add_piece(const XmlElement& element) {
    const auto ends = extent(element, "Extent");
    Piece piece{&element, {}, {}};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t low = ends[2 * axis];
      const std::int64_t high = ends[2 * axis + 1];
      if (low > high) return;
      if (low < whole_[2 * axis] || high > whole_[2 * axis + 1]) {
        fail(element, "the Piece's Extent reaches outside WholeExtent");
      }
      piece.start[axis] = static_cast<std::size_t>(low - whole_[2 * axis]);
      piece.shape[axis] = static_cast<std::size_t>(high - low + 1);
    }
    pieces_.push_back(piece);
  }

  /// A gap between pieces would be read as values that the file does not have.
  void check_coverage(Centering centering, const Shape& whole) {
    const auto holds = [&](const Piece& piece, const Shape& at) {
      const Shape shape = sample_shape({.shape = piece.shape}, centering);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        if (at[axis] < piece.start[axis] || at[axis] >= piece.start[axis] + shape[axis])
          return false;
      }
      return true;
    };
    // A gap's lowest corner has each coordinate at 0 or just past some piece.
    std::array<std::set<std::size_t>, 3> cuts{{{0}, {0}, {0}}};
    for (const Piece& piece : pieces_) {
      const Shape shape = sample_shape({.shape = piece.shape}, centering);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t past = piece.start[axis] + shape[axis];
        if (past > whole[axis]) fail(*piece.element, "the Piece has no cells of its own");
        if (past < whole[axis]) cuts[axis].insert(past);
      }
    }
    for (const std::size_t i : cuts[0]) {
      for (const std::size_t j : cuts[1]) {
        for (const std::size_t k : cuts[2]) {
          if (std::ranges::any_of(pieces_, [&](const Piece& p) { return holds(p, {i, j, k}); }))
            continue;
          fail(*pieces_.back().element, fmt::format("no Piece holds the value at {}, {}, {} of "
                                                    "WholeExtent; the file is part of a larger set",
                                                    i, j, k));
        }
      }
    }
  }

  std::size_t components_of(const XmlElement& array) {
    const std::size_t count =
        list<1>(array, "NumberOfComponents", "1", parse_integer<std::uint16_t>)[0];
    if (count == 0) fail(array, "NumberOfComponents is 0");
    return count;
  }

  void list_arrays(Centering centering) {
    const XmlElement* section = pieces_.front().element->child(section_name(centering));
    if (section == nullptr) return;
    for (const XmlElement& array : section->children) {
      if (array.name != "DataArray" || !number_type(array.attribute("type"))) continue;
      const std::string name = array.attribute("Name");
      arrays.push_back(
          {name, components_of(array), centering, name == section->attribute("Vectors")});
    }
  }

  const XmlElement& find_array(const Piece& piece, const ArrayInfo& info) {
    if (const XmlElement* section = piece.element->child(section_name(info.centering))) {
      for (const XmlElement& array : section->children) {
        if (array.attribute("Name") == info.name && number_type(array.attribute("type")) &&
            components_of(array) == info.components) {
          return array;
        }
      }
    }
    fail(*piece.element, "this Piece lacks the array " + quote(info.name));
  }

  void read_array(const XmlElement& array, std::size_t count, const NumberSink& sink) {
    const std::string name = array.attribute("Name");
    const std::string format = array.attribute("format");
    VtkEncoding encoding = encoding_;
    if (format == "appended") {
      if (!appended_start_) fail(array, "the file has no AppendedData; it is cut short");
      const auto offset = list<1>(array, "offset", "", parse_integer<std::uint64_t>)[0];
      file_.set_binary();
      file_.seek(*appended_start_ + std::min(offset, UINT64_MAX / 2));
      encoding.base64 = !appended_raw_;
    } else if (format != "ascii" && format != "binary") {
      fail(array, "format is " + quote(format) + ", not ascii, binary or appended");
    } else if (!array.text_start) {
      fail(array, quote(name) + " has no data");
    } else {
      file_.seek(*array.text_start);
    }
    if (format == "ascii") {
      read_text_numbers(file_, count, name, sink);
      if (file_.word('<').empty()) return;
      file_.fail(fmt::format("{} has more than the {} numbers of its extent", quote(name), count));
    }
    encoding.decompressor = decompressor();
    const NumberType type = number_type(array.attribute("type")).value_or(NumberType{});
    read_binary_numbers(open_vtk_data(file_, encoding, count * type.size, name), type,
                        encoding.order, count, sink);
  }

  InputFile file_;
  XmlElement root_;
  VtkEncoding encoding_;
  std::optional<std::uint64_t> appended_start_;
  bool appended_raw_ = false;
  std::array<std::int64_t, 6> whole_{};
  std::vector<Piece> pieces_;
};

}  // namespace

std::unique_ptr<FieldSource> open_vtk_xml(InputFile file) {
  return std::make_unique<VtkXml>(std::move(file));
}

}  // namespace clabi::detail
