#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/meshes/join_blocks.hpp"
#include "io/variables/variables.hpp"
#include "io/vtk/vtk_conventions.hpp"

namespace clabi::detail {

/// One dataset of a VTKHDF file: the root group, a block or a level of AMR. Names are within it.
struct HdfGroup {
  struct Array {
    ArrayInfo info;
    const Variable* variable;
    /// The table under Steps that says where each step's values begin.
    std::string offsets;
  };

  /// Such as "ImageData".
  std::string kind() const;
  /// An attribute, which must have `count` numbers.
  std::vector<double> numbers(const char* key, std::size_t count, std::vector<double> usual) const;
  std::vector<std::int64_t> integers(const char* key, std::size_t count) const;

  const Variable* find(const std::string& name) const { return file->find(path + "/" + name); }
  const Variable& required(const std::string& name) const;
  /// All the numbers of a dataset of counts or offsets.
  std::vector<std::size_t> counts(const std::string& name) const;
  /// Some of a dataset's rows. Reading them throws InputError if it has too few.
  ReadNumbers rows(const Variable& variable, std::size_t first, std::size_t count) const;
  /// Those of PointData or CellData, with a value in each row.
  std::vector<Array> arrays(Centering centering) const;

  /// Sets `step`, if there are steps.
  void choose_step(const ReadOptions& options, FieldSource& source);
  /// Where this step's share of a dataset begins, by one of the tables under Steps.
  std::size_t offset_in(const std::string& table, std::size_t usual, std::size_t column = 0) const;

  std::shared_ptr<VariableFile> file;
  std::string path;
  std::optional<std::size_t> step{};
};

/// The numbers in each row.
std::size_t row_width(const Variable& variable);

std::unique_ptr<FieldSource> open_hdf_grid(const HdfGroup& group, const ReadOptions& options);
/// Adds each partition of an UnstructuredGrid or a PolyData that has any cells.
void add_hdf_meshes(HdfGroup group, const ReadOptions& options, std::vector<SourcePart>& parts);

}  // namespace clabi::detail
