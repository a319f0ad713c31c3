#pragma once

// Meshes for tests, and a float64 reference tracer that works in the world's coordinates.

#include <cstdint>
#include <optional>
#include <vector>

#include "trace/flows.hpp"

namespace clabi::testing {

using Shape = std::array<std::size_t, 3>;
/// Gives the position of a lattice's point from its indices.
using Placement = std::function<Point(const Point&)>;

Placement scaled_by(double spacing, const Point& origin = {});
/// Moves each point by up to `amount`, but keeps those on the sides of the lattice in their planes.
Placement jittered(const Shape& shape, double amount, std::uint64_t seed = 1);

MeshBlock curvilinear_block(const Shape& shape, const Placement& place);

enum class Cells { hexahedra, tetrahedra, wedges, pyramids, polyhedra, mixed };

struct TestMesh {
  TestMesh() = default;
  /// Cuts each cell of a lattice. The nodes of each start at a random corner, in either handedness.
  TestMesh(const Shape& shape, const Placement& place, Cells kind);

  int add_point(const Point& p);
  void add_cell(CellType type, const std::vector<int>& nodes);
  /// Gives each cell points of its own, which are moved by up to `noise`.
  TestMesh unshared(double noise = 0) const;
  /// These have a copy of the arrays.
  MeshBlock block() const;
  Mesh mesh() const { return Mesh::view({block()}); }

  std::vector<Point> points;
  std::vector<CellType> types;
  std::vector<int> offsets{0};
  std::vector<int> connectivity;
};

/// RK4 on the cells' interpolants of `flow` at their points. It knows the four linear volumes.
class ReferenceTracer {
 public:
  ReferenceTracer(const TestMesh& mesh, const Flow& flow);

  struct End {
    Point point;
    double time = 0;
  };
  /// Gives nothing for a line that leaves the mesh.
  std::optional<End> trace(const Point& seed, double length, int steps);

 private:
  /// Any of the four volumes is a hexahedron with some corners repeated.
  struct Hexahedron {
    std::array<Point, 8> points, values;
    Box box;
  };
  std::optional<Point> velocity_at(const Point& p);

  std::vector<Hexahedron> cells_;
  std::size_t last_ = 0;
};

/// Keeps the codes and the texts of a trace's messages.
struct Heard {
  TraceOptions listening(TraceOptions options);
  std::string text;
};

}  // namespace clabi::testing
