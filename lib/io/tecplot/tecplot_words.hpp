#pragma once

// The words of a Tecplot ASCII file, which may flow over its lines in any way.

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "io/bytes/text_file.hpp"

namespace clabi::detail {

class TecplotWords {
 public:
  /// A place among numbers, which may be within a repeat such as 12*0.5.
  struct Place {
    TextFile::Mark mark;
    std::string repeated{};
    std::uint64_t repeats_left = 0;
  };

  explicit TecplotWords(TextFile file) : text(std::move(file)) {}

  /// Passes white space, separators and comments. Returns the next character or TextFile::end.
  int peek();
  /// A bare word, text in quotes without them, or a list with its brackets. Valid until the next.
  std::string_view word();
  /// Passes an equals sign, if one comes next.
  bool take_equals();
  /// The line of what comes next, or of the word just read.
  std::uint64_t line() const { return text.line_number() + 1; }

  /// Looks at the numbers that come next to see what their commas mean.
  void find_decimal_mark();
  char decimal_mark() const { return decimal_mark_; }

  /// The next number as text, with repeats written out.
  std::string_view number();
  void skip_numbers(std::uint64_t count);
  /// Passes all up to the next record. Returns how many numbers that was.
  std::uint64_t count_numbers();

  Place place() const { return {text.mark(), repeated_, repeats_left_}; }
  void seek(const Place& place);

  [[noreturn]] void fail(std::string_view cause) const {
    fail_at_line(text.name(), line(), failure("bad_tecplot", "{}", cause));
  }

  TextFile text;

 private:
  void take_character();
  void read_quoted();
  void read_list();
  void read_word(bool keeps_commas);
  /// Reads a word among the data, where a minus sign may begin the next number.
  void read_number();
  /// Takes the word just read, which stands for one number or for several.
  void begin_repeat();

  std::string word_;
  char decimal_mark_ = '.';
  std::string repeated_;
  std::uint64_t repeats_left_ = 0;
};

/// Whether a word, in any letter case, begins a record, as ZONE does.
bool is_tecplot_record(std::string_view word);

}  // namespace clabi::detail
