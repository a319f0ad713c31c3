// VTK XML PolyData, with raw appended arrays. The points come first among those, and the XML is
// written last, into room that was left for it.

#include <fmt/format.h>

#include <bit>

#include "io/poly_data.hpp"
#include "io/writers.hpp"

namespace clabi::detail {
namespace {

std::string_view size_field(const std::uint64_t& bytes) {
  return {reinterpret_cast<const char*>(&bytes), sizeof bytes};
}

class VtpWriter : public LineWriter {
 public:
  VtpWriter(OutputFile& file, Attributes attributes, std::size_t memory)
      : file_(file), data_(file, attributes, memory, [this](const BinaryArray& points, bool) {
          write_values(points);
        }) {
    // With 20 digits for each number.
    constexpr std::size_t most_for_fixed_xml = 1536;
    constexpr std::size_t most_for_an_array = 128;
    room_ = most_for_fixed_xml;
    UniqueNames names = PolyData::reserved_names();
    for (const Attribute& attribute : attributes) {
      attribute_names_.push_back(xml_escaped(names.claim(plain_name(attribute.name))));
      room_ += most_for_an_array + attribute_names_.back().size();
    }
    file_.write(std::string(room_ + sizeof(std::uint64_t), ' '));
  }

  void write(const Streamlines& lines, Attributes attributes) override {
    data_.add(lines, attributes);
  }

  void finish() override {
    data_.write_waiting_points();
    file_.patch(room_, size_field(file_.size() - room_ - sizeof(std::uint64_t)));
    xml_ = fmt::format(
        "<?xml version=\"1.0\"?>\n"
        "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"{}Endian\" "
        "header_type=\"UInt64\">\n"
        "<PolyData>\n<Piece NumberOfPoints=\"{}\" NumberOfVerts=\"{}\" NumberOfLines=\"{}\" "
        "NumberOfStrips=\"0\" NumberOfPolys=\"0\">\n<Points>\n",
        std::endian::native == std::endian::little ? "Little" : "Big", data_.point_count(),
        data_.count(CellKind::vertex).cells, data_.count(CellKind::line).cells);
    declare("Points", data_.has_float_points() ? "Float32" : "Float64", 3, 0);
    xml_ += "</Points>\n";
    add_point_data();
    // VTK's own indices are 32 bits wide, and that halves the connectivity.
    const bool is_narrow = std::max(data_.point_count(), data_.seed_count()) <= INT32_MAX;
    is_narrow ? add_cells<std::int32_t>("Int32") : add_cells<std::int64_t>("Int64");
    file_.write("\n</AppendedData>\n</VTKFile>\n");

    constexpr std::string_view appended = "\n<AppendedData encoding=\"raw\">\n_";
    xml_ += "</Piece>\n</PolyData>";
    xml_.append(room_ - xml_.size() - appended.size(), ' ') += appended;
    file_.patch(0, xml_);
  }

 private:
  void write_values(const BinaryArray& array) {
    array.write([&](std::span<const std::byte> bytes) { file_.write(bytes); });
  }

  void declare(std::string_view name, const char* type, std::size_t components,
               std::uint64_t offset) {
    xml_ += fmt::format(
        "  <DataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\" format=\"appended\" "
        "offset=\"{}\"/>\n",
        type, name, components, offset);
  }

  void add(std::string_view name, const char* type, std::size_t components,
           const BinaryArray& array) {
    declare(name, type, components, file_.size() - room_);
    file_.write(size_field(array.bytes));
    write_values(array);
  }

  void add_point_data() {
    xml_ += "<PointData>\n";
    auto name = attribute_names_.begin();
    for (WaitingAttribute& attribute : data_.attributes())
      add(*name++, "Float32", attribute.components, attribute.array());
    xml_ += "</PointData>\n";
  }

  template <class Index>
  void add_cells(const char* type) {
    xml_ += "<CellData>\n";
    add("SeedIds", type, 1, data_.seed_ids<Index>());
    for (const auto& [name, values] : data_.reasons()) add(name, "Int32", 1, values);
    xml_ += "</CellData>\n";
    const auto indices = [](std::uint64_t, std::uint64_t first, const LineRecord& line,
                            RunWriter<Index>& out) {
      out.add_each(line.point_count, [first](std::uint64_t i) { return first + i; });
    };
    const auto ends = [end = std::uint64_t{0}](std::uint64_t, std::uint64_t, const LineRecord& line,
                                               RunWriter<Index>& out) mutable {
      out.add(end += line.point_count);
    };
    for (const CellKind kind : {CellKind::vertex, CellKind::line}) {
      const char* tag = kind == CellKind::vertex ? "Verts" : "Lines";
      xml_ += fmt::format("<{}>\n", tag);
      add("connectivity", type, 1,
          data_.array_over_cells<Index>(kind, data_.count(kind).points, indices));
      add("offsets", type, 1, data_.array_over_cells<Index>(kind, data_.count(kind).cells, ends));
      xml_ += fmt::format("</{}>\n", tag);
    }
  }

  OutputFile& file_;
  PolyData data_;
  std::vector<std::string> attribute_names_;
  /// The bytes before the appended arrays.
  std::size_t room_ = 0;
  std::string xml_;
};

}  // namespace

std::unique_ptr<LineWriter> start_vtp(OutputFile& file, Attributes attributes, std::size_t memory) {
  return std::make_unique<VtpWriter>(file, attributes, memory);
}

}  // namespace clabi::detail
