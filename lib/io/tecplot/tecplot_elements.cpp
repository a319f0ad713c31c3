#include "io/tecplot/tecplot_elements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/tables/cells.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using NodeList = std::vector<std::uint32_t>;

/// Leaves out each node of a ring that repeats the one before.
NodeList without_repeats(NodeList ring) {
  ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
  if (ring.size() > 1 && ring.front() == ring.back()) ring.pop_back();
  return ring;
}

/// Tecplot has one type for a zone, so writers give tetrahedra, pyramids and wedges as bricks with
/// repeated nodes. This finds their own types, which have no collapsed edges to trace through.
std::pair<CellType, NodeList> simplest_solid(const NodeList& brick) {
  NodeList nodes = brick;
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  if (nodes.size() == 4) return {CellType::tetrahedron, nodes};
  if (nodes.size() > 6) return {CellType::hexahedron, brick};
  std::vector<NodeList> triangles;
  std::vector<NodeList> quads;
  for (const std::string_view corners : {"0123", "4567", "0154", "1265", "2376", "3047"}) {
    NodeList face;
    for (const char corner : corners) face.push_back(brick[static_cast<std::size_t>(corner - '0')]);
    face = without_repeats(std::move(face));
    if (face.size() > 2) (face.size() == 3 ? triangles : quads).push_back(std::move(face));
  }
  const auto lies_on = [](const NodeList& face, std::uint32_t node) {
    return std::ranges::count(face, node) > 0;
  };
  if (nodes.size() == 5 && quads.size() == 1) {
    NodeList pyramid = quads.front();
    pyramid.push_back(
        *std::ranges::find_if(nodes, [&](std::uint32_t node) { return !lies_on(pyramid, node); }));
    return {CellType::pyramid, pyramid};
  }
  if (nodes.size() < 6 || triangles.size() != 2 || quads.size() != 3)
    return {CellType::hexahedron, brick};
  // The node above one of the base lies on the same quads.
  NodeList wedge = triangles[0];
  for (const std::uint32_t base : triangles[0]) {
    for (const std::uint32_t top : triangles[1]) {
      const auto has_both_or_neither = [&](const NodeList& quad) {
        return lies_on(quad, base) == lies_on(quad, top);
      };
      if (std::ranges::all_of(quads, has_both_or_neither)) wedge.push_back(top);
    }
  }
  if (wedge.size() != 6) return {CellType::hexahedron, brick};
  return {CellType::wedge, wedge};
}

/// Joins edges, given as pairs of nodes in any order, into one ring. It is empty if they make none.
NodeList ring_of_edges(const NodeList& ends) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> links;
  for (std::size_t i = 0; i < ends.size(); ++i) links.emplace_back(ends[i], ends[i ^ 1U]);
  std::ranges::sort(links);
  for (std::size_t i = 0; i < links.size(); i += 2) {
    if (links[i].first != links[i + 1].first || (i > 0 && links[i].first == links[i - 1].first))
      return {};
  }
  if (links.size() < 6) return {};
  NodeList ring{links[0].first};
  for (std::uint32_t node = links[0].second; node != ring.front() && ring.size() < links.size();) {
    const auto link = std::ranges::lower_bound(links, std::pair(node, std::uint32_t{0}));
    const std::uint32_t next = link[0].second == ring.back() ? link[1].second : link[0].second;
    ring.push_back(std::exchange(node, next));
  }
  return 2 * ring.size() == links.size() ? ring : NodeList{};
}

class ElementReader {
 public:
  ElementReader(TecplotFile& file, std::size_t zone)
      : words_(file.words),
        zone_(file.outline.zones[zone]),
        node_count_(file.layout(zone).shape[0]),
        elements_(file.layout(zone).elements.value()) {
    words_.seek(file.block_starts(zone).back());
  }

  ListedCells read() {
    cells_.offsets.push_back(0);
    if (elements_.type->nodes == 0) {
      read_by_faces();
    } else {
      for (std::size_t i = 0; i < elements_.count; ++i) read_element(i);
    }
    return std::move(cells_);
  }

 private:
  /// `owner` and `index` say whose number it is, and `what` what it stands for.
  std::int64_t whole_number(std::int64_t least, std::size_t most, std::string_view owner,
                            std::size_t index, std::string_view what) {
    const std::string_view word = words_.number();
    const double number = cell_number(word, words_.decimal_mark()).value_or(std::nan(""));
    if (number >= static_cast<double>(least) && number <= static_cast<double>(most) &&
        number == std::floor(number)) {
      return static_cast<std::int64_t>(number);
    }
    words_.fail(fmt::format("{} {} has {} for {}, which must be a whole number from {} to {}",
                            owner, index + 1, quote(word), what, std::max<std::int64_t>(least, 0),
                            most));
  }

  void read_nodes(std::size_t count, std::string_view owner, std::size_t index, NodeList& nodes) {
    for (std::size_t i = 0; i < count; ++i) {
      nodes.push_back(
          static_cast<std::uint32_t>(whole_number(1, node_count_, owner, index, "a node") - 1));
    }
  }

  void add(CellType type, const NodeList& entries) {
    cells_.types.push_back(type);
    cells_.connectivity.insert(cells_.connectivity.end(), entries.begin(), entries.end());
    cells_.offsets.push_back(cells_.connectivity.size());
  }

  void read_element(std::size_t index) {
    NodeList nodes;
    read_nodes(elements_.type->nodes, "element", index, nodes);
    CellType type = elements_.type->cell;
    if (type == CellType::hexahedron) std::tie(type, nodes) = simplest_solid(nodes);
    if (type == CellType::quad && without_repeats(nodes).size() == 3) {
      type = CellType::triangle;
      nodes = without_repeats(nodes);
    }
    add(type, nodes);
  }

  /// Where each face's nodes start, and last where all end.
  std::vector<std::size_t> read_face_starts() {
    const bool is_solid = elements_.type->dimension == 3;
    std::vector<std::size_t> starts{0};
    for (std::size_t face = 0; face < elements_.faces; ++face) {
      const std::int64_t size =
          is_solid ? whole_number(3, elements_.face_nodes, "face", face, "its count of nodes") : 2;
      starts.push_back(starts.back() + static_cast<std::size_t>(size));
    }
    if (starts.back() == elements_.face_nodes) return starts;
    fail_in_zone(words_, zone_,
                 fmt::format("the faces have {} nodes in all, but TOTALNUMFACENODES is {}",
                             starts.back(), elements_.face_nodes));
  }

  /// Polygons and polyhedra are given by their faces' nodes, and the elements to the left and to
  /// the right of each face.
  void read_by_faces() {
    const std::vector<std::size_t> starts = read_face_starts();
    NodeList face_nodes;
    for (std::size_t face = 0; face < elements_.faces; ++face)
      read_nodes(starts[face + 1] - starts[face], "face", face, face_nodes);
    std::vector<std::vector<std::size_t>> faces_of(elements_.count);
    for (std::size_t side = 0; side < 2 * elements_.faces; ++side) {
      const std::size_t face = side % elements_.faces;
      // A boundary has 0, and a face that meets another zone has less.
      const std::int64_t element =
          whole_number(INT32_MIN, elements_.count, "face", face, "an element");
      if (element > 0) faces_of[static_cast<std::size_t>(element - 1)].push_back(face);
    }
    const bool is_solid = elements_.type->dimension == 3;
    for (const std::vector<std::size_t>& faces : faces_of) {
      NodeList entries;
      if (is_solid) entries.push_back(static_cast<std::uint32_t>(faces.size()));
      for (const std::size_t face : faces) {
        const auto nodes =
            std::span(face_nodes).subspan(starts[face], starts[face + 1] - starts[face]);
        if (is_solid) entries.push_back(static_cast<std::uint32_t>(nodes.size()));
        entries.insert(entries.end(), nodes.begin(), nodes.end());
      }
      if (!is_solid) entries = ring_of_edges(entries);
      if (is_solid ? faces.size() < 4 : entries.empty()) {
        fail_in_zone(
            words_, zone_,
            fmt::format("the {} faces of element {} do not enclose it once; check the lists "
                        "of left and right elements",
                        faces.size(), cells_.types.size() + 1));
      }
      add(elements_.type->cell, entries);
    }
  }

  TecplotWords& words_;
  const TecplotZone& zone_;
  std::size_t node_count_;
  ZoneLayout::Elements elements_;
  ListedCells cells_;
};

}  // namespace

ListedCells read_zone_elements(TecplotFile& file, std::size_t zone) {
  return ElementReader(file, file.owners(zone).back()).read();
}

}  // namespace clabi::detail
