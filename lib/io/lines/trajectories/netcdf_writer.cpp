#include "io/lines/trajectories/netcdf_writer.hpp"

namespace clabi::detail {
namespace {

/// The header's words are big-endian, and its texts are padded to whole words.
struct NetcdfHeader {
  void word(std::uint64_t value) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(value >> shift);
  }

  void text(const std::string& value) {
    word(value.size());
    bytes += value + std::string(-value.size() % 4, '\0');
  }

  void list(std::uint32_t tag, std::size_t count) {
    word(count > 0 ? tag : 0);
    word(count);
  }

  void attributes(NetcdfWriter::Metadata metadata) {
    constexpr std::uint32_t attribute_tag = 12;
    constexpr std::uint32_t text_type = 2;
    std::erase_if(metadata,
                  [](const auto& entry) { return entry.second == NetcdfWriter::Value(); });
    list(attribute_tag, metadata.size());
    for (const auto& [name, value] : metadata) {
      text(name);
      if (const auto* numbers = std::get_if<std::vector<std::uint32_t>>(&value)) {
        word(static_cast<std::uint32_t>(NetcdfWriter::Type::int32));
        word(numbers->size());
        for (const std::uint32_t number : *numbers) word(number);
      } else {
        word(text_type);
        text(std::get<std::string>(value));
      }
    }
  }

  std::string bytes = "CDF\2";
};

}  // namespace

std::uint32_t NetcdfWriter::add_dimension(std::string name, std::uint64_t size) {
  dimensions_.emplace_back(std::move(name), size);
  return static_cast<std::uint32_t>(dimensions_.size() - 1);
}

void NetcdfWriter::add_variable(std::string name, std::vector<std::uint32_t> dimensions, Type type,
                                Metadata metadata, BinaryArray values) {
  variables_.push_back(
      {std::move(name), std::move(dimensions), type, std::move(metadata), std::move(values)});
}

std::string NetcdfWriter::header(const Metadata& global, std::uint64_t first_offset) const {
  constexpr std::uint32_t dimension_tag = 10;
  constexpr std::uint32_t variable_tag = 11;
  NetcdfHeader out;
  // A dimension of size 0 is that of the records, and there are none.
  out.word(0);
  out.list(dimension_tag, dimensions_.size());
  for (const auto& [name, size] : dimensions_) {
    out.text(name);
    out.word(size);
  }
  out.attributes(global);
  out.list(variable_tag, variables_.size());
  std::uint64_t offset = first_offset;
  for (const Entry& variable : variables_) {
    out.text(variable.name);
    out.word(variable.dimensions.size());
    std::uint64_t bytes = variable.type == Type::float64 ? 8 : 4;
    for (const std::uint32_t dimension : variable.dimensions) {
      out.word(dimension);
      bytes *= std::max<std::uint64_t>(dimensions_[dimension].second, 1);
    }
    out.attributes(variable.metadata);
    out.word(static_cast<std::uint32_t>(variable.type));
    out.word(bytes);
    out.word(offset >> 32U);
    out.word(offset);
    offset += bytes;
  }
  return out.bytes;
}

void NetcdfWriter::write(OutputFile& file, const Metadata& global) const {
  file.write(header(global, header(global, 0).size()));
  for (const Entry& variable : variables_) {
    variable.type == Type::float64 ? write_big_endian<8>(file, variable.values)
                                   : write_big_endian<4>(file, variable.values);
  }
}

}  // namespace clabi::detail
