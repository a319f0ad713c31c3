#include "trace/meshes.hpp"

#include <algorithm>
#include <random>

#include "field/matrix.hpp"
#include "field/point_arithmetic.hpp"

namespace clabi::testing {
namespace {

std::vector<Point> lattice_points(const Shape& shape, const Placement& place) {
  std::vector<Point> points;
  for (std::size_t i = 0; i < shape[0] * shape[1] * shape[2]; ++i) {
    const Shape at{i % shape[0], i / shape[0] % shape[1], i / shape[0] / shape[1]};
    points.push_back(place({1.0 * static_cast<double>(at[0]), static_cast<double>(at[1]),
                            static_cast<double>(at[2])}));
  }
  return points;
}

double from_minus_one_to_one(std::mt19937_64& engine) {
  return static_cast<double>(engine() >> 11U) * 0x1p-52 - 1;
}

/// The corners are numbered x + 2 y + 4 z.
using Cube = std::array<int, 8>;

std::vector<int> corners_named(const Cube& corners, std::string_view digits) {
  std::vector<int> nodes;
  for (const char digit : digits) nodes.push_back(corners[static_cast<std::size_t>(digit - '0')]);
  return nodes;
}

Cube turned_at_random(const Cube& corners, std::mt19937_64& engine) {
  const std::size_t mirror = engine() % 8;
  const std::size_t turn = engine() % 3;
  Cube turned{};
  for (std::size_t c = 0; c < 8; ++c) turned[c] = corners[((9 * c) >> turn & 7U) ^ mirror];
  return turned;
}

constexpr std::array<std::string_view, 6> cube_faces{"0132", "4576", "0154",
                                                     "2376", "0264", "1375"};

void cut_cube(TestMesh& mesh, const Cube& corners, Cells kind, std::mt19937_64& engine) {
  using namespace detail::point_arithmetic;
  const Cube turned = turned_at_random(corners, engine);
  if (kind == Cells::hexahedra) {
    mesh.add_cell(CellType::hexahedron, corners_named(turned, "01324576"));
  } else if (kind == Cells::wedges) {
    mesh.add_cell(CellType::wedge, corners_named(corners, engine() % 2 == 0 ? "013457" : "574130"));
    mesh.add_cell(CellType::wedge, corners_named(corners, engine() % 2 == 0 ? "023467" : "320764"));
  } else if (kind == Cells::tetrahedra) {
    for (const char* digits : {"0137", "7510", "2037", "0267", "4570", "6704"})
      mesh.add_cell(CellType::tetrahedron, corners_named(corners, digits));
  } else if (kind == Cells::pyramids) {
    Point middle{};
    for (const int corner : corners)
      middle = middle + 0.125 * mesh.points[static_cast<std::size_t>(corner)];
    const int apex = mesh.add_point(middle);
    for (const std::string_view face : cube_faces) {
      std::vector<int> nodes = corners_named(turned, face);
      nodes.push_back(apex);
      mesh.add_cell(CellType::pyramid, nodes);
    }
  } else {
    std::vector<int> stream{6};
    for (const std::string_view face : cube_faces) {
      stream.push_back(4);
      std::ranges::copy(corners_named(turned, face), std::back_inserter(stream));
    }
    mesh.add_cell(CellType::polyhedron, stream);
  }
}

/// With an `axis`, this gives the derivative along it.
Point trilinear(const std::array<Point, 8>& corners, const Point& t, std::size_t axis = 3) {
  using namespace detail::point_arithmetic;
  Point sum{};
  for (std::size_t c = 0; c < 8; ++c) {
    double weight = 1;
    for (std::size_t a = 0; a < 3; ++a) {
      const bool is_high = (c >> a & 1U) != 0;
      weight *= a == axis ? (is_high ? 1 : -1) : is_high ? t[a] : 1 - t[a];
    }
    sum = sum + weight * corners[c];
  }
  return sum;
}

std::optional<Point> coordinates_in(const std::array<Point, 8>& corners, const Point& p) {
  using namespace detail::point_arithmetic;
  Point t{0.4, 0.4, 0.4};
  for (int i = 0; i < 30; ++i) {
    const Point miss = p - trilinear(corners, t);
    if (norm(miss) < 1e-11) {
      if (std::ranges::min(t) < -1e-8 || std::ranges::max(t) > 1 + 1e-8) break;
      return t;
    }
    const Matrix edges{trilinear(corners, t, 0), trilinear(corners, t, 1),
                       trilinear(corners, t, 2)};
    for (std::size_t a = 0; a < 3; ++a) {
      Matrix replaced = edges;
      replaced[a] = miss;
      t[a] += detail::determinant(replaced) / detail::determinant(edges);
    }
  }
  return std::nullopt;
}

}  // namespace

Placement scaled_by(double spacing, const Point& origin) {
  using namespace detail::point_arithmetic;
  return [=](const Point& index) { return origin + spacing * index; };
}

Placement jittered(const Shape& shape, double amount, std::uint64_t seed) {
  return [=](Point p) {
    std::mt19937_64 engine(seed * 1000003 +
                           static_cast<std::uint64_t>(p[0] + 100 * p[1] + 1e4 * p[2]));
    for (std::size_t a = 0; a < 3; ++a) {
      const bool is_on_side = p[a] == 0 || p[a] + 1 == static_cast<double>(shape[a]);
      p[a] += is_on_side ? 0 : amount * from_minus_one_to_one(engine);
    }
    return p;
  };
}

MeshBlock curvilinear_block(const Shape& shape, const Placement& place) {
  const auto points = std::make_shared<const std::vector<Point>>(lattice_points(shape, place));
  return {CurvilinearGrid{shape, PointsView(*points)}, {}, points};
}

TestMesh::TestMesh(const Shape& shape, const Placement& place, Cells kind)
    : points(lattice_points(shape, place)) {
  std::mt19937_64 engine(shape[0]);
  const auto [nx, ny, nz] = shape;
  for (std::size_t i = 0; i < nx * ny * (nz - 1); ++i) {
    if (i % nx == nx - 1 || i / nx % ny == ny - 1) continue;
    Cube corners{};
    for (std::size_t c = 0; c < 8; ++c)
      corners[c] = static_cast<int>(i + c % 2 + nx * (c / 2 % 2 + ny * (c / 4)));
    // Wedges fill whole columns, so that their triangles match.
    const Cells mixture = i % (nx * ny) % 3 == 0 ? Cells::wedges
                          : engine() % 2 == 0    ? Cells::hexahedra
                                                 : Cells::pyramids;
    cut_cube(*this, corners, kind == Cells::mixed ? mixture : kind, engine);
  }
}

int TestMesh::add_point(const Point& p) {
  points.push_back(p);
  return static_cast<int>(points.size() - 1);
}

void TestMesh::add_cell(CellType type, const std::vector<int>& nodes) {
  types.push_back(type);
  connectivity.insert(connectivity.end(), nodes.begin(), nodes.end());
  offsets.push_back(static_cast<int>(connectivity.size()));
}

TestMesh TestMesh::unshared(double noise) const {
  std::mt19937_64 engine(points.size());
  TestMesh copy = *this;
  copy.points.clear();
  for (int& node : copy.connectivity) {
    Point p = points[static_cast<std::size_t>(node)];
    for (double& x : p) x += noise * from_minus_one_to_one(engine);
    node = copy.add_point(p);
  }
  return copy;
}

MeshBlock TestMesh::block() const {
  const auto held = std::make_shared<const TestMesh>(*this);
  return {
      UnstructuredGrid{PointsView(held->points), held->types, held->offsets, held->connectivity},
      {},
      held};
}

ReferenceTracer::ReferenceTracer(const TestMesh& mesh, const Flow& flow) {
  for (std::size_t i = 0; i < mesh.types.size(); ++i) {
    const std::string_view nodes = mesh.types[i] == CellType::hexahedron ? "01324576"
                                   : mesh.types[i] == CellType::wedge    ? "01223455"
                                   : mesh.types[i] == CellType::pyramid  ? "01324444"
                                                                         : "01223333";
    Hexahedron& cell = cells_.emplace_back();
    for (std::size_t c = 0; c < 8; ++c) {
      const int node =
          mesh.connectivity[static_cast<std::size_t>(mesh.offsets[i] + nodes[c] - '0')];
      const Point p = cell.points[c] = mesh.points[static_cast<std::size_t>(node)];
      cell.values[c] = flow(p);
      for (std::size_t a = 0; a < 3; ++a) {
        cell.box.min[a] = c == 0 ? p[a] : std::min(cell.box.min[a], p[a]);
        cell.box.max[a] = c == 0 ? p[a] : std::max(cell.box.max[a], p[a]);
      }
    }
  }
}

std::optional<Point> ReferenceTracer::velocity_at(const Point& p) {
  for (std::size_t tried = 0; tried < cells_.size(); ++tried, last_ = (last_ + 1) % cells_.size()) {
    const Hexahedron& cell = cells_[last_];
    const auto spans = [&](std::size_t a) {
      return cell.box.min[a] <= p[a] && p[a] <= cell.box.max[a];
    };
    if (!spans(0) || !spans(1) || !spans(2)) continue;
    if (const auto t = coordinates_in(cell.points, p)) return trilinear(cell.values, *t);
  }
  return std::nullopt;
}

std::optional<ReferenceTracer::End> ReferenceTracer::trace(const Point& seed, double length,
                                                           int steps) {
  using namespace detail::point_arithmetic;
  const double step = length / steps;
  End end{seed};
  for (; steps > 0; --steps) {
    const Point start = end.point;
    Point slope{};
    for (const auto& [ahead, weight] : {std::pair{0.0, 1}, {0.5, 2}, {0.5, 2}, {1.0, 1}}) {
      const std::optional<Point> velocity = velocity_at(start + ahead * step * slope);
      if (!velocity) return std::nullopt;
      slope = 1 / norm(*velocity) * *velocity;
      end = {end.point + weight * step / 6 * slope, end.time + weight * step / 6 / norm(*velocity)};
    }
  }
  return end;
}

TraceOptions Heard::listening(TraceOptions options) {
  options.on_message = [this](const Message& said) {
    text += said.code + ": " + said.text() + '\n';
  };
  return options;
}

}  // namespace clabi::testing
