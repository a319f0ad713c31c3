#include "io/staggered/face_axis.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "field/axes.hpp"
#include "io/coordinates/axis_names.hpp"
#include "io/fields/refusals.hpp"
#include "io/variables/positions.hpp"

namespace clabi::detail {
namespace {

std::vector<double> edges_around(const std::vector<double>& centres) {
  if (centres.size() == 1) return {centres[0] - 0.5, centres[0] + 0.5};
  std::vector<double> edges{0};
  for (std::size_t i = 1; i < centres.size(); ++i)
    edges.push_back(std::midpoint(centres[i - 1], centres[i]));
  edges.front() = 2 * centres.front() - edges[1];
  edges.push_back(2 * centres.back() - edges.back());
  return edges;
}

class FacePlacer {
 public:
  FacePlacer(VariableFile& file, const GridDimension& cells, const GridDimension& faces,
             FieldSource& source)
      : cells_(cells), faces_(faces), source_(source), name_(quote(cells.label)) {
    if (cells.position != nullptr) centres_ = read_coordinates(file, *cells.position);
    if (faces.position != nullptr) given_ = read_coordinates(file, *faces.position);
  }

  StaggeredAxis place(bool may_be_periodic) {
    const bool has_faces = !is_same(cells_, faces_);
    if (cells_.size == 1 && faces_.size == 1) return {{centre(0)}};
    const std::size_t count = has_faces ? faces_.size : cells_.size + 1;
    // This is the edge that the file's first face lies on.
    const std::size_t first = count > cells_.size || (count == cells_.size && begins_low()) ? 0 : 1;
    axis_.edges = all_edges(first);
    check_centres();
    if (const std::optional<std::size_t> i = cells_.index)
      return {{centre(*i)}, {std::min(std::max(*i, first) - first, count - 1)}, *i};
    axis_.faces.resize(count);
    std::iota(axis_.faces.begin(), axis_.faces.end(), std::size_t{0});
    if (count == cells_.size && (is_whole_turn() || may_be_periodic)) {
      wrap(first);
    } else if (count <= cells_.size) {
      leave_out_open_cells(first, count);
    }
    return axis_;
  }

 private:
  double centre(std::size_t i) const {
    if (!centres_.empty()) return centres_[i];
    return given_.size() > i + 1 ? std::midpoint(given_[i], given_[i + 1]) : static_cast<double>(i);
  }

  bool begins_low() {
    if (given_.size() > 1 && !centres_.empty())
      return (given_[0] < centres_[0]) == (given_[0] < given_[1]);
    source_.say(warning("faces_guessed",
                        "each face along {} is taken to come before the cell of its index; "
                        "coordinates for both the faces and the cells would settle that",
                        name_));
    return true;
  }

  std::vector<double> all_edges(std::size_t first) {
    if (given_.empty()) {
      std::vector<double> indices(cells_.size + 1);
      std::iota(indices.begin(), indices.end(), 0.0);
      if (centres_.empty()) return indices;
      if (!is_evenly_spaced(centres_) || centres_.size() == 1) {
        source_.say(warning("faces_guessed",
                            "the file has no coordinates for the faces along {}, which are put "
                            "midway between the cells' centres",
                            name_));
      }
      return edges_around(centres_);
    }
    std::vector<double> edges = given_;
    // A missing edge mirrors its neighbour in the cell's centre, or else repeats a width.
    const auto beyond = [&](std::size_t cell, double near, double next) {
      return centres_.empty() ? 2 * near - next : 2 * centres_[cell] - near;
    };
    const std::size_t second = std::min<std::size_t>(1, given_.size() - 1);
    if (first == 1) edges.insert(edges.begin(), beyond(0, given_.front(), given_[second]));
    if (edges.size() == cells_.size)
      edges.push_back(beyond(cells_.size - 1, given_.back(), given_[given_.size() - 1 - second]));
    return edges;
  }

  void check_centres() const {
    for (std::size_t i = 0; i < centres_.size() && !given_.empty(); ++i) {
      if ((centres_[i] - axis_.edges[i]) * (axis_.edges[i + 1] - centres_[i]) > 0) continue;
      throw InputError(staggered_components(
          fmt::format("the faces in {} do not lie between the centres in {}",
                      quote(faces_.position->name), quote(cells_.position->name))));
    }
  }

  /// Gives 360 or 2 pi if the axis is an angle whose cells go all the way round.
  std::optional<double> whole_turn() const {
    const Variable* list = cells_.position != nullptr ? cells_.position : faces_.position;
    if (list == nullptr || !(is_geographic(*list) || is_angle(axis_kind(leaf_of(list->name)))))
      return std::nullopt;
    const double span = std::abs(axis_.edges.back() - axis_.edges.front());
    for (const double turn : {360.0, 2 * std::numbers::pi}) {
      if (std::abs(span - turn) < 0.25 * turn / static_cast<double>(cells_.size)) return turn;
    }
    return std::nullopt;
  }
  bool is_whole_turn() const { return whole_turn().has_value(); }

  void wrap(std::size_t first) {
    std::vector<double>& edges = axis_.edges;
    if (const std::optional<double> turn = whole_turn()) {
      const double step = std::copysign(*turn, edges.back() - edges.front());
      (first == 0 ? edges.back() : edges.front()) =
          first == 0 ? edges.front() + step : edges.back() - step;
    } else {
      source_.say(warning("faces_guessed",
                          "the {} face along {} is missing, and is taken to be the {} again, as on "
                          "a periodic axis",
                          first == 0 ? "last" : "first", name_, first == 0 ? "first" : "last"));
    }
    if (first == 0) axis_.faces.push_back(0);
    if (first == 1) axis_.faces.insert(axis_.faces.begin(), axis_.faces.back());
  }

  void leave_out_open_cells(std::size_t first, std::size_t count) {
    axis_.edges.resize(first + count);
    axis_.edges.erase(axis_.edges.begin(),
                      axis_.edges.begin() + static_cast<std::ptrdiff_t>(first));
    axis_.first_cell = first;
    source_.say(
        note("cells_left_out", "along {}, a cell that lacks its outer face is left out", name_));
  }

  const GridDimension& cells_;
  const GridDimension& faces_;
  FieldSource& source_;
  std::string name_;
  /// These are the file's coordinates, if it has them.
  std::vector<double> centres_;
  std::vector<double> given_;
  StaggeredAxis axis_;
};

}  // namespace

StaggeredAxis staggered_axis(VariableFile& file, const GridDimension& cells,
                             const GridDimension& faces, bool may_be_periodic,
                             FieldSource& source) {
  return FacePlacer(file, cells, faces, source).place(may_be_periodic);
}

}  // namespace clabi::detail
