#include "vtk/point_arrays.hpp"

#include <vtkDataSet.h>
#include <vtkMath.h>

#include "vtk/arrays.hpp"
#include "vtk/grid_input.hpp"
#include "vtk/mesh_input.hpp"

namespace clabi::detail::filter {
namespace {

/// `Count` is std::size_t, or a constant that lets the compiler unroll the loops.
template <class Number, class Read, class Count>
inline void interpolate_at(const Stencil& stencil, const Read& read, Count components, Number* to) {
  for (std::size_t c = 0; c < components; ++c) {
    double sum = 0;
    for (std::size_t i = 0; i < stencil.points.size(); ++i)
      sum += stencil.weights[i] * read(stencil.points[i], c);
    vtkMath::RoundDoubleToIntegralIfNecessary(sum, to + c);
  }
}

template <class Number, class Count>
void interpolate_values(const Number* values, const Cells& cells, std::span<const Spot> spots,
                        Count components, Number* to) {
  const auto read = [=](std::size_t point, std::size_t c) {
    return static_cast<double>(values[point * components + c]);
  };
  for_each_spot(
      spots, [&](const Spot& spot) { cells.prefetch_corners(spot, values, components); },
      [&](std::size_t i) {
        interpolate_at(cells.stencil(spots[i]), read, components, to + i * components);
      });
}

template <class Number>
void interpolate(vtkDataArray& from, const Cells& cells, std::span<const Spot> spots,
                 vtkAbstractArray& to, std::size_t first) {
  const auto components = static_cast<std::size_t>(from.GetNumberOfComponents());
  Number* out = values_of<Number>(to) + first * components;
  if (const Number* values = values_of<Number>(from)) {
    if constexpr (std::is_floating_point_v<Number>) {
      constexpr std::integral_constant<std::size_t, 3> three;
      if (components == three) return interpolate_values(values, cells, spots, three, out);
    }
    return interpolate_values(values, cells, spots, components, out);
  }
  const auto read = [&](std::size_t point, std::size_t c) {
    return from.GetComponent(static_cast<vtkIdType>(point), static_cast<int>(c));
  };
  for (std::size_t i = 0; i < spots.size(); ++i)
    interpolate_at(cells.stencil(spots[i]), read, components, out + i * components);
}

template <class Number>
void interpolate_traced(std::span<const float> values, std::span<const Station> stations,
                        vtkAbstractArray& to, std::size_t first) {
  const auto components = static_cast<std::size_t>(to.GetNumberOfComponents());
  Number* out = values_of<Number>(to) + first * components;
  for (const Station& station : stations) {
    for (std::size_t c = 0; c < components; ++c)
      vtkMath::RoundDoubleToIntegralIfNecessary(value_at(station, values, components, c), out++);
  }
}

vtkIdType nearest_point(const Cells& cells, const Spot& spot) {
  const auto [points, weights] = cells.stencil(spot);
  const auto heaviest = std::ranges::max_element(weights) - weights.begin();
  return static_cast<vtkIdType>(points[static_cast<std::size_t>(heaviest)]);
}

}  // namespace

PointArrays::PointArrays(vtkDataSet& from, const Input& input, const Streamlines& lines,
                         vtkPointData& to, std::size_t count)
    : grid_(input.grid()) {
  constexpr int left_out = 0;
  constexpr int nearest = 2;
  vtkPointData& arrays = *from.GetPointData();
  for (int i = 0; i < arrays.GetNumberOfArrays(); ++i) {
    vtkAbstractArray& array = *arrays.GetAbstractArray(i);
    const int role = arrays.IsArrayAnAttribute(i);
    const int rule = role < 0 ? 1 : to.GetCopyAttribute(role, vtkDataSetAttributes::INTERPOLATE);
    if (rule == left_out || is_ghost_array(array)) continue;
    if (grid_ == nullptr && !input.mesh()->point_arrays().contains(i)) continue;
    require_tuples(array, from.GetNumberOfPoints());

    Pair pair{&array, make_array(array.GetDataType(), array.GetName(),
                                 array.GetNumberOfComponents(), count)};
    if (grid_ == nullptr) pair.traced = lines.attribute(input.mesh()->point_arrays().at(i)).values;
    pair.to->CopyComponentNames(&array);
    if (array.HasInformation()) pair.to->CopyInformation(array.GetInformation());
    auto* numbers = vtkDataArray::SafeDownCast(&array);
    if (numbers != nullptr)
      vtkDataArray::SafeDownCast(pair.to)->SetLookupTable(numbers->GetLookupTable());
    const int place = to.AddArray(pair.to);
    for (int each = 0; each < vtkDataSetAttributes::NUM_ATTRIBUTES; ++each) {
      if (arrays.GetAbstractAttribute(each) == &array) to.SetActiveAttribute(place, each);
    }
    const bool can_mix = numbers != nullptr && array.GetDataType() != VTK_BIT && rule != nearest;
    (can_mix || grid_ == nullptr ? interpolated_ : copied_).push_back(pair);
  }
  if (!copied_.empty()) nearest_.resize(count);
}

void PointArrays::fill(std::size_t first, std::span<const Station> stations,
                       std::span<const Spot> spots) {
  for (const Pair& pair : interpolated_) {
    auto& from = static_cast<vtkDataArray&>(*pair.from);
    switch (from.GetDataType()) {
      vtkTemplateMacro(grid_ != nullptr
                           ? interpolate<VTK_TT>(from, grid_->cells(), spots, *pair.to, first)
                           : interpolate_traced<VTK_TT>(pair.traced, stations, *pair.to, first));
    }
  }
  if (copied_.empty()) return;
  for (const Spot& spot : spots) nearest_[first++] = nearest_point(grid_->cells(), spot);
}

void PointArrays::finish() {
  for (const Pair& pair : copied_) {
    vtkIdType point = 0;
    for (const vtkIdType source : nearest_) pair.to->SetTuple(point++, source, pair.from);
  }
}

}  // namespace clabi::detail::filter
