// VTK XML PolyData, with raw appended arrays.

#include <fmt/format.h>

#include <bit>

#include "io/poly_data.hpp"
#include "io/writers.hpp"

namespace clabi::detail {
namespace {

class VtpWriter {
 public:
  explicit VtpWriter(const Streamlines& lines) : lines_(lines), data_(lines) {}

  void write(OutputFile& file, Attributes attributes) {
    xml_ = fmt::format(
        "<?xml version=\"1.0\"?>\n"
        "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"{}Endian\" "
        "header_type=\"UInt64\">\n"
        "<PolyData>\n<Piece NumberOfPoints=\"{}\" NumberOfVerts=\"{}\" NumberOfLines=\"{}\" "
        "NumberOfStrips=\"0\" NumberOfPolys=\"0\">\n",
        std::endian::native == std::endian::little ? "Little" : "Big", lines_.points().size(),
        data_.vertex_cells().size(), data_.line_cells().size());
    add_point_data(attributes);
    add_cell_data();
    xml_ += "<Points>\n";
    add("Points", data_.has_float_points() ? "Float32" : "Float64", 3, data_.points());
    xml_ += "</Points>\n";
    add_cells("Verts", data_.vertex_cells());
    add_cells("Lines", data_.line_cells());
    file.write(xml_ + "</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_");
    for (const BinaryArray& array : arrays_) {
      const std::uint64_t size = array.bytes;
      file.write(std::as_bytes(std::span(&size, 1)));
      array.write([&](std::span<const std::byte> bytes) { file.write(bytes); });
    }
    file.write("\n</AppendedData>\n</VTKFile>\n");
  }

 private:
  void add(std::string_view name, const char* type, std::size_t components, BinaryArray array) {
    xml_ += fmt::format(
        "  <DataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\" format=\"appended\" "
        "offset=\"{}\"/>\n",
        type, xml_escaped(name), components, offset_);
    offset_ += sizeof(std::uint64_t) + array.bytes;
    arrays_.push_back(std::move(array));
  }

  /// VTK's own arrays are 32 bits wide, and that halves the connectivity.
  template <class ValueAt>
  void add_indices(const char* name, std::size_t count, ValueAt value_at) {
    const auto as = [&]<class Index>(Index) {
      return binary_array(
          count, [value_at](std::size_t i) mutable { return static_cast<Index>(value_at(i)); });
    };
    const bool narrow = std::max(lines_.points().size(), lines_.size()) <= INT32_MAX;
    add(name, narrow ? "Int32" : "Int64", 1, narrow ? as(std::int32_t{}) : as(std::int64_t{}));
  }

  void add_point_data(Attributes attributes) {
    UniqueNames names = PolyData::reserved_names();
    xml_ += "<PointData>\n";
    for (const auto& [name, components, values] : attributes) {
      add(names.claim(plain_name(name)), "Float32", components, stored_array(values));
    }
    xml_ += "</PointData>\n";
  }

  void add_cell_data() {
    const auto cells = data_.cells();
    xml_ += "<CellData>\n";
    add_indices("SeedIds", cells.size(), [cells](std::size_t i) { return cells[i]; });
    for (const auto& [name, values] : data_.reasons()) add(name, "Int32", 1, values);
    xml_ += "</CellData>\n";
  }

  void add_cells(const char* tag, std::span<const std::size_t> seeds) {
    const auto offsets = lines_.offsets();
    xml_ += fmt::format("<{}>\n", tag);
    add_indices("connectivity", data_.point_count(seeds),
                [=, cell = seeds.begin(), point = 0UL, end = 0UL](std::size_t) mutable {
                  if (point == end) {
                    point = offsets[*cell];
                    end = offsets[*cell++ + 1];
                  }
                  return point++;
                });
    add_indices("offsets", seeds.size(), [=, sum = 0UL](std::size_t i) mutable {
      return sum += offsets[seeds[i] + 1] - offsets[seeds[i]];
    });
    xml_ += fmt::format("</{}>\n", tag);
  }

  const Streamlines& lines_;
  PolyData data_;
  std::string xml_;
  std::vector<BinaryArray> arrays_;
  std::uint64_t offset_ = 0;
};

}  // namespace

void write_vtp(OutputFile& file, const Streamlines& lines, Attributes attributes) {
  VtpWriter(lines).write(file, attributes);
}

}  // namespace clabi::detail
