#include "vtk/arrays.hpp"

#include <vtkDataSetAttributes.h>

#include <new>
#include <string_view>

#include "clabi/error.hpp"

namespace clabi::detail::filter {

std::string describe(vtkAbstractArray& array) {
  const char* name = array.GetName();
  return name != nullptr ? std::string("the array '") + name + "'" : "an array without a name";
}

bool is_ghost_array(vtkAbstractArray& array) {
  const char* name = array.GetName();
  return name != nullptr && std::string_view(name) == vtkDataSetAttributes::GhostArrayName();
}

void require_tuples(vtkAbstractArray& array, vtkIdType count) {
  if (array.GetNumberOfTuples() == count) return;
  throw InputError(describe(array) + " has " + std::to_string(array.GetNumberOfTuples()) +
                   " tuples, but the grid needs " + std::to_string(count));
}

vtkSmartPointer<vtkAbstractArray> make_array(int type, const char* name, int components,
                                             std::size_t tuples) {
  auto array = vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(type));
  array->SetName(name);
  array->SetNumberOfComponents(components);
  if (!array->SetNumberOfValues(static_cast<vtkIdType>(tuples) * components))
    throw std::bad_alloc();
  return array;
}

}  // namespace clabi::detail::filter
