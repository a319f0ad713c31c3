#include "io/tecplot/tecplot_zone.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/tables/table.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::array<ElementType, 7> element_types{{{"lineseg", CellType{3}, 1, 2},
                                                    {"triangle", CellType::triangle, 2, 3},
                                                    {"quadrilateral", CellType::quad, 2, 4},
                                                    {"polygon", CellType::polygon, 2, 0},
                                                    {"tetrahedron", CellType::tetrahedron, 3, 4},
                                                    {"brick", CellType::hexahedron, 3, 8},
                                                    {"polyhedron", CellType::polyhedron, 3, 0}}};

bool has_finite_elements(const TecplotZone& zone) {
  return zone.setting("zonetype").starts_with("fe") || zone.setting("f").starts_with("fe") ||
         !zone.setting("et").empty();
}

std::string_view element_name(const TecplotZone& zone) {
  const std::string_view type = zone.setting("zonetype");
  return type.starts_with("fe") ? type.substr(2) : zone.setting("et");
}

/// Writers vary the ends of the names, as in FEPOLYHEDRAL and ET=QUAD.
const ElementType* element_type_of(const TecplotZone& zone) {
  const std::string_view stem = element_name(zone).substr(0, 5);
  for (const ElementType& type : element_types) {
    if (stem.size() > 2 && stem != "poly" && type.name.starts_with(stem)) return &type;
  }
  return nullptr;
}

class LayoutReader {
 public:
  LayoutReader(TecplotWords& words, const TecplotOutline& outline, std::size_t index)
      : words_(words), zone_(outline.zones[index]), index_(index) {
    const std::string_view packing =
        zone_.setting(zone_.settings.contains("datapacking") ? "datapacking" : "f");
    layout_.is_block = packing.ends_with("block");
    if (has_finite_elements(zone_)) {
      read_elements();
    } else {
      read_shape();
    }
    layout_.variables.resize(outline.variables.empty() ? unnamed_width()
                                                       : outline.variables.size());
    read_locations();
    layout_.is_packing_unknown = !layout_.is_block && is_counted() && packing.empty();
    read_sharing();
    check_count();
  }

  ZoneLayout take() { return std::move(layout_); }

 private:
  using Variable = ZoneLayout::Variable;

  [[noreturn]] void fail(std::string_view cause) const { fail_in_zone(words_, zone_, cause); }

  bool is_counted() const {
    return layout_.elements || zone_.settings.contains("i") || zone_.settings.contains("j");
  }

  /// Takes a count from the first of the settings that the zone has.
  std::size_t count_in(std::initializer_list<std::string> names) const {
    for (const std::string& name : names) {
      const std::string_view text = zone_.setting(lower_case(name));
      if (text.empty()) continue;
      const std::size_t count = parse_integer<std::uint32_t>(text).value_or(0);
      if (count == 0) fail(fmt::format("{} is {}; it must be a count from 1", name, quote(text)));
      if (count <= words_.text.size()) return count;
      fail(
          fmt::format("the zone declares {}={}, but the file has only {} bytes; it is cut short or "
                      "its header is wrong",
                      name, count, words_.text.size()));
    }
    fail(fmt::format("the zone has finite elements, and so needs {}=", *names.begin()));
  }

  void read_elements() {
    ZoneLayout::Elements& elements = layout_.elements.emplace(ZoneLayout::Elements{});
    elements.type = element_type_of(zone_);
    if (elements.type == nullptr) {
      fail(fmt::format(
          "the type of the zone's elements is {}; give a ZONETYPE of FETRIANGLE, FEQUADRILATERAL, "
          "FEPOLYGON, FETETRAHEDRON, FEBRICK or FEPOLYHEDRON",
          element_name(zone_).empty() ? "missing" : quote(element_name(zone_))));
    }
    if (zone_.settings.contains("nv"))
      fail("NV numbers the nodes by a variable; list them in order instead");
    layout_.shape[0] = count_in({"NODES", "N", "I"});
    elements.count = count_in({"ELEMENTS", "E", "J"});
    const std::string_view lender = zone_.setting("connectivitysharezone");
    if ((!lender.empty() && lender != "0") || contains(zone_.setting("d"), "feconnect"))
      elements.shared_from = earlier_zone(lender);
    if (elements.type->nodes > 0) return;
    // Polygons and polyhedra can only come in blocks.
    layout_.is_block = layout_.is_block || zone_.setting("datapacking").empty();
    if (elements.shared_from) return;
    elements.faces = count_in({"FACES"});
    elements.face_nodes =
        elements.type->dimension == 2 ? 2 * elements.faces : count_in({"TOTALNUMFACENODES"});
  }

  /// With no number, it is the zone before.
  std::size_t earlier_zone(std::string_view number) const {
    const std::size_t zone =
        number.empty() ? index_ : parse_integer<std::size_t>(number).value_or(0);
    if (zone == 0 || zone > index_)
      fail("the zone shares variables or elements with no earlier zone");
    return zone - 1;
  }

  std::uint64_t own_element_numbers() const {
    return layout_.elements && layout_.elements->shared_from ? 0 : layout_.element_numbers();
  }

  /// Lists of neighbours may follow the elements. The tracer finds its own.
  bool has_neighbour_lists() const {
    return std::ranges::any_of(std::array{"faceneighborconnections", "numconnectedboundaryfaces"},
                               [&](const char* name) {
                                 return !zone_.setting(name).empty() && zone_.setting(name) != "0";
                               });
  }

  void read_shape() {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!zone_.settings.contains({"ijk"[axis]})) continue;
      const std::string_view text = zone_.setting({"ijk"[axis]});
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
    const std::uint64_t width =
        (zone_.numbers - std::min(zone_.numbers, own_element_numbers())) / layout_.count_of({});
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
    const std::string_view text = zone_.setting("varlocation");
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
      variable.shared_from = earlier_zone(from);
    };
    for_each_assigned(zone_.setting("varsharelist"), share);
    for_each_listed(zone_.setting("d"), [&](Variable& variable) { share(variable, ""); });
    for_each_listed(zone_.setting("passivevarlist"), [](Variable& v) { v.is_passive = true; });
  }

  void check_count() {
    const auto stored =
        static_cast<std::uint64_t>(std::ranges::count_if(layout_.variables, &Variable::is_stored));
    if (!is_counted() && stored > 0)
      layout_.shape[0] = std::max<std::size_t>(zone_.numbers / stored, 1);
    const std::uint64_t elements = layout_.elements ? layout_.elements->count : 0;
    if (std::max(layout_.count_of({}), elements) / most_values_per_byte >
        words_.text.size() / layout_.variables.size()) {
      fail(fmt::format("the zone has more than the limit of {} values for each byte of the file",
                       most_values_per_byte));
    }
    std::uint64_t expected = own_element_numbers();
    for (const Variable& variable : layout_.variables) {
      if (variable.is_stored()) expected += layout_.count_of(variable);
    }
    if (zone_.numbers == expected || (zone_.numbers > expected && has_neighbour_lists())) return;
    if (!layout_.is_block) refuse_odd_line(stored);
    fail_at_line(
        words_.text.name(), zone_.last_line,
        failure("bad_tecplot",
                "the zone of line {} should have {} numbers, for {} variables at {} "
                "points{}, but ends here after {}; {}",
                zone_.line, expected, stored, fmt::to_string(fmt::join(layout_.shape, " x ")),
                own_element_numbers() > 0 ? fmt::format(" and for {} elements", elements) : "",
                zone_.numbers,
                zone_.numbers < expected
                    ? "the file is cut short or its header is wrong"
                    : "correct its header, and write numbers with decimal points"));
  }

  /// Where each point has a line of its own, fails at the first line with another count of numbers.
  void refuse_odd_line(std::uint64_t width) {
    words_.seek({zone_.data});
    std::uint64_t on_line = 0;
    const std::uint64_t first_line = words_.line();
    const std::uint64_t numbers =
        std::min({zone_.numbers, words_.text.size(),
                  layout_.elements ? width * layout_.shape[0] : zone_.numbers});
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
  if (elements && variable.is_on_cells) return elements->count;
  std::uint64_t count = 1;
  for (const std::size_t points : shape) {
    count *= variable.is_on_cells && points > 1 ? points - 1 : points;
  }
  return count;
}

std::uint64_t ZoneLayout::element_numbers() const {
  if (!elements) return 0;
  // Each face has an element on either side, and a polyhedron's has its count of nodes too.
  const std::uint64_t per_face = elements->type->dimension == 3 ? 3 : 2;
  return elements->count * elements->type->nodes + elements->faces * per_face +
         elements->face_nodes;
}

int dimension_of(const TecplotZone& zone) {
  if (has_finite_elements(zone)) {
    // A zone of an unknown type must be read, so that it is refused.
    const ElementType* type = element_type_of(zone);
    return type != nullptr ? type->dimension : 3;
  }
  int dimension = 0;
  for (const char* index : {"i", "j", "k"}) {
    const std::string_view count = zone.setting(index);
    dimension += count.empty() || parse_integer<std::uint32_t>(count) == 1U ? 0 : 1;
  }
  return std::max(dimension, 1);
}

void fail_in_zone(const TecplotWords& words, const TecplotZone& zone, std::string_view cause) {
  fail_at_line(words.text.name(), zone.line, failure("bad_tecplot", "{}", cause));
}

ZoneLayout zone_layout(TecplotWords& words, const TecplotOutline& outline, std::size_t zone) {
  return LayoutReader(words, outline, zone).take();
}

}  // namespace clabi::detail
