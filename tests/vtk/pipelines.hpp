#pragma once

// Grids, and filters of either class on them.

#include <vtkDataSet.h>
#include <vtkImageData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkSmartPointer.h>
#include <vtkStreamTracer.h>

#include <functional>
#include <string>
#include <vector>

#include "clabi/field/geometry.hpp"

namespace clabi::testing {

using Velocity = std::function<Point(const Point&)>;
using Setup = std::function<void(vtkStreamTracer&)>;

/// Linear, so that every grid holds it exactly. Its vorticity is (0, 0, 2).
inline Point helix(const Point& p) { return {-p[1], p[0], 0.5}; }
/// Smooth, but with no symmetry that could hide a mistake.
Point swirl(const Point& p);

/// From -4 to 4 on each axis that has more than one point, with an extent that is not at 0.
vtkSmartPointer<vtkImageData> make_image(const std::array<int, 3>& points = {17, 17, 17});
/// From -4 to 4, with cells that differ by a factor of 4.
vtkSmartPointer<vtkRectilinearGrid> make_rectilinear();

/// Fills `array`, or a new one of floats, and makes it the active vectors, named "flow".
vtkDataArray& set_vectors(vtkDataSet& data, const Velocity& velocity,
                          vtkDataArray* array = nullptr);

vtkSmartPointer<vtkPolyData> make_seeds(const std::vector<Point>& points);
/// Some lie outside, some on the edge, and some at random.
std::vector<Point> mixed_seeds();

/// With RK4 in both directions, for a length of 6.
void connect(vtkStreamTracer& filter, vtkDataObject* data, const std::vector<Point>& seeds);

struct Outputs {
  vtkSmartPointer<vtkPolyData> ours;
  vtkSmartPointer<vtkPolyData> theirs;
};

Outputs trace_both(vtkDataObject* data, const std::vector<Point>& seeds, const Setup& setup = {});

std::vector<vtkIdType> ids_of(vtkPolyData& lines, vtkIdType line);
Point point_of(vtkDataSet& data, vtkIdType id);
double distance_between(const Point& a, const Point& b);
int reason_of(vtkPolyData& lines, vtkIdType line);
/// Each array's name, type, components and role.
std::string layout_of(vtkDataSetAttributes& arrays);

}  // namespace clabi::testing
