#include "field/coordinates.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

using Indices = std::vector<std::size_t>;

/// Calls visit(indices, component, number) for each number of an array.
template <class Visit>
void for_each_coordinate(const CoordinateArray& array, const Visit& visit) {
  const std::size_t width = array.names.size();
  Indices at(array.shape.size());
  array.read([&](std::size_t first, std::span<const double> numbers) {
    std::size_t rest = first / width;
    for (const std::size_t i : array.storage_order) {
      at[i] = rest % array.shape[i];
      rest /= array.shape[i];
    }
    std::size_t component = first % width;
    for (const double number : numbers) {
      visit(at, component, number);
      if (++component < width) continue;
      component = 0;
      for (const std::size_t i : array.storage_order) {
        if (++at[i] < array.shape[i]) break;
        at[i] = 0;
      }
    }
  });
}

/// A list of one coordinate says nothing of the other axes, so it cannot make a grid curvilinear.
bool is_list(const CoordinateArray& array) {
  return array.names.size() == 1 &&
         std::ranges::count_if(array.shape, [](std::size_t size) { return size > 1; }) <= 1;
}

struct Edge {
  double width() const { return std::abs(line.values.back() - line.values.front()); }

  const CoordinateArray* array;
  CoordinateLine line;
};

/// For each of the array's coordinates, the edge from the first point along which it changes most.
std::vector<Edge> widest_edges(const CoordinateArray& array) {
  const std::size_t rank = array.shape.size();
  std::vector<std::vector<Edge>> edges(array.names.size());
  for (std::vector<Edge>& of_coordinate : edges) {
    for (std::size_t i = 0; i < rank; ++i) of_coordinate.push_back({&array, {i, {}}});
  }
  for_each_coordinate(array, [&](const Indices& at, std::size_t component, double number) {
    std::size_t sum = 0;
    for (const std::size_t index : at) sum += index;
    for (std::size_t i = 0; i < rank; ++i) {
      if (at[i] != sum) continue;
      // Memory is taken only now, once the reader has checked the shape against its file.
      std::vector<double>& values = edges[component][i].line.values;
      values.resize(array.shape[i]);
      values[at[i]] = number;
    }
  });
  const auto merit = [&](const Edge& edge) {
    return is_list(array) ? static_cast<double>(edge.line.values.size()) : edge.width();
  };
  std::vector<Edge> widest;
  for (std::vector<Edge>& of_coordinate : edges)
    widest.push_back(std::move(*std::ranges::max_element(of_coordinate, {}, merit)));
  return widest;
}

/// A coordinate must be constant if it barely changes, or if a wider one varies along its index.
void settle_constants(std::vector<Edge>& edges) {
  std::vector<Edge*> by_width;
  for (Edge& edge : edges) {
    const auto is_narrower = [&](const Edge* other) { return other->width() < edge.width(); };
    by_width.insert(std::ranges::find_if(by_width, is_narrower), &edge);
  }
  for (auto next = by_width.begin(); next != by_width.end(); ++next) {
    Edge& edge = **next;
    if (is_list(*edge.array)) continue;
    const bool is_taken = std::any_of(by_width.begin(), next, [&](const Edge* wider) {
      return wider->array->shape == edge.array->shape && wider->line.index == edge.line.index;
    });
    if (is_taken || edge.width() <= 1e-12 * by_width.front()->width())
      edge.line = {std::nullopt, {edge.line.values.front()}};
  }
}

/// The smallest gap between neighbours. With one value there is none, and it is infinite.
double smallest_cell(std::span<const double> values) {
  double smallest = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i < values.size(); ++i)
    smallest = std::min(smallest, std::abs(values[i] - values[i - 1]));
  return smallest;
}

/// How far a point may lie from a line. A constant has no cells, and goes by the others' smallest.
double slack_of(const CoordinateLine& line, std::span<const Edge> all, double tolerance) {
  double cell = smallest_cell(line.values);
  for (const Edge& other : line.index ? std::span<const Edge>() : all)
    cell = std::min(cell, smallest_cell(other.line.values));
  if (std::isinf(cell)) cell = 0;
  const double largest = std::max(std::abs(line.values.front()), std::abs(line.values.back()));
  return std::max(tolerance * cell, std::min(1e-5 * largest, 2e-2 * cell));
}

/// Describes the array's first point that lies off the lines. Empty if there is none.
std::string first_stray_point(const CoordinateArray& array, std::span<const Edge> all,
                              double tolerance) {
  std::vector<std::pair<const CoordinateLine*, double>> own;
  for (const Edge& edge : all) {
    if (edge.array == &array) own.emplace_back(&edge.line, slack_of(edge.line, all, tolerance));
  }
  std::string evidence;
  for_each_coordinate(array, [&](const Indices& at, std::size_t component, double number) {
    const auto [line, slack] = own[component];
    const double expected = line->values[line->index ? at[*line->index] : 0];
    if (std::abs(number - expected) <= slack || !evidence.empty()) return;
    const std::string found = fmt::format("point ({}) has {} = {:g}", fmt::join(at, ", "),
                                          array.names[component], number);
    if (!std::isfinite(number))
      throw InputError(failure("invalid_coordinates", "{}; it must be a finite number", found));
    evidence = fmt::format("{}, where a grid along the axes would have {:g}", found, expected);
  });
  return evidence;
}

}  // namespace

GridFit classify_coordinates(std::span<const CoordinateArray> arrays, double tolerance) {
  std::vector<Edge> edges;
  for (const CoordinateArray& array : arrays) {
    for (Edge& edge : widest_edges(array)) edges.push_back(std::move(edge));
  }
  settle_constants(edges);
  for (const CoordinateArray& array : arrays) {
    if (is_list(array)) continue;
    std::string evidence = first_stray_point(array, edges, tolerance);
    if (!evidence.empty()) return {GridKind::curvilinear, {}, std::move(evidence)};
  }
  GridFit fit;
  for (Edge& edge : edges) {
    if (!is_evenly_spaced(edge.line.values)) fit.kind = GridKind::rectilinear;
    fit.lines.push_back(std::move(edge.line));
  }
  return fit;
}

}  // namespace clabi::detail
