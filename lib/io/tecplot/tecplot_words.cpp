#include "io/tecplot/tecplot_words.hpp"

#include <algorithm>
#include <array>

#include "io/tables/cells.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

bool ends_line(int c) { return c == '\n' || c == '\r' || c == TextFile::end; }

/// 0x1a ends a file under DOS.
bool parts_words(int c) {
  return is_space(static_cast<char>(c)) || c == ',' || c == ';' || c == 0 || c == 0x1a;
}

bool has_decimal_commas(std::string_view numbers) {
  bool has_comma = false;
  bool has_two_on_a_line = false;
  for (const std::string_view line : split(numbers, "\r\n")) {
    std::size_t on_line = 0;
    for (std::string_view word : split(line, " \t;")) {
      while (word.ends_with(',')) word.remove_suffix(1);
      if (word.empty()) continue;
      if (contains(word, ".") || std::ranges::count(word, ',') > 1) return false;
      has_comma = has_comma || (contains(word, ",") && !word.starts_with(','));
      has_two_on_a_line = has_two_on_a_line || ++on_line > 1;
    }
  }
  return has_comma && has_two_on_a_line;
}

}  // namespace

bool is_tecplot_record(std::string_view word) {
  constexpr std::array<std::string_view, 9> records{"zone",         "title",          "variables",
                                                    "filetype",     "text",           "geometry",
                                                    "customlabels", "datasetauxdata", "varauxdata"};
  return !word.empty() && word.front() >= 'A' && std::ranges::count(records, lower_case(word)) > 0;
}

int TecplotWords::peek() {
  for (bool in_comment = false;; text.advance()) {
    const int c = text.peek();
    in_comment = c == '#' || (in_comment && !ends_line(c));
    if (c == TextFile::end || !(in_comment || parts_words(c))) return c;
  }
}

void TecplotWords::take_character() {
  constexpr std::size_t longest_word = 65536;
  if (word_.size() == longest_word) fail("a word is longer than the limit of 64 KiB");
  word_ += static_cast<char>(text.peek());
  text.advance();
}

void TecplotWords::read_quoted() {
  const int mark = text.peek();
  text.advance();
  for (;;) {
    while (!ends_line(text.peek()) && text.peek() != mark) take_character();
    if (text.peek() != mark) return;
    text.advance();
    // A backslash before the quote may as well end a Windows path.
    if (!word_.ends_with('\\') || ends_line(text.peek()) || parts_words(text.peek())) return;
    word_.back() = '"';
  }
}

void TecplotWords::read_list() {
  const char close = text.peek() == '(' ? ')' : ']';
  const std::uint64_t first_line = line();
  while (!word_.ends_with(close)) {
    if (text.peek() == TextFile::end) {
      fail_at_line(text.name(), first_line, "a bracket is opened and not closed");
    }
    take_character();
  }
}

void TecplotWords::read_word(bool keeps_commas) {
  word_.clear();
  const auto goes_on = [&](int c) {
    if (c == ',') return keeps_commas;
    return c != TextFile::end && c != '=' && c != '"' && !parts_words(c);
  };
  const int first = peek();
  if (first == '"' || first == '\'') {
    read_quoted();
  } else if (first == '(' || first == '[') {
    read_list();
  } else if (first != TextFile::end) {
    take_character();
    while (goes_on(text.peek())) take_character();
    while (word_.ends_with(',')) word_.pop_back();
  }
}

void TecplotWords::read_number() {
  peek();
  const TextFile::Mark start = text.mark();
  read_word(decimal_mark_ == ',');
  if (const std::size_t size = touching_number_size(word_)) {
    word_.resize(size);
    text.seek({start.offset + size, start.lines_before});
  }
}

std::string_view TecplotWords::word() {
  read_word(false);
  return word_;
}

bool TecplotWords::take_equals() {
  if (peek() != '=') return false;
  text.advance();
  return true;
}

void TecplotWords::find_decimal_mark() {
  constexpr std::size_t sample_size = 65536;
  const TextFile::Mark start = text.mark();
  std::string sample;
  bool in_comment = false;
  for (int c = text.peek(); c != TextFile::end && sample.size() < sample_size; c = text.peek()) {
    in_comment = c == '#' || (in_comment && !ends_line(c));
    // An equals sign belongs to the next record.
    if (!in_comment && c == '=') break;
    if (!in_comment) sample += static_cast<char>(c);
    text.advance();
  }
  text.seek(start);
  decimal_mark_ = has_decimal_commas(sample) ? ',' : '.';
}

void TecplotWords::begin_repeat() {
  repeats_left_ = 1;
  repeated_.swap(word_);
  const std::size_t star = repeated_.find('*');
  if (star == std::string::npos) return;
  const auto count = parse_integer<std::uint32_t>(std::string_view(repeated_).substr(0, star));
  if (count.value_or(0) == 0) return;
  repeats_left_ = *count;
  repeated_.erase(0, star + 1);
}

std::string_view TecplotWords::number() {
  skip_numbers(1);
  return repeated_;
}

void TecplotWords::skip_numbers(std::uint64_t count) {
  while (count > 0) {
    if (repeats_left_ == 0) {
      read_number();
      begin_repeat();
    }
    const std::uint64_t taken = std::min(count, repeats_left_);
    repeats_left_ -= taken;
    count -= taken;
  }
}

std::uint64_t TecplotWords::count_numbers() {
  std::uint64_t count = 0;
  TextFile::Mark after_last = text.mark();
  while (peek() != TextFile::end) {
    read_number();
    if (is_tecplot_record(word_)) break;
    begin_repeat();
    count += repeats_left_;
    after_last = text.mark();
  }
  seek({after_last});
  return count;
}

void TecplotWords::seek(const Place& place) {
  text.seek(place.mark);
  repeated_ = place.repeated;
  repeats_left_ = place.repeats_left;
}

}  // namespace clabi::detail
