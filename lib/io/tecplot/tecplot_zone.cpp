#include "io/tecplot/tecplot_zone.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/tables/table.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

std::string_view setting(const TecplotZone& zone, const std::string& name) {
  const auto found = zone.settings.find(name);
  return found == zone.settings.end() ? std::string_view() : found->second;
}

class LayoutReader {
 public:
  LayoutReader(TecplotWords& words, const TecplotOutline& outline, std::size_t index)
      : words_(words), zone_(outline.zones[index]), index_(index) {
    layout_.is_block = setting(zone_, "f") == "block" || setting(zone_, "datapacking") == "block";
    read_shape();
    layout_.variables.resize(outline.variables.empty() ? unnamed_width()
                                                       : outline.variables.size());
    read_locations();
    layout_.is_packing_unknown = !layout_.is_block && is_counted() && setting(zone_, "f").empty() &&
                                 setting(zone_, "datapacking").empty();
    read_sharing();
    check_count();
  }

  ZoneLayout take() { return std::move(layout_); }

 private:
  using Variable = ZoneLayout::Variable;

  [[noreturn]] void fail(std::string_view cause) const {
    fail_at_line(words_.text.name(), zone_.line, failure("bad_tecplot", "{}", cause));
  }

  bool is_counted() const { return zone_.settings.contains("i") || zone_.settings.contains("j"); }

  void read_shape() {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!zone_.settings.contains({"ijk"[axis]})) continue;
      const std::string_view text = setting(zone_, {"ijk"[axis]});
      layout_.shape[axis] = parse_integer<std::uint32_t>(text).value_or(0);
      if (layout_.shape[axis] > 0) continue;
      fail(fmt::format("{} is {}; it must be a count of points", "IJK"[axis], quote(text)));
    }
    double points = 1;
    for (const std::size_t count : layout_.shape) points *= static_cast<double>(count);
    // Even with repeats, some coordinate changes at each point.
    if (points <= static_cast<double>(words_.text.size())) return;
    fail(fmt::format(
        "the zone declares {} points, but the file has only {} bytes; it is cut short or its "
        "header is wrong",
        fmt::join(layout_.shape, " x "), words_.text.size()));
  }

  std::size_t unnamed_width() const {
    const std::uint64_t width = zone_.numbers / layout_.count_of({});
    if (is_counted() && width > 0 && width <= most_columns) return width;
    fail("the zone's variables are not known; name them with VARIABLES");
  }

  /// Calls apply(variable) for each in a list such as "1,3-5".
  template <class Apply>
  void for_each_listed(std::string_view list, const Apply& apply) {
    for (const std::string_view range : split(list, ",()[] ")) {
      if (range.empty() || range == "feconnect") continue;
      const std::vector<std::string_view> ends = split(range, "-");
      const std::size_t first = parse_integer<std::size_t>(ends.front()).value_or(0);
      const std::size_t last = parse_integer<std::size_t>(ends.back()).value_or(0);
      const std::size_t count = layout_.variables.size();
      listed_ += last - first + 1;
      if (first == 0 || last < first || last > count || listed_ > 4 * count) {
        fail(fmt::format("the list {} does not fit the {} variables", quote(list), count));
      }
      for (std::size_t i = first; i <= last; ++i) apply(layout_.variables[i - 1]);
    }
  }

  /// Calls apply(variable, value) for each in such as "([1,2]=a, [3]=b)".
  template <class Apply>
  void for_each_assigned(std::string_view text, const Apply& apply) {
    const std::vector<std::string_view> pieces = split(text, "[]");
    for (std::size_t i = 1; i + 1 < pieces.size(); i += 2) {
      std::string value(pieces[i + 1]);
      std::erase_if(value, [](char c) { return is_space(c) || c == '=' || c == ',' || c == ')'; });
      for_each_listed(pieces[i], [&](Variable& variable) { apply(variable, value); });
    }
  }

  void read_locations() {
    const std::string_view text = setting(zone_, "varlocation");
    const auto locate = [](Variable& variable, std::string_view where) {
      variable.is_on_cells = where.starts_with("cell");
    };
    for_each_assigned(text, locate);
    std::vector<std::string_view> in_order = split(text, "(), \t\r\n");
    std::erase(in_order, "");
    if (contains(text, "[")) in_order.clear();
    for (std::size_t i = 0; i < std::min(in_order.size(), layout_.variables.size()); ++i) {
      locate(layout_.variables[i], in_order[i]);
    }
    // Values on cells can only come in blocks, so writers need not say so.
    layout_.is_block =
        layout_.is_block || std::ranges::any_of(layout_.variables, &Variable::is_on_cells);
  }

  void read_sharing() {
    const auto share = [&](Variable& variable, std::string_view from) {
      const std::size_t zone = from.empty() ? index_ : parse_integer<std::size_t>(from).value_or(0);
      if (zone == 0 || zone > index_) fail("the zone shares variables with no earlier zone");
      variable.shared_from = zone - 1;
    };
    for_each_assigned(setting(zone_, "varsharelist"), share);
    for_each_listed(setting(zone_, "d"), [&](Variable& variable) { share(variable, ""); });
    for_each_listed(setting(zone_, "passivevarlist"), [](Variable& v) { v.is_passive = true; });
  }

  void check_count() {
    const auto stored =
        static_cast<std::uint64_t>(std::ranges::count_if(layout_.variables, &Variable::is_stored));
    if (!is_counted() && stored > 0)
      layout_.shape[0] = std::max<std::size_t>(zone_.numbers / stored, 1);
    constexpr std::uint64_t most_per_byte = 64;
    if (layout_.count_of({}) / most_per_byte > words_.text.size() / layout_.variables.size()) {
      fail(fmt::format("the zone has more than the limit of {} values for each byte of the file",
                       most_per_byte));
    }
    std::uint64_t expected = 0;
    for (const Variable& variable : layout_.variables) {
      if (variable.is_stored()) expected += layout_.count_of(variable);
    }
    if (zone_.numbers == expected) return;
    if (!layout_.is_block) refuse_odd_line(stored);
    fail_at_line(words_.text.name(), zone_.last_line,
                 failure("bad_tecplot",
                         "the zone of line {} should have {} numbers, for {} variables at {} "
                         "points, but ends here after {}; {}",
                         zone_.line, expected, stored,
                         fmt::to_string(fmt::join(layout_.shape, " x ")), zone_.numbers,
                         zone_.numbers < expected
                             ? "the file is cut short or its header is wrong"
                             : "correct its header, and write numbers with decimal points"));
  }

  /// Where each point has a line of its own, fails at the first line with another count of numbers.
  void refuse_odd_line(std::uint64_t width) {
    words_.seek({zone_.data});
    std::uint64_t on_line = 0;
    const std::uint64_t first_line = words_.line();
    const std::uint64_t numbers = std::min(zone_.numbers, words_.text.size());
    for (std::uint64_t i = 0, line = first_line; i < numbers; ++i, ++on_line) {
      words_.number();
      if (words_.line() == line) continue;
      if (on_line != width && line == first_line) return;
      if (on_line != width) {
        fail_at_line(words_.text.name(), line,
                     failure("bad_row",
                             "a point has {} numbers, but this line has {}; complete it, with "
                             "nan for a missing value",
                             width, on_line));
      }
      line = words_.line();
      on_line = 0;
    }
  }

  TecplotWords& words_;
  const TecplotZone& zone_;
  std::size_t index_;
  ZoneLayout layout_;
  std::size_t listed_ = 0;
};

}  // namespace

std::uint64_t ZoneLayout::count_of(const Variable& variable) const {
  std::uint64_t count = 1;
  for (const std::size_t points : shape) {
    count *= variable.is_on_cells && points > 1 ? points - 1 : points;
  }
  return count;
}

std::string element_type(const TecplotZone& zone) {
  for (const char* name : {"zonetype", "f"}) {
    if (setting(zone, name).starts_with("fe")) return std::string(setting(zone, name));
  }
  return std::string(setting(zone, "et"));
}

ZoneLayout zone_layout(TecplotWords& words, const TecplotOutline& outline, std::size_t zone) {
  return LayoutReader(words, outline, zone).take();
}

}  // namespace clabi::detail
