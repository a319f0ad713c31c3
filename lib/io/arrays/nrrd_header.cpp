#include "io/arrays/nrrd_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/bytes/byte_stream.hpp"
#include "io/bytes/file_head.hpp"
#include "io/bytes/text_file.hpp"
#include "io/tables/column_names.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

std::string packed(std::string_view text) {
  std::string key = lower_case(text);
  std::erase_if(key, is_space);
  return key == "centerings" ? "centers" : key;
}

bool is_nrrd_field(std::string_view key) {
  return is_one_of(
      key, {"dimension",      "type",       "blocksize",   "encoding",        "endian",
            "content",        "min",        "max",         "oldmin",          "oldmax",
            "datafile",       "lineskip",   "byteskip",    "number",          "sampleunits",
            "sizes",          "spacings",   "thicknesses", "axismins",        "axismaxs",
            "centers",        "labels",     "units",       "kinds",           "space",
            "spacedimension", "spaceunits", "spaceorigin", "spacedirections", "measurementframe"});
}

/// Fields after a stray empty line must not pass for data.
bool is_at_field(InputFile& file) {
  const std::uint64_t start = file.position();
  const std::string next = take_text(file, std::min<std::uint64_t>(file.remaining(), 32));
  file.seek(start);
  return contains(next, ":") && is_nrrd_field(packed(next.substr(0, next.find(':'))));
}

}  // namespace

NrrdHeader::NrrdHeader(const std::filesystem::path& file) : path(file) {
  InputFile input = FileHead(file).open_text();
  for (bool has_begun = false; input.remaining() > 0;) {
    const std::string whole = input.line();
    const std::string_view line = trimmed(whole);
    ++last_line_;
    if (line.empty() && has_begun && !is_at_field(input)) break;
    if (line.empty() || !std::exchange(has_begun, true) || line.starts_with('#')) continue;
    const std::size_t colon = line.find(':');
    const std::string key = packed(line.substr(0, colon));

    // Such a line pairs a key of the writer's own with a value.
    if (contains(line, ":=") && (!is_nrrd_field(key) || line[colon + 1] == '=')) continue;
    if (colon == std::string_view::npos || !is_nrrd_field(key)) {
      input.fail(
          fmt::format("{} is not a field of NRRD; an empty line must end the header", quote(line)));
    }
    if (!fields_.emplace(key, Entry{std::string(trimmed(line.substr(colon + 1))), last_line_})
             .second) {
      input.fail(fmt::format("{} is given twice", quote(line.substr(0, colon))));
    }
    if (key == "datafile" && fields_[key].value.starts_with("LIST")) break;
  }
  end = input.position();
}

bool NrrdHeader::has(std::string_view field) const { return fields_.contains(packed(field)); }

const std::string& NrrdHeader::text(std::string_view field) const {
  if (!has(field)) fail(field, "is missing from the header, which ends here");
  return fields_.at(packed(field)).value;
}

std::string NrrdHeader::keyword(std::string_view field) const {
  return has(field) ? packed(text(field)) : "";
}

std::int64_t NrrdHeader::integer(std::string_view field, std::int64_t least) const {
  if (!has(field)) return 0;
  const auto value = parse_integer<std::int64_t>(text(field));
  if (value && *value >= least) return *value;
  fail(field, fmt::format("is {}; it must be a whole number from {}", quote(text(field)), least));
}

std::vector<std::string> NrrdHeader::items(std::string_view field, std::size_t count) const {
  if (!has(field)) return std::vector<std::string>(count);
  std::vector<std::string> found;
  for (std::string_view rest = text(field); !rest.empty();) {
    const bool is_quoted = rest.starts_with('"');
    const bool is_closed = is_quoted || rest.starts_with('(');
    std::size_t stop = rest.find_first_of(is_quoted ? "\"" : is_closed ? ")" : " \t", 1);
    while (is_quoted && stop != std::string_view::npos && rest[stop - 1] == '\\') {
      stop = rest.find('"', stop + 1);
    }
    if (is_closed && stop == std::string_view::npos)
      fail(field, "has a quote or bracket left open");
    const std::string_view item = rest.substr(0, is_closed ? stop + 1 : stop);
    found.emplace_back(is_quoted ? item.substr(1, item.size() - 2) : item);
    rest = trimmed(rest.substr(item.size()));
  }
  if (found.size() == count) return found;
  fail(field, fmt::format("has {} items, and should have {}", found.size(), count));
}

double NrrdHeader::number_in(std::string_view field, std::string_view word) const {
  if (const std::optional<double> number = parse_number(word)) return *number;
  fail(field, fmt::format("has {}, which is not a number with a decimal point", quote(word)));
}

std::vector<double> NrrdHeader::numbers(std::string_view field, std::size_t count) const {
  std::vector<double> values;
  for (const std::string& word : items(field, count)) {
    values.push_back(word.empty() ? std::nan("") : number_in(field, word));
  }
  return values;
}

std::vector<std::vector<double>> NrrdHeader::vectors(std::string_view field, std::size_t count,
                                                     std::size_t size) const {
  std::vector<std::vector<double>> all;
  for (const std::string& item : items(field, count)) {
    std::vector<double>& vector = all.emplace_back();
    if (item.empty() || lower_case(item) == "none") continue;
    const std::vector<std::string_view> words = split(item, "(,)");
    if (!item.starts_with('(') || words.size() != size + 2) {
      fail(field, fmt::format("has {}, where a vector of {} numbers should be", quote(item), size));
    }
    for (std::size_t i = 1; i <= size; ++i) vector.push_back(number_in(field, words[i]));
    // Some writers put NaNs for none.
    if (std::ranges::all_of(vector, [](double v) { return std::isnan(v); })) vector.clear();
  }
  return all;
}

void NrrdHeader::fail(std::string_view field, std::string_view cause) const {
  fail_at_line(path.string(), has(field) ? fields_.at(packed(field)).line : last_line_,
               fmt::format("'{}' {}", field, cause));
}

}  // namespace clabi::detail
