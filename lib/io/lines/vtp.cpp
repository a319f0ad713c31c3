// VTK XML PolyData, with raw appended arrays. The points come first among those, and the XML is
// written last, into room that was left for it.

#include "io/lines/vtp.hpp"

#include <fmt/format.h>

#include <bit>

#include "io/lines/writers.hpp"

namespace clabi::detail {
namespace {

std::string_view size_field(const std::uint64_t& bytes) {
  return {reinterpret_cast<const char*>(&bytes), sizeof bytes};
}

class VtpWriter : public PieceWriter {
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
        "{}<PolyData>\n<Piece NumberOfPoints=\"{}\" NumberOfVerts=\"{}\" NumberOfLines=\"{}\" "
        "NumberOfStrips=\"0\" NumberOfPolys=\"0\">\n",
        vtk_xml_start("PolyData"), data_.point_count(), data_.count(CellKind::vertex).cells,
        data_.count(CellKind::line).cells);
    begin("Points");
    declare("Points", data_.has_float_points() ? "Float32" : "Float64", 3, 0);
    end("Points");
    add_point_data();
    // VTK's own indices are 32 bits wide, and that halves the connectivity.
    const bool is_narrow = data_.form().index_limit <= INT32_MAX;
    is_narrow ? add_cells<std::int32_t>("Int32") : add_cells<std::int64_t>("Int64");
    file_.write("\n</AppendedData>\n</VTKFile>\n");

    constexpr std::string_view appended = "\n<AppendedData encoding=\"raw\">\n_";
    xml_ += "</Piece>\n</PolyData>";
    xml_.append(room_ - xml_.size() - appended.size(), ' ') += appended;
    file_.patch(0, xml_);
  }

  PolyData& data() override { return data_; }
  std::string index_xml() const override { return index_xml_; }

 private:
  /// The arrays between these two are declared in a .pvtp too.
  void begin(std::string_view section) {
    xml_ += fmt::format("<{}>\n", section);
    declared_.clear();
  }

  void end(std::string_view section) {
    xml_ += fmt::format("</{}>\n", section);
    index_xml_ += fmt::format("<P{0}>\n{1}</P{0}>\n", section, declared_);
  }

  void write_values(const BinaryArray& array) {
    array.write([&](std::span<const std::byte> bytes) { file_.write(bytes); });
  }

  void declare(std::string_view name, const char* type, std::size_t components,
               std::uint64_t offset) {
    const std::string form =
        fmt::format(R"(type="{}" Name="{}" NumberOfComponents="{}")", type, name, components);
    xml_ += fmt::format("  <DataArray {} format=\"appended\" offset=\"{}\"/>\n", form, offset);
    declared_ += fmt::format("  <PDataArray {}/>\n", form);
  }

  void add(std::string_view name, const char* type, std::size_t components,
           const BinaryArray& array) {
    declare(name, type, components, file_.size() - room_);
    file_.write(size_field(array.bytes));
    write_values(array);
  }

  void add_point_data() {
    begin("PointData");
    auto name = attribute_names_.begin();
    for (WaitingAttribute& attribute : data_.attributes())
      add(*name++, "Float32", attribute.components, attribute.array());
    end("PointData");
  }

  template <class Index>
  void add_cells(const char* type) {
    begin("CellData");
    add("SeedIds", type, 1, data_.seed_ids<Index>());
    for (const auto& [name, values] : data_.reasons()) add(name, "Int32", 1, values);
    end("CellData");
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
  std::string declared_;
  std::string index_xml_;
};

}  // namespace

std::string vtk_xml_start(std::string_view type) {
  return fmt::format(
      "<?xml version=\"1.0\"?>\n"
      "<VTKFile type=\"{}\" version=\"1.0\" byte_order=\"{}Endian\" header_type=\"UInt64\">\n",
      type, std::endian::native == std::endian::little ? "Little" : "Big");
}

std::unique_ptr<PieceWriter> start_vtp_piece(OutputFile& file, Attributes attributes) {
  return std::make_unique<VtpWriter>(file, attributes, waiting_line_bytes);
}

std::unique_ptr<LineWriter> start_vtp(OutputFile& file, Attributes attributes, std::size_t memory) {
  return std::make_unique<VtpWriter>(file, attributes, memory);
}

}  // namespace clabi::detail
