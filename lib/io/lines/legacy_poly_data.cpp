// Legacy VTK POLYDATA, binary, in version 3.0, which old and new readers alike take.

#include <fmt/format.h>

#include <bit>

#include "clabi/error.hpp"
#include "io/lines/poly_data.hpp"
#include "io/lines/writers.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// One word, with %XX for what a word cannot hold.
std::string percent_encoded(std::string_view name) {
  // VTK takes these for keywords where it expects a name.
  const bool is_keyword = name == "NULL_ARRAY" || lower_case(name).starts_with("metadata");
  std::string word;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_kept = byte > ' ' && byte < 0x7f && c != '%' && c != '"';
    word +=
        is_kept && !(is_keyword && word.empty()) ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return word;
}

std::string legacy_name(std::string_view name, UniqueNames& names) {
  // VTK reads 255 bytes of a word, and the name may yet get a number.
  constexpr std::size_t longest_name = 245;
  std::string plain = plain_name(name);
  while (percent_encoded(plain).size() > longest_name) plain = plain_name(plain, plain.size() - 1);
  return percent_encoded(names.claim(plain));
}

/// Its length is fixed, since the points are written before their number is known.
std::string legacy_header(std::uint64_t point_count, bool are_floats) {
  constexpr std::size_t length = 96;
  const std::string rest = fmt::format("\nBINARY\nDATASET POLYDATA\nPOINTS {} {}\n", point_count,
                                       are_floats ? "float" : "double");
  return fmt::format("{:{}}{}", "# vtk DataFile Version 3.0\nclabi streamlines",
                     length - rest.size(), rest);
}

class LegacyWriter : public LineWriter {
 public:
  LegacyWriter(OutputFile& file, Attributes attributes, std::size_t memory)
      : file_(file),
        data_(file, attributes, memory, [&file](const BinaryArray& points, bool are_floats) {
          are_floats ? write_big_endian<4>(file, points) : write_big_endian<8>(file, points);
        }) {
    file_.write(legacy_header(0, true));
  }

  void write(const Streamlines& lines, Attributes attributes) override {
    const std::uint64_t points = data_.point_count() + lines.points().size();
    if (points + data_.seed_count() + lines.size() > INT32_MAX) {
      throw InputError(failure("too_many_points",
                               "{} points are more than legacy .vtk holds; write .vtp", points));
    }
    data_.add(lines, attributes);
  }

  void finish() override {
    data_.write_waiting_points();
    file_.write("\n");
    file_.patch(0, legacy_header(data_.point_count(), data_.has_float_points()));
    write_cells("VERTICES", CellKind::vertex);
    write_cells("LINES", CellKind::line);
    if (data_.point_count() == 0) return;
    write_cell_data();
    if (!data_.attributes().empty()) write_point_data();
  }

 private:
  void write_section(const std::string& heading, const BinaryArray& array) {
    file_.write(heading + '\n');
    write_big_endian<4>(file_, array);
    file_.write("\n");
  }

  /// Each cell is its number of points, and then their indices.
  void write_cells(const char* keyword, CellKind kind) {
    const auto [cells, points] = data_.count(kind);
    if (cells == 0) return;
    const auto counted_indices = [](std::uint64_t, std::uint64_t first, const LineRecord& line,
                                    RunWriter<std::int32_t>& out) {
      out.add(line.point_count);
      out.add_each(line.point_count, [first](std::uint64_t i) { return first + i; });
    };
    write_section(fmt::format("{} {} {}", keyword, cells, cells + points),
                  data_.array_over_cells<std::int32_t>(kind, cells + points, counted_indices));
  }

  void write_cell_data() {
    const std::uint64_t cells = data_.cell_count();
    const auto reasons = data_.reasons();
    file_.write(fmt::format("CELL_DATA {}\nFIELD FieldData {}\n", cells, 1 + reasons.size()));
    write_section(fmt::format("SeedIds 1 {} int", cells), data_.seed_ids<std::int32_t>());
    for (const auto& [name, values] : reasons)
      write_section(fmt::format("{} 1 {} int", name, cells), values);
  }

  void write_point_data() {
    const std::uint64_t points = data_.point_count();
    file_.write(
        fmt::format("POINT_DATA {}\nFIELD FieldData {}\n", points, data_.attributes().size()));
    UniqueNames names = PolyData::reserved_names();
    for (WaitingAttribute& attribute : data_.attributes()) {
      write_section(fmt::format("{} {} {} float", legacy_name(attribute.name, names),
                                attribute.components, points),
                    attribute.array());
    }
  }

  OutputFile& file_;
  PolyData data_;
};

}  // namespace

std::unique_ptr<LineWriter> start_legacy_vtk(OutputFile& file, Attributes attributes,
                                             std::size_t memory) {
  return std::make_unique<LegacyWriter>(file, attributes, memory);
}

}  // namespace clabi::detail
