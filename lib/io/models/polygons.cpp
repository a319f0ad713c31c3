// A coastal model's mesh of triangles or other polygons.

#include <algorithm>
#include <cmath>

#include "io/models/frames.hpp"
#include "io/models/readers.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

struct PolygonMemory {
  std::vector<Point> points;
  std::vector<CellType> types;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> nodes;
};

class PolygonReader {
 public:
  explicit PolygonReader(ModelSource& source) : source_(source), file_(source.file()) {}

  bool read(const ReadOptions& options) {
    if (!find_table() || !find_dimensions()) return false;
    const bool is_on_nodes = has(source_.u(), nodes_);
    if (!is_on_nodes && !has(source_.u(), faces_)) {
      refuse_other_location();
      return false;
    }
    std::vector<Dimension> kept{is_on_nodes ? nodes_ : faces_};
    if (const auto d = source_.vectors().component_dimension)
      kept.insert(kept.begin(), source_.u().dimensions[*d]);
    source_.choose_slice(kept, options);
    const auto memory = std::make_shared<PolygonMemory>();
    read_nodes(memory->points, options);
    read_faces(*memory);
    source_.blocks = {{UnstructuredGrid{std::span<const Point>(memory->points), memory->types,
                                        memory->offsets, memory->nodes},
                       {},
                       memory}};
    add_arrays(kept, is_on_nodes ? Centering::points : Centering::cells);
    return true;
  }

 private:
  static bool has(const Variable& variable, const Dimension& dimension) {
    return std::ranges::count(variable.dimensions, dimension.name, &Dimension::name) > 0;
  }

  template <class Test>
  const Variable* first_variable(const Test& test) const {
    const auto found = std::ranges::find_if(file_.variables, test);
    return found == file_.variables.end() ? nullptr : &*found;
  }

  std::string topology_text(std::string_view key) const {
    return topology_ != nullptr ? topology_->attributes.text(key) : "";
  }

  /// Finds the table of each face's nodes. FVCOM calls it nv, and ADCIRC element.
  bool find_table() {
    topology_ = file_.find_from(source_.u(), source_.u().attributes.text("mesh"));
    if (topology_ == nullptr) {
      topology_ = first_variable([](const Variable& variable) {
        return variable.attributes.contains("face_node_connectivity");
      });
    }
    if (topology_ != nullptr)
      table_ = file_.find_from(*topology_, topology_text("face_node_connectivity"));
    if (table_ == nullptr) {
      table_ = first_variable([](const Variable& variable) {
        const std::string name = leaf_of(variable.name);
        return variable.dimensions.size() == 2 &&
               (variable.attributes.text("cf_role") == "face_node_connectivity" || name == "nv" ||
                name == "element");
      });
    }
    return table_ != nullptr && table_->dimensions.size() == 2;
  }

  bool find_dimensions() {
    faces_ = table_->dimensions[0];
    corners_ = table_->dimensions[1];
    const std::string declared = topology_text("face_dimension");
    const bool is_fvcom = leaf_of(table_->name) == "nv" && faces_.size == 3;
    constexpr std::size_t most_corners = 12;
    if (declared.empty() ? is_fvcom || (corners_.size > most_corners && faces_.size < corners_.size)
                         : declared == leaf_of(corners_.name)) {
      std::swap(faces_, corners_);
    }
    const std::string names = topology_text("node_coordinates");
    for (const std::string_view name : words_of(names)) {
      if (const Variable* named = file_.find_from(*table_, name)) lists_.push_back(named);
    }
    for (const Variable& variable : file_.variables) {
      if (role_of(variable) <= Role::y || is_geographic(variable)) lists_.push_back(&variable);
    }
    std::erase_if(lists_, [&](const Variable* list) {
      return list->dimensions.size() != 1 || has(*list, faces_);
    });
    if (lists_.empty() || faces_.name.empty()) return false;
    nodes_ = lists_[0]->dimensions[0];
    std::erase_if(lists_, [&](const Variable* list) { return !has(*list, nodes_); });
    return lists_in(true)[0] != nullptr || lists_in(false)[0] != nullptr;
  }

  void refuse_other_location() const {
    const std::string location = source_.u().attributes.text("location");
    if (location.empty() || !source_.u().attributes.contains("mesh")) return;
    throw InputError(failure("unstructured_grid",
                             "{} has the location {}, but clabi traces vectors on the nodes or the "
                             "faces of a mesh; name those with {}",
                             quote(source_.u().name), quote(location), Option{"vectors"}));
  }

  /// The first pair of lists in degrees, or the first in any other unit.
  std::array<const Variable*, 2> lists_in(bool degrees) const {
    std::vector<const Variable*> some = lists_;
    std::erase_if(some, [&](const Variable* list) { return is_geographic(*list) != degrees; });
    std::array<const Variable*, 2> pair{};
    for (std::size_t axis = 0; axis < 2 && some.size() > 1; ++axis) {
      const auto found = std::ranges::find_if(
          some, [&](const Variable* list) { return role_of(*list) == static_cast<Role>(axis); });
      pair[axis] = found != some.end() ? *found : some[axis];
    }
    return pair[0] == pair[1] ? std::array<const Variable*, 2>{} : pair;
  }

  /// Gives no points for lists that were never filled, as FVCOM leaves those that it does not use.
  std::vector<Point> points_in(const std::array<const Variable*, 2>& lists) {
    if (lists[0] == nullptr) return {};
    const std::vector<double> x = source_.values_of(*lists[0], {nodes_});
    const std::vector<double> y = source_.values_of(*lists[1], {nodes_});
    if (std::ranges::all_of(x, [&](double value) { return !(std::abs(value - x[0]) > 0); }))
      return {};
    std::vector<Point> points;
    for (std::size_t i = 0; i < x.size(); ++i) points.push_back({x[i], y[i], 0});
    return points;
  }

  /// A mesh across the date line is narrower with longitudes from 0 to 360, and one across
  /// Greenwich with those from -180 to 180.
  static void unwrap_nodes(std::vector<Point>& points) {
    const auto width = [](const std::vector<Point>& all) {
      const auto [west, east] = std::ranges::minmax(all, {}, [](const Point& p) { return p[0]; });
      return east[0] - west[0];
    };
    for (const double west : {0.0, -180.0}) {
      std::vector<Point> moved = points;
      for (Point& p : moved) p[0] -= 360 * std::floor((p[0] - west) / 360);
      if (width(moved) + 90 < width(points)) points = std::move(moved);
    }
  }

  /// With both kinds of coordinates, those are used that the components follow.
  void read_nodes(std::vector<Point>& points, const ReadOptions& options) {
    const std::array<const Variable*, 2> lengths = lists_in(false);
    std::vector<Point> flat = points_in(lengths);
    points = points_in(lists_in(true));
    // ADCIRC says degrees in Cartesian runs too.
    if (std::ranges::any_of(points, [](const Point& p) { return std::abs(p[1]) > 90.001; })) {
      if (flat.empty()) flat = points;
      points.clear();
    }
    const ComponentFrame frame = frame_of(file_, source_.u());
    const bool has_both = !flat.empty() && !points.empty();
    const bool wants_globe = options.coordinates ? options.coordinates == Coordinates::lonlat
                                                 : frame != ComponentFrame::grid;
    if (!points.empty() && (flat.empty() || wants_globe)) {
      unwrap_nodes(points);
      source_.declared = Coordinates::lonlat;
      if (has_both && (frame != ComponentFrame::compass || is_cartesian_run())) warn_of_frame();
      return;
    }
    if (flat.empty()) {
      throw InputError(failure("invalid_mesh",
                               "the nodes of {} have no coordinates; name the file of the mesh too",
                               quote(table_->name)));
    }
    points = std::move(flat);
    source_.unit = source_.axis_units[0] = unit_of(lengths[0]);
    source_.axis_units[1] = unit_of(lengths[1]);
    const bool is_map = has_both || source_.u().attributes.contains("grid_mapping");
    if (is_map && frame == ComponentFrame::compass && !is_cartesian_run()) {
      source_.say(warning("components_not_along_grid",
                          "the components point east and north, but are traced along the map's x "
                          "and y, which may point elsewhere; with longitudes and latitudes in the "
                          "file, {} avoids that",
                          Option{"coordinates", "lonlat"}));
    }
  }

  /// FVCOM calls its components eastward and northward even then.
  bool is_cartesian_run() const {
    const auto root = file_.groups.find("");
    return root != file_.groups.end() &&
           lower_case(root->second.text("CoordinateSystem")) == "cartesian";
  }

  void warn_of_frame() {
    source_.say(warning("component_frame_guessed",
                        "{} is taken to point east, though it may follow the x of the model's map "
                        "projection; {} traces in that map",
                        quote(source_.u().name), Option{"coordinates", "cartesian"}));
  }

  void read_faces(PolygonMemory& memory) {
    const std::vector<double> table = source_.values_of(*table_, {corners_, faces_});
    const auto count = static_cast<double>(nodes_.size);
    // UGRID counts from 0 unless it says otherwise, but then no index is the number of nodes.
    const std::vector<double> declared = table_->attributes.numbers("start_index");
    const bool has_zero = std::ranges::count(table, 0.0) > 0;
    const bool counts_from_one =
        std::ranges::count(table, count) > 0 || (topology_ == nullptr && !has_zero);
    const double start = !declared.empty() ? declared[0] : counts_from_one ? 1 : 0;
    for (std::size_t face = 0; face < faces_.size; ++face) {
      const std::size_t first = memory.nodes.size();
      for (const double entry : std::span(table).subspan(face * corners_.size, corners_.size)) {
        // A face with fewer nodes is padded with a fill value, or with one of its nodes again.
        if (!(entry >= start)) continue;
        if (!(entry - start < count)) refuse_face(face, fmt::format("names the node {:g}", entry));
        const auto node = static_cast<std::int64_t>(entry - start);
        if (std::ranges::count(std::span(memory.nodes).subspan(first), node) == 0)
          memory.nodes.push_back(node);
      }
      const std::size_t size = memory.nodes.size() - first;
      if (size < 3) refuse_face(face, "has fewer than three nodes");
      memory.types.push_back(size == 3   ? CellType::triangle
                             : size == 4 ? CellType::quad
                                         : CellType::polygon);
      memory.offsets.push_back(static_cast<std::int64_t>(memory.nodes.size()));
    }
  }

  [[noreturn]] void refuse_face(std::size_t face, std::string_view fault) const {
    throw InputError(failure("invalid_mesh",
                             "face {} of {} {}, in a mesh of {} nodes; check the attributes "
                             "start_index and _FillValue",
                             face, quote(table_->name), fault, nodes_.size));
  }

  void add_arrays(const std::vector<Dimension>& of_vectors, Centering of_components) {
    const auto add = [&](const Variable& variable, Centering centering,
                         const std::vector<Dimension>& kept) {
      source_.add_array(
          variable, centering,
          [&source = source_, &variable, kept] { return source.values_of(variable, kept); },
          kept.size() > 1 ? kept[0].size : 1);
    };
    for (const Variable& variable : file_.variables) {
      if (&variable == &source_.u() || &variable == &source_.v()) {
        add(variable, of_components, of_vectors);
      } else if (source_.slab_of(variable, {nodes_})) {
        add(variable, Centering::points, {nodes_});
      } else if (source_.slab_of(variable, {faces_})) {
        add(variable, Centering::cells, {faces_});
      }
    }
  }

  ModelSource& source_;
  const VariableFile& file_;
  /// UGRID's variable that describes the mesh, if there is one.
  const Variable* topology_ = nullptr;
  const Variable* table_ = nullptr;
  /// The coordinates of the nodes, with those that the topology names first.
  std::vector<const Variable*> lists_;
  Dimension nodes_;
  Dimension faces_;
  Dimension corners_;
};

}  // namespace

bool read_polygons(ModelSource& source, const ReadOptions& options) {
  return PolygonReader(source).read(options);
}

}  // namespace clabi::detail
