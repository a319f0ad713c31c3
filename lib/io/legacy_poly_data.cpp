// Legacy VTK POLYDATA, binary, in version 3.0, which old and new readers alike take.

#include <fmt/format.h>

#include <bit>

#include "clabi/error.hpp"
#include "io/poly_data.hpp"
#include "io/writers.hpp"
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

template <std::size_t Width = 4>
void write_section(OutputFile& file, const std::string& heading, const BinaryArray& array) {
  file.write(heading + '\n');
  std::array<std::byte, 65536> big_endian{};
  array.write([&](std::span<const std::byte> bytes) {
    constexpr std::size_t flip = std::endian::native == std::endian::little ? Width - 1 : 0;
    while (!bytes.empty()) {
      const std::size_t size = std::min(bytes.size(), big_endian.size());
      for (std::size_t i = 0; i < size; i += Width) {
        for (std::size_t b = 0; b < Width; ++b) big_endian[i + b] = bytes[i + (b ^ flip)];
      }
      file.write(std::span(big_endian).first(size));
      bytes = bytes.subspan(size);
    }
  });
  file.write("\n");
}

/// Each cell is its number of points, and then their indices.
BinaryArray counted_cells(std::span<const std::uint64_t> offsets,
                          std::span<const std::size_t> seeds, std::size_t size) {
  return binary_array(size, [=, cell = seeds.begin(), point = 0UL, end = 0UL](std::size_t) mutable {
    if (point < end) return static_cast<std::int32_t>(point++);
    point = offsets[*cell];
    end = offsets[*cell++ + 1];
    return static_cast<std::int32_t>(end - point);
  });
}

void write_cell_data(OutputFile& file, const PolyData& data) {
  const auto cells = data.cells();
  const auto reasons = data.reasons();
  file.write(fmt::format("CELL_DATA {}\nFIELD FieldData {}\n", cells.size(), 1 + reasons.size()));
  write_section(file, fmt::format("SeedIds 1 {} int", cells.size()),
                binary_array(cells.size(),
                             [&](std::size_t i) { return static_cast<std::int32_t>(cells[i]); }));
  for (const auto& [name, values] : reasons) {
    write_section(file, fmt::format("{} 1 {} int", name, cells.size()), values);
  }
}

void write_point_data(OutputFile& file, std::size_t count, Attributes attributes) {
  file.write(fmt::format("POINT_DATA {}\nFIELD FieldData {}\n", count, attributes.size()));
  UniqueNames names = PolyData::reserved_names();
  for (const auto& [name, components, values] : attributes) {
    write_section(file, fmt::format("{} {} {} float", legacy_name(name, names), components, count),
                  stored_array(values));
  }
}

}  // namespace

void write_legacy_vtk(OutputFile& file, const Streamlines& lines, Attributes attributes) {
  const std::size_t count = lines.points().size();
  if (count + lines.size() > INT32_MAX) {
    throw InputError(fmt::format("{} points are more than legacy .vtk holds; write .vtp", count));
  }
  const PolyData data(lines);
  file.write("# vtk DataFile Version 3.0\nclabi streamlines\nBINARY\nDATASET POLYDATA\n");
  if (data.has_float_points()) {
    write_section(file, fmt::format("POINTS {} float", count), data.points());
  } else {
    write_section<8>(file, fmt::format("POINTS {} double", count), data.points());
  }
  const auto write_cells = [&](const char* keyword, std::span<const std::size_t> seeds) {
    if (seeds.empty()) return;
    const std::size_t size = seeds.size() + data.point_count(seeds);
    write_section(file, fmt::format("{} {} {}", keyword, seeds.size(), size),
                  counted_cells(lines.offsets(), seeds, size));
  };
  write_cells("VERTICES", data.vertex_cells());
  write_cells("LINES", data.line_cells());
  if (count == 0) return;
  write_cell_data(file, data);
  if (!attributes.empty()) write_point_data(file, count, attributes);
}

}  // namespace clabi::detail
