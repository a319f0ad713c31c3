// An Arakawa C-grid has u on the faces that i crosses, and v on those that j crosses.
//
// So u has a row for each row of cells, and v a column for each column of cells. The corner (k, l)
// lies on u's column k and v's row l, and begins the cell (k + shift[0], l + shift[1]). Outer cells
// that lack a face are left out.

#include <algorithm>
#include <cmath>

#include "io/models/frames.hpp"
#include "io/models/readers.hpp"
#include "io/models/sphere_lattice.hpp"
#include "io/models/staggering.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

class CGridReader {
 public:
  CGridReader(ModelSource& source, ModelPlane u_plane, ModelPlane v_plane)
      : source_(source),
        u_plane_(std::move(u_plane)),
        v_plane_(std::move(v_plane)),
        ni_(v_plane_.i.size),
        nj_(u_plane_.j.size) {}

  bool read(const std::optional<Places>& of_u, const std::optional<Places>& of_v,
            const ReadOptions& options) {
    if (of_u) u_points_ = read_places(source_, *of_u);
    if (of_v) v_points_ = read_places(source_, *of_v);
    if (of_u && of_v && u_points_ && v_points_ &&
        is_near_offset(index_offset(*u_points_, *v_points_), 0, 0)) {
      // Some of NEMO's files give both components the same places.
      if (of_u->are_lists || !is_from_nemo(source_) || !is_beside_own_levels()) return false;
      u_points_ = v_points_ = std::nullopt;
    }
    if (!u_points_ && std::ranges::none_of(all_places(source_.file()), [&](const Places& places) {
          return is_on_cells(*places.lon, places.plane);
        })) {
      return false;
    }
    if (lower_case(options.mask) != "none") read_sea_mask();
    if (!find_shifts()) return false;
    std::optional<Sheet<Point>> corners = find_corners(of_u, of_v);
    if (!corners) return false;
    crop_and_close(*corners);
    if (corners->ni < 2 || corners->nj < 2) return false;
    u_ = source_.sheet_in(source_.u(), u_plane_);
    v_ = source_.sheet_in(source_.v(), v_plane_);
    find_land(options);
    add_mesh_and_faces(*corners);
    add_cell_arrays(corners->ni - 1, corners->nj - 1, of_u, of_v);
    warn_of_doubts(*corners, of_u);
    return true;
  }

 private:
  /// Fields that were averaged to the cells' centres keep NEMO's names, but not its levels.
  bool is_beside_own_levels() const {
    return !std::ranges::equal(source_.u().dimensions, source_.v().dimensions, is_same) ||
           source_.file().find("glamu") != nullptr;
  }

  /// Sizes alone do not tell, where a file was cropped to one size.
  bool is_on_cells(const Variable& variable, const ModelPlane& plane) const {
    const auto is_of_faces = [](const Dimension& own, const Dimension& faces,
                                const Dimension& cells) {
      return own.name.ends_with("_psi") || (own.name == faces.name && own.name != cells.name);
    };
    return plane.i.size == ni_ && plane.j.size == nj_ &&
           !is_of_faces(plane.i, u_plane_.i, v_plane_.i) &&
           !is_of_faces(plane.j, v_plane_.j, u_plane_.j) &&
           source_.slab_of(variable, {plane.i, plane.j});
  }

  std::optional<ModelPlane> cell_plane_of(const Variable& variable) const {
    std::optional<ModelPlane> plane = plane_of(source_.file(), variable);
    return plane && is_on_cells(variable, *plane) ? plane : std::nullopt;
  }

  void read_sea_mask() {
    for (const Variable& variable : source_.file().variables) {
      const auto plane = is_sea_mask(variable) ? cell_plane_of(variable) : std::nullopt;
      if (!plane) continue;
      sea_ = source_.sheet_in(variable, *plane);
      land_reason_ = quote(variable.name) + " is 0";
      return;
    }
  }

  bool find_shifts() {
    if (u_points_ && v_points_) {
      const std::array<double, 2> offset = index_offset(*u_points_, *v_points_);
      shift_ = {offset[0] < 0 ? 1U : 0U, offset[1] > 0 ? 1U : 0U};
      return is_near_offset(offset, -half_shift(0), half_shift(1));
    }
    const auto along_i = declared_shift(source_, {&source_.u(), u_plane_, 0, v_plane_.i}, sea_);
    const auto along_j = declared_shift(source_, {&source_.v(), v_plane_, 1, u_plane_.j}, sea_);
    shift_ = {along_i.value_or(0), along_j.value_or(0)};
    return along_i && along_j;
  }

  /// The index of face n among the cells' centres, less n.
  double half_shift(std::size_t axis) const { return static_cast<double>(shift_[axis]) - 0.5; }

  /// Takes the file's corners, or else makes them from the faces or from the centres.
  std::optional<Sheet<Point>> find_corners(const std::optional<Places>& of_u,
                                           const std::optional<Places>& of_v) {
    if (of_u && of_v && of_u->are_lists && of_v->are_lists)
      return read_places(source_, {of_u->lon, of_v->lat, {u_plane_.i, v_plane_.j}, true});
    std::vector<Places> all = all_places(source_.file());
    // NEMO keeps all four kinds of point on the same dimensions.
    std::stable_partition(all.begin(), all.end(),
                          [](const Places& places) { return places.lon->name == "glamt"; });
    std::optional<Sheet<Point>> centres;
    for (const Places& places : all) {
      if (u_points_ || centres || !is_on_cells(*places.lon, places.plane)) continue;
      centres = read_places(source_, places);
      if (centres && is_from_nemo(source_) && places.lon->name != "glamt") {
        source_.say(warning("staggering_guessed",
                            "{} is taken to hold the cells' centres; name NEMO's mesh_mask too, "
                            "which places the faces",
                            quote(places.lon->name)));
      }
    }
    if (centres) u_points_ = resampled(*centres, 0, half_shift(0), count_along(0));
    if (!u_points_) return std::nullopt;
    for (const Places& places : all) {
      if (places.plane.i.size != u_plane_.i.size || places.plane.j.size != v_plane_.j.size)
        continue;
      std::optional<Sheet<Point>> points = read_places(source_, places);
      if (points && is_near_offset(index_offset(*u_points_, *points), 0, half_shift(1)))
        return points;
    }
    return resampled(*u_points_, 1, half_shift(1), count_along(1));
  }

  /// The corners along an index that have cells between them.
  std::size_t count_along(std::size_t axis) const {
    return axis == 0 ? std::min(u_plane_.i.size, ni_ + 1 - shift_[0])
                     : std::min(v_plane_.j.size, nj_ + 1 - shift_[1]);
  }

  void crop_and_close(Sheet<Point>& corners) {
    wraps_ = corners.ni == ni_ && lacks_seam(corners);
    corners = sheet_of(count_along(0) + (wraps_ ? 1 : 0), count_along(1),
                       [&](std::size_t k, std::size_t l) { return corners(k % corners.ni, l); });
  }

  /// With no mask, land is where a cell's faces are all missing.
  void find_land(const ReadOptions& options) {
    const auto is_missing = [](const Sheet<double>& faces, std::size_t i, std::size_t j) {
      return i >= faces.ni || j >= faces.nj || std::isnan(faces(i, j));
    };
    const bool heeds_flags = lower_case(options.mask) != "none";
    land_ = sheet_of(ni_, nj_, [&](std::size_t i, std::size_t j) -> std::uint8_t {
      const std::size_t k = i - shift_[0];
      const std::size_t l = j - shift_[1];
      const bool is_land = sea_ ? marks_land((*sea_)(i, j))
                                : is_missing(u_, k, j) && is_missing(u_, k + 1, j) &&
                                      is_missing(v_, i, l) && is_missing(v_, i, l + 1);
      return is_land && heeds_flags ? 1 : 0;
    });
  }

  /// An index past either end, which -1 is too, has no land.
  bool is_land(std::size_t i, std::size_t j) const {
    if (wraps_) i = (i + ni_) % ni_;
    return i < ni_ && j < nj_ && land_(i, j) != 0;
  }

  void add_mesh_and_faces(const Sheet<Point>& corners) {
    const std::array<double, 2> senses =
        component_senses(source_, corners, {u_plane_.i, v_plane_.j});
    const auto faces = [&](std::size_t axis) {
      return sheet_of(corners.ni, corners.nj, [&](std::size_t k, std::size_t l) {
        const std::size_t i = k + shift_[0];
        const std::size_t j = l + shift_[1];
        const double value = axis == 0 ? u_(k % u_.ni, std::min(j, nj_ - 1))
                                       : v_(wraps_ ? i % ni_ : std::min(i, ni_ - 1), l);
        const bool is_closed = is_land(i, j) || (axis == 0 ? is_land(i - 1, j) : is_land(i, j - 1));
        return is_closed || !std::isfinite(value) ? 0.0 : senses[axis] * value;
      });
    };
    source_.add_component(source_.u(), Centering::points, faces(0).values);
    source_.add_component(source_.v(), Centering::points, faces(1).values);
    const Sheet<std::uint8_t> hidden = cropped(land_, shift_, corners.ni - 1, corners.nj - 1);
    const auto count = static_cast<std::size_t>(std::ranges::count(hidden.values, 1));
    if (count == hidden.values.size()) {
      throw InputError(failure("no_values",
                               "all its cells are land here, since {}; {} another level or time",
                               land_reason_, Option{"select"}));
    }
    if (count > 0) {
      source_.say(note("masked", "{} of {} cells are land, where {}", count, hidden.values.size(),
                       land_reason_));
    }
    source_.blocks = {block_in_degrees(corners, hidden.values)};
    source_.is_staggered = true;
    source_.declared = Coordinates::lonlat;
  }

  template <class Value>
  static Sheet<Value> cropped(const Sheet<Value>& cells, const std::array<std::size_t, 2>& shift,
                              std::size_t ni, std::size_t nj) {
    return sheet_of(ni, nj, [&](std::size_t k, std::size_t l) {
      return cells((k + shift[0]) % cells.ni, l + shift[1]);
    });
  }

  void add_cell_arrays(std::size_t ni, std::size_t nj, const std::optional<Places>& of_u,
                       const std::optional<Places>& of_v) {
    const auto is_of_faces = [&](const Variable* named) {
      return v_points_ && of_u && of_v && !of_u->are_lists &&
             (named == of_u->lon || named == of_v->lon);
    };
    for (const Variable& variable : source_.file().variables) {
      const std::optional<ModelPlane> plane = cell_plane_of(variable);
      if (!plane || &variable == &source_.u() || &variable == &source_.v() ||
          std::ranges::any_of(auxiliary_coordinates(source_.file(), variable), is_of_faces)) {
        continue;
      }
      source_.add_array(variable, Centering::cells,
                        [&source = source_, &variable, on = *plane, shift = shift_, ni, nj] {
                          return cropped(source.sheet_in(variable, on), shift, ni, nj).values;
                        });
    }
  }

  void warn_of_doubts(const Sheet<Point>& corners, const std::optional<Places>& of_u) {
    if (frame_of(source_.file(), source_.u()) == ComponentFrame::compass && is_turned(corners)) {
      source_.say(warning("component_frame_guessed",
                          "{} is said to point east, but lies on the faces of a turned C-grid, and "
                          "is taken to cross them; if it does point east, average both components "
                          "onto the cells' centres",
                          quote(source_.u().name)));
    }
    if (of_u && contains(of_u->lon->attributes.text("long_name"), "nominal")) {
      source_.say(warning("coordinates_guessed",
                          "{} is only nominal, and is wrong where the grid bends, as a tripolar "
                          "one does in the Arctic; name the model's static file too",
                          quote(of_u->lon->name)));
    }
  }

  ModelSource& source_;
  ModelPlane u_plane_;
  ModelPlane v_plane_;
  /// The file's cells along i and j.
  std::size_t ni_;
  std::size_t nj_;
  std::array<std::size_t, 2> shift_{};
  /// The last column of cells is followed by the first.
  bool wraps_ = false;
  std::optional<Sheet<Point>> u_points_;
  std::optional<Sheet<Point>> v_points_;
  Sheet<double> u_;
  Sheet<double> v_;
  std::optional<Sheet<double>> sea_;
  Sheet<std::uint8_t> land_;
  std::string land_reason_ = "their faces have no values";
};

}  // namespace

bool read_c_grid(ModelSource& source, const std::optional<Places>& of_u,
                 const std::optional<Places>& of_v, const ReadOptions& options) {
  const std::optional<ModelPlane> u_plane =
      of_u ? of_u->plane : plane_of(source.file(), source.u());
  const std::optional<ModelPlane> v_plane =
      of_v ? of_v->plane : plane_of(source.file(), source.v());
  return u_plane && v_plane && source.slab_of(source.v(), {v_plane->i, v_plane->j}) &&
         CGridReader(source, *u_plane, *v_plane).read(of_u, of_v, options);
}

}  // namespace clabi::detail
