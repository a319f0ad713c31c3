#pragma once

#include <functional>

#include "io/models/sheet.hpp"
#include "io/variables/grid_dimensions.hpp"

namespace clabi::detail {

/// The horizontal dimensions of a variable on a lattice.
struct ModelPlane {
  Dimension i;
  Dimension j;
};

/// One level of a model's output at one time. A reader gives it a mesh and arrays.
class ModelSource : public FieldSource {
 public:
  using Numbers = std::vector<double>;

  ModelSource(VariableFile& file, GridVectors vectors, const ReadOptions& options);

  VariableFile& file() const { return file_; }
  const GridVectors& vectors() const { return vectors_; }
  /// The components along x and y. They are one variable if that holds vectors.
  const Variable& u() const { return *vectors_.variables.front(); }
  const Variable& v() const { return *vectors_.variables[vectors_.variables.size() > 1 ? 1 : 0]; }

  /// Chooses an index along each dimension of u but these, and says which.
  void choose_slice(const std::vector<Dimension>& horizontal, const ReadOptions& options);
  /// The part of a variable at the chosen indices. Null if it lacks one of the `kept` dimensions,
  /// or has one along which no index is chosen.
  std::optional<Slab> slab_of(const Variable& variable, const std::vector<Dimension>& kept) const;
  /// The values in that part, with NaN for missing ones. The first of `kept` runs fastest, and
  /// there are two at most.
  Numbers values_of(const Variable& variable, const std::vector<Dimension>& kept);
  Sheet<double> sheet_in(const Variable& variable, const ModelPlane& plane);

  void add_array(const Variable& variable, Centering centering, std::function<Numbers()> values,
                 std::size_t components = 1);
  void add_component(const Variable& variable, Centering centering, Numbers values);
  /// Checks the options once a reader has accepted the file, and takes that file over.
  void finish(std::unique_ptr<VariableFile> file, const ReadOptions& options);

  void read(std::size_t array, const NumberSink& sink) override { sink(0, values_.at(array)()); }

 private:
  std::optional<std::size_t> index_along(const Dimension& dimension) const;
  void refuse_volume(const ReadOptions& options) const;

  VariableFile& file_;
  std::unique_ptr<VariableFile> owned_;
  GridVectors vectors_;
  bool heeds_ranges_;
  std::vector<GridDimension> chosen_;
  std::vector<std::function<Numbers()>> values_;
};

}  // namespace clabi::detail
