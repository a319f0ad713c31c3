#pragma once

#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include <vector>

#include "clabi/field/vector_field.hpp"
#include "vtk/cells.hpp"

namespace clabi::detail::filter {

/// The one data set with points in `object`, which may be composite. Null if there is none.
vtkDataSet* data_set_in(vtkDataObject* object);

/// The vectors of a data set, as they were when this was made.
class Input {
 public:
  Input(vtkDataSet& data, vtkDataArray& vectors, Centering centering);

  /// Whether these are the same, and were not modified since.
  bool is_current(vtkDataSet& data, vtkDataArray& vectors, Centering centering) const;

  const VectorField& field() const { return field_; }
  const Cells& cells() const { return cells_; }
  /// Whether a float can tell places in the narrowest cell apart.
  bool fits_floats() const { return fits_floats_; }

  bool has_hidden_cells() const { return !hidden_.empty(); }
  bool is_hidden(const Spot& spot) const {
    return has_hidden_cells() && hidden_[cells_.id_of(spot)];
  }

  /// As vtkStreamTracer reports it: cell vectors are constant in each cell.
  Flow flow_at(const Spot& spot) const;

 private:
  // These are only compared.
  const vtkDataSet* data_;
  const vtkDataArray* vectors_;
  vtkMTimeType modified_;

  /// The vectors themselves if they are interleaved floats or doubles, and otherwise a copy.
  vtkSmartPointer<vtkDataArray> numbers_;
  VectorField field_;
  Cells cells_;
  std::vector<bool> hidden_;
  bool fits_floats_;
  bool is_on_cells_;
  // One of these points into `numbers_`.
  const float* floats_;
  const double* doubles_;
};

}  // namespace clabi::detail::filter
