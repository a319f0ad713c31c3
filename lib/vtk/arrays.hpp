#pragma once

// Helpers for VTK's arrays.

#include <vtkAOSDataArrayTemplate.h>
#include <vtkFieldData.h>
#include <vtkSmartPointer.h>
#include <vtkTypeTraits.h>

#include <cstddef>
#include <string>

namespace clabi::detail::filter {

/// Null unless the array holds its numbers as this type, and interleaved.
template <class Number>
Number* values_of(vtkAbstractArray& array) {
  auto* typed = vtkAOSDataArrayTemplate<Number>::FastDownCast(&array);
  return typed != nullptr ? typed->GetPointer(0) : nullptr;
}

/// For a message.
std::string describe(vtkAbstractArray& array);

/// A mix of ghost flags means nothing, and could hide a line's points.
bool is_ghost_array(vtkAbstractArray& array);

void require_tuples(vtkAbstractArray& array, vtkIdType count);

/// `type` is a code such as VTK_FLOAT. The values are not set.
vtkSmartPointer<vtkAbstractArray> make_array(int type, const char* name, int components,
                                             std::size_t tuples);

/// Returns the values, for the caller to set.
template <class Number>
Number* add_array(vtkFieldData& to, const char* name, int components, std::size_t tuples) {
  const auto array = make_array(vtkTypeTraits<Number>::VTK_TYPE_ID, name, components, tuples);
  to.AddArray(array);
  return values_of<Number>(*array);
}

}  // namespace clabi::detail::filter
