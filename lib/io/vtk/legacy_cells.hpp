#pragma once

#include <array>
#include <optional>
#include <string>

#include "io/vtk/legacy_file.hpp"
#include "io/vtk/vtk_cells.hpp"

namespace clabi::detail {

/// The points and cells of a legacy UNSTRUCTURED_GRID or POLYDATA.
class LegacyCells {
 public:
  /// `file` must outlive this.
  LegacyCells(LegacyFile& file, bool is_poly_data) : file_(file), is_poly_data_(is_poly_data) {}

  /// Reads what follows a keyword. Returns false for one that is not of points or cells.
  bool read(const std::string& word);
  /// Reads the count after POINT_DATA or CELL_DATA, and checks it.
  std::size_t count_of(Centering centering);
  void hand_to(FieldSource& source);

 private:
  CellArray read_cells(const std::string& name);
  ReadNumbers next(const std::string& name, const std::string& type, std::size_t count);
  std::size_t cell_count() const;

  LegacyFile& file_;
  bool is_poly_data_;
  VtkMesh mesh_;
  std::optional<std::size_t> point_count_;
  /// In the order of PolyCells. An unstructured grid has only the first.
  std::array<std::optional<CellArray>, 4> lists_;
  bool has_cell_data_ = false;
};

}  // namespace clabi::detail
