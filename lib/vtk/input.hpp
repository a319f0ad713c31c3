#pragma once

#include <vtkDataArray.h>
#include <vtkDataSet.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "clabi/field/vector_field.hpp"

namespace clabi::detail::filter {

class GridInput;
class MeshInput;

/// The data sets that lines run through, and the vectors of each.
struct Blocks {
  vtkDataObject* whole = nullptr;
  std::vector<vtkDataSet*> leaves{};
  std::vector<vtkDataArray*> vectors{};
  Centering centering = Centering::points;
  /// The number of leaves that are left out for want of the vectors. Boundaries do not count.
  std::size_t without_vectors = 0;
};

/// Gives a data set's vectors or null, and sets their vtkDataObject::FieldAssociations.
using VectorFinder = std::function<vtkDataArray*(vtkDataSet&, int& association)>;

/// Throws InputError if the leaves have no vectors that can be traced.
Blocks choose_blocks(vtkDataObject& whole, std::vector<vtkDataSet*> leaves,
                     const VectorFinder& find_vectors);

struct CellSizes {
  double narrowest = 0;
  double widest = 0;
  double longest_diagonal = 0;
};

/// The vectors of the filter's input, as they were when this was made.
class Input {
 public:
  /// Shares the mesh of `previous`, if only the arrays have changed since.
  static std::unique_ptr<Input> make(const Blocks& blocks, const Input* previous);
  virtual ~Input() = default;

  /// One of these two is null.
  virtual const GridInput* grid() const { return nullptr; }
  virtual const MeshInput* mesh() const { return nullptr; }

  virtual const VectorField& field() const = 0;
  virtual CellSizes sizes() const = 0;
  virtual bool is_volume() const = 0;
  /// Says whether a float can tell places in the narrowest cell apart.
  bool fits_floats() const { return fits_floats_; }

 private:
  bool fits_floats_ = true;
};

}  // namespace clabi::detail::filter
