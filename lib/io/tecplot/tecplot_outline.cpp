#include "io/tecplot/tecplot_outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "io/tables/cells.hpp"
#include "io/tables/table.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t most_zones = 10000;

bool begins_number(std::string_view word) {
  return is_numeral(word.substr(0, word.find('*'))) || touching_number_size(word) > 0;
}

class TecplotOutlineReader {
 public:
  explicit TecplotOutlineReader(TecplotWords& words) : words_(words) {}

  TecplotOutline read() {
    while (words_.peek() != TextFile::end) {
      const TextFile::Mark start = words_.text.mark();
      const bool is_quoted = words_.peek() == '"';
      const std::string word = lower_case(words_.word());
      if (is_quoted) continue;
      if (is_tecplot_record(word) || word == "auxdata") {
        read_record(word);
      } else if (!begins_number(word)) {
        read_setting(word);
      } else if (state_ != State::annotation) {
        read_data(start);
      }
    }
    if (outline_.zones.empty()) words_.fail("the Tecplot header has no data after it");
    return std::move(outline_);
  }

 private:
  enum class State { between_zones, zone_header, annotation };

  void read_record(const std::string& record) {
    if (record == "zone") {
      add_zone();
    } else if (record == "variables") {
      read_variables();
    } else if (record == "text" || record == "geometry" || record == "customlabels") {
      state_ = State::annotation;
    } else {
      if (record == "varauxdata") words_.word();
      if (record.ends_with("auxdata")) words_.word();
      if (words_.take_equals()) words_.word();
    }
  }

  void add_zone() {
    if (outline_.zones.size() == most_zones) {
      words_.fail(fmt::format("there are more zones than the limit of {}", most_zones));
    }
    TecplotZone& zone = outline_.zones.emplace_back();
    zone.line = zone.last_line = words_.line();
    state_ = State::zone_header;
  }

  void read_setting(const std::string& name) {
    if (!words_.take_equals()) return;
    const std::string value = lower_case(words_.word());
    if (state_ == State::zone_header) outline_.zones.back().settings[name] = value;
  }

  void read_variables() {
    std::vector<std::string> names;
    for (words_.take_equals(); words_.peek() != TextFile::end;) {
      const TextFile::Mark start = words_.text.mark();
      const int first = words_.peek();
      const std::string_view name = words_.word();
      const bool is_bare = first != '"' && first != '\'';
      if (is_bare && (is_tecplot_record(name) || begins_number(name))) {
        words_.text.seek(start);
        break;
      }
      if ((first == '(' || first == '[') && !names.empty()) {
        (names.back() += ' ') += name;
      } else {
        names.emplace_back(name);
      }
      if (names.size() > most_columns) {
        words_.fail(fmt::format("there are more variables than the limit of {}", most_columns));
      }
    }
    if (!outline_.variables.empty() && names != outline_.variables) {
      words_.fail("VARIABLES comes again with other names; save each dataset in its own file");
    }
    outline_.variables = std::move(names);
  }

  void read_data(TextFile::Mark start) {
    words_.text.seek(start);
    if (state_ != State::zone_header) add_zone();
    if (outline_.zones.size() == 1) words_.find_decimal_mark();
    TecplotZone& zone = outline_.zones.back();
    zone.data = start;
    zone.numbers = words_.count_numbers();
    zone.last_line = words_.line();
    state_ = State::between_zones;
  }

  TecplotWords& words_;
  TecplotOutline outline_;
  State state_ = State::between_zones;
};

}  // namespace

bool find_tecplot_start(TextFile& text) {
  constexpr std::uint64_t most_lines = 2000;
  const TextFile::Mark start = text.mark();
  std::optional<TextFile::Mark> first_record;
  while (text.line_number() < most_lines) {
    const TextFile::Mark mark = text.mark();
    const auto whole = text.line();
    if (!whole) break;
    const std::string line = lower_case(trimmed(*whole).substr(0, 4096));
    if (line.starts_with('#')) continue;
    const std::string_view word = std::string_view(line).substr(0, line.find_first_of(" \t=,;"));
    if (!first_record && is_tecplot_record(word)) first_record = mark;
    if (!first_record) continue;
    // A table's title or header may begin with such a word too.
    std::string packed = line;
    std::erase_if(packed, is_space);
    const bool has_count =
        contains(packed, "i=") || contains(packed, "=point") || contains(packed, "=fe");
    if (contains(packed, "variables=") || (word == "zone" && has_count) ||
        packed.starts_with("i=")) {
      text.seek(*first_record);
      return true;
    }
  }
  text.seek(start);
  return false;
}

TecplotOutline read_tecplot_outline(TecplotWords& words) {
  return TecplotOutlineReader(words).read();
}

}  // namespace clabi::detail
