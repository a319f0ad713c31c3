#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clabi::detail {

/// The fields of a NRRD header. They are asked for in lower case, and errors give their lines.
class NrrdHeader {
 public:
  explicit NrrdHeader(const std::filesystem::path& file);

  bool has(std::string_view field) const;
  /// Throws InputError if the header lacks it.
  const std::string& text(std::string_view field) const;
  /// In lower case and without spaces, so that all spellings are one. Empty if it is absent.
  std::string keyword(std::string_view field) const;
  /// It is 0 if the field is absent.
  std::int64_t integer(std::string_view field, std::int64_t least) const;

  // These give `count` items, which are empty or NaN if the field is absent.
  /// Words, texts in quotes without them, or vectors with their brackets.
  std::vector<std::string> items(std::string_view field, std::size_t count) const;
  std::vector<double> numbers(std::string_view field, std::size_t count) const;
  /// Each has `size` numbers, or none where the field says "none".
  std::vector<std::vector<double>> vectors(std::string_view field, std::size_t count,
                                           std::size_t size) const;

  [[noreturn]] void fail(std::string_view field, std::string_view cause) const;

  std::filesystem::path path;
  /// Where attached data would begin.
  std::uint64_t end = 0;

 private:
  struct Entry {
    std::string value;
    std::uint64_t line = 0;
  };

  double number_in(std::string_view field, std::string_view word) const;

  std::map<std::string, Entry> fields_;
  std::uint64_t last_line_ = 0;
};

}  // namespace clabi::detail
