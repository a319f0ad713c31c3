#include "io/vtk/legacy_cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/meshes/join_blocks.hpp"
#include "support/arithmetic.hpp"

namespace clabi::detail {

ReadNumbers LegacyCells::next(const std::string& name, const std::string& type, std::size_t count) {
  return [=, this](const NumberSink& sink) { file_.read_next(name, type, count, sink); };
}

CellArray LegacyCells::read_cells(const std::string& name) {
  const std::size_t count = file_.count();
  const std::size_t size = file_.count();
  if (!file_.takes("offsets")) {
    IndexList stream;
    append_indices(stream, size, next(name, "int", size));
    return file_.locate([&] { return CellArray::from_sizes(std::move(stream), count); });
  }
  CellArray cells;
  append_indices(cells.offsets, count, next("OFFSETS", file_.keyword(), count));
  if (file_.takes("metadata")) file_.skip_metadata();
  if (!file_.takes("connectivity")) file_.fail("expected CONNECTIVITY after the OFFSETS");
  append_indices(cells.entries, size, next("CONNECTIVITY", file_.keyword(), size));
  return cells;
}

bool LegacyCells::read(const std::string& word) {
  static constexpr std::array<std::string_view, 4> poly_names{"VERTICES", "LINES", "POLYGONS",
                                                              "TRIANGLE_STRIPS"};
  if (word == "points") {
    if (point_count_) file_.fail("POINTS comes a second time");
    const std::size_t count = point_count_.emplace(file_.count());
    mesh_.read_points(count, next("POINTS", file_.keyword(), saturating_product(count, 3)));
    file_.last_components = 3;
    return true;
  }
  if (word == "cell_types" && !is_poly_data_) {
    const std::size_t count = file_.count();
    mesh_.read_types(count, next("CELL_TYPES", "int", count));
    return true;
  }
  for (std::size_t i = 0; i < (is_poly_data_ ? lists_.size() : 1); ++i) {
    const std::string name(is_poly_data_ ? poly_names[i] : "CELLS");
    if (word != lower_case(name)) continue;
    if (lists_[i] || has_cell_data_) file_.fail(name + " must come once, and before CELL_DATA");
    file_.last_components = 1;
    lists_[i] = read_cells(name);
    return true;
  }
  return false;
}

std::size_t LegacyCells::cell_count() const {
  std::size_t count = 0;
  for (const std::optional<CellArray>& list : lists_) count += list ? list->size() : 0;
  return count;
}

std::size_t LegacyCells::count_of(Centering centering) {
  if (!point_count_) file_.fail("POINTS must come before the data");
  const bool of_cells = centering == Centering::cells;
  const std::size_t expected = of_cells ? cell_count() : *point_count_;
  has_cell_data_ = has_cell_data_ || of_cells;
  const std::size_t declared = file_.count();
  if (declared != expected) {
    file_.fail(fmt::format("the data is for {} {}, but there are {}", declared,
                           of_cells ? "cells" : "points", expected));
  }
  return declared;
}

void LegacyCells::hand_to(FieldSource& source) {
  if (!point_count_) file_.fail("the file has no POINTS");
  if (cell_count() == 0) throw InputError(no_cells());
  for (std::size_t i = 0; i < lists_.size(); ++i) {
    std::optional<CellArray>& list = lists_[i];
    if (list && is_poly_data_) {
      mesh_.add_poly_cells(static_cast<PolyCells>(i), std::move(*list));
    } else if (list) {
      mesh_.set_cells(std::move(*list));
    }
  }
  std::move(mesh_).hand_to(source);
}

}  // namespace clabi::detail
