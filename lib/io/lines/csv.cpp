// One row a point, with the shortest digits that give the same double back.

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/bytes/plain_names.hpp"
#include "io/lines/writers.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

/// With an apostrophe wherever a spreadsheet would start a formula. That is also after a
/// semicolon, since some split there.
std::string without_formulas(std::string_view name) {
  constexpr std::array<std::string_view, 8> signs{"=",      "+",      "-",      "@",
                                                  "\uff1d", "\uff0b", "\uff0d", "\uff20"};
  std::string safe;
  for (std::size_t i = 0; i < name.size(); safe += name[i++]) {
    if (i > 0 && name[i - 1] != ';') continue;
    const auto rest = name.substr(std::min(name.find_first_not_of(" \"", i), name.size()));
    if (std::ranges::any_of(signs, [&](auto sign) { return rest.starts_with(sign); })) safe += '\'';
  }
  return safe;
}

std::string csv_field(const std::string& text) {
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string field = "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

std::string csv_header(Attributes attributes) {
  UniqueNames names{"seed", "x", "y", "z", "reason"};
  std::string header = "seed,x,y,z,";
  for (const Attribute& attribute : attributes) {
    const std::string name = without_formulas(plain_name(attribute.name));
    for (std::size_t c = 0; c < attribute.components; ++c) {
      const std::string column = attribute.components > 1 ? fmt::format("{}:{}", name, c) : name;
      header += csv_field(names.claim(column)) + ',';
    }
  }
  return header + "reason\n";
}

/// Empty unless the line ends at this point. A line of one point shows its forward end.
std::string_view reason_at(const LineSummary& summary, bool is_first, bool is_last) {
  const bool forward = summary.forward != Reason::not_traced;
  if (is_last) return to_string(forward ? summary.forward : summary.backward);
  const bool both = forward && summary.backward != Reason::not_traced;
  return both && is_first ? to_string(summary.backward) : "";
}

void format_rows(fmt::memory_buffer& text, const Streamlines& lines, Attributes attributes,
                 std::uint64_t first_seed, std::size_t begin, std::size_t end) {
  const auto points = lines.points();
  const auto offsets = lines.offsets();
  const auto summaries = lines.summaries();
  const Transform& to_world = lines.to_world();
  const fmt::appender out(text);
  auto seed =
      static_cast<std::size_t>(std::ranges::upper_bound(offsets, begin) - offsets.begin()) - 1;
  for (std::size_t i = begin; i < end; ++i) {
    while (offsets[seed + 1] == i) ++seed;
    const Point p = to_world(points[i]);
    fmt::format_to(out, FMT_COMPILE("{},{},{},{},"), first_seed + seed, p[0], p[1], p[2]);
    for (const Attribute& attribute : attributes) {
      for (const double value :
           attribute.values.subspan(i * attribute.components, attribute.components)) {
        fmt::format_to(out, FMT_COMPILE("{},"), std::isnan(value) ? std::abs(value) : value);
      }
    }
    fmt::format_to(out, FMT_COMPILE("{}\n"),
                   reason_at(summaries[seed], i == offsets[seed], i + 1 == offsets[seed + 1]));
  }
}

class CsvWriter : public LineWriter {
 public:
  CsvWriter(OutputFile& file, Attributes attributes) : file_(file) {
    file.write(csv_header(attributes));
  }

  void write(const Streamlines& lines, Attributes attributes) override {
    constexpr std::size_t rows_a_turn = 16384;
    const std::size_t count = lines.points().size();
    // Finding the digits takes far longer than writing them.
    std::vector<fmt::memory_buffer> texts(thread_count(count, rows_a_turn));
    for (std::size_t first = 0; first < count; first += texts.size() * rows_a_turn) {
      run_in_parallel(texts.size(), [&](std::size_t thread) {
        const std::size_t begin = first + thread * rows_a_turn;
        texts[thread].clear();
        format_rows(texts[thread], lines, attributes, first_seed_, begin,
                    std::min(begin + rows_a_turn, count));
      });
      for (const fmt::memory_buffer& text : texts) file_.write({text.data(), text.size()});
    }
    first_seed_ += lines.size();
  }

  void finish() override {}

 private:
  OutputFile& file_;
  std::uint64_t first_seed_ = 0;
};

}  // namespace

std::unique_ptr<LineWriter> start_csv(OutputFile& file, Attributes attributes,
                                      std::size_t /*memory*/) {
  return std::make_unique<CsvWriter>(file, attributes);
}

}  // namespace clabi::detail
