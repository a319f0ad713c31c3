#pragma once

#include <optional>
#include <string>

#include "io/bytes/numbers.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {

/// The words and arrays of a legacy VTK file, whatever they mean.
class LegacyFile : public InputFile {
 public:
  struct Stored {
    std::uint64_t start;
    NumberType type;
    std::size_t count;
  };

  explicit LegacyFile(InputFile file) : InputFile(std::move(file)) {}

  std::string keyword() { return lower_case(word()); }
  /// Moves past a keyword if that comes next. Binary data may come in its place.
  bool takes(std::string_view expected);
  std::size_t count() { return integer<std::size_t>("a count"); }
  Point point(std::string_view name);

  template <class Integer>
  Integer integer(const std::string& what) {
    const std::string_view text = word();
    const std::optional<Integer> number = parse_integer<Integer>(text);
    if (!number) fail("expected " + what + ", but found " + quote(text));
    return *number;
  }

  /// Moves past an array's data, and says where it is if it is numbers.
  std::optional<Stored> pass_over(const std::string& name, const std::string& type_name,
                                  std::size_t tuples, std::size_t components);
  /// Reads the numbers that come next, and moves past them.
  void read_next(const std::string& name, const std::string& type_name, std::size_t values,
                 const NumberSink& sink);
  void read_stored(const Stored& stored, const std::string& name, const NumberSink& sink);
  void skip_metadata();

  /// Its arrays are, and the rest is text.
  bool is_binary = false;
  /// Of those that were passed over.
  std::string last_string;
  std::size_t last_components = 0;

 private:
  void skip_strings(std::size_t strings, bool have_lengths);
};

}  // namespace clabi::detail
