#pragma once

// Writes NetCDF 3 with 64-bit offsets, which every reader of NetCDF takes.

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "io/lines/binary_array.hpp"

namespace clabi::detail {

class NetcdfWriter {
 public:
  enum class Type : std::uint32_t { int32 = 4, float32 = 5, float64 = 6 };
  using Value = std::variant<std::string, std::vector<std::uint32_t>>;
  /// An empty text is left out.
  using Metadata = std::vector<std::pair<std::string, Value>>;

  /// The format allows a variable no more.
  static constexpr std::uint64_t most_bytes = 0xFFFFFFFC;

  /// Gives the dimension's number. Only one may have the size 0, and it comes first in a variable.
  std::uint32_t add_dimension(std::string name, std::uint64_t size);
  void add_variable(std::string name, std::vector<std::uint32_t> dimensions, Type type,
                    Metadata metadata, BinaryArray values);
  void write(OutputFile& file, const Metadata& global) const;

 private:
  struct Entry {
    std::string name;
    std::vector<std::uint32_t> dimensions;
    Type type;
    Metadata metadata;
    BinaryArray values;
  };

  std::string header(const Metadata& global, std::uint64_t first_offset) const;

  std::vector<std::pair<std::string, std::uint64_t>> dimensions_;
  std::vector<Entry> variables_;
};

}  // namespace clabi::detail
