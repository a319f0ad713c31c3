#include "vtk/grid_input.hpp"

#include <cmath>

#include "vtk/arrays.hpp"
#include "vtk/views.hpp"

namespace clabi::detail::filter {
namespace {

/// Vectors that no visible cell uses often hold fill values, which must not pass for speeds.
void blank_unused(vtkDataArray& vectors, Centering centering, const Cells& cells,
                  const HiddenCells& hidden) {
  std::vector<bool> is_unused(hidden.begin(), hidden.end());
  if (centering == Centering::points) {
    is_unused.assign(static_cast<std::size_t>(vectors.GetNumberOfTuples()), true);
    for (std::size_t cell = 0; cell < cells.count(); ++cell) {
      if (hidden[cell] != 0) continue;
      for (const std::size_t point : cells.points_of(cell)) is_unused[point] = false;
    }
  }
  for (std::size_t i = 0; i < is_unused.size(); ++i) {
    if (is_unused[i]) vectors.SetTuple3(static_cast<vtkIdType>(i), NAN, NAN, NAN);
  }
}

VectorField view_of(const Grid& grid, const vtkSmartPointer<vtkDataArray>& numbers,
                    Centering centering) {
  const auto count = static_cast<std::size_t>(numbers->GetNumberOfValues());
  if (const float* floats = values_of<float>(*numbers))
    return VectorField::view(grid, std::span(floats, count), centering, owner_of(numbers));
  const double* doubles = values_of<double>(*numbers);
  return VectorField::view(grid, std::span(doubles, count), centering, owner_of(numbers));
}

}  // namespace

GridInput::GridInput(const Blocks& blocks)
    : numbers_(joined_numbers(blocks.vectors)),
      field_(view_of(grid_of(*blocks.leaves[0]).value(), numbers_, blocks.centering)),
      cells_(field_.grid()),
      hidden_(std::move(find_hidden_cells(blocks.leaves, *blocks.whole)[0])),
      is_on_cells_(blocks.centering == Centering::cells) {
  if (has_hidden_cells()) {
    if (numbers_ == blocks.vectors[0]) numbers_ = joined_numbers(blocks.vectors, true);
    blank_unused(*numbers_, blocks.centering, cells_, hidden_);
    field_ = view_of(field_.grid(), numbers_, blocks.centering);
  }
  floats_ = values_of<float>(*numbers_);
  doubles_ = values_of<double>(*numbers_);
}

Flow GridInput::flow_at(const Spot& spot) const {
  const auto flow_in = [&](const auto* vectors) {
    return is_on_cells_ ? Flow{load(vectors + 3 * cells_.id_of(spot))}
                        : cells_.flow_at(spot, vectors);
  };
  return floats_ != nullptr ? flow_in(floats_) : flow_in(doubles_);
}

}  // namespace clabi::detail::filter
