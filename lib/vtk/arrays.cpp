#include "vtk/arrays.hpp"

#include <vtkDataSetAttributes.h>

#include <new>
#include <string_view>

#include "clabi/error.hpp"
#include "support/platform/memory_block.hpp"

namespace clabi::detail::filter {
namespace {

/// Faulting in small pages would take longer than computing the values that fill them.
template <class Number>
void offer_huge_pages(vtkAbstractArray& array, std::size_t count) {
  auto* typed = vtkAOSDataArrayTemplate<Number>::FastDownCast(&array);
  if (typed == nullptr) return;
  if (void* memory = allocate_huge_pages(count * sizeof(Number))) {
    typed->SetArray(static_cast<Number*>(memory), static_cast<vtkIdType>(count), 0,
                    vtkAbstractArray::VTK_DATA_ARRAY_FREE);
  }
}

}  // namespace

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
  const std::size_t count = tuples * static_cast<std::size_t>(components);
  switch (type) { vtkTemplateMacro(offer_huge_pages<VTK_TT>(*array, count)); }
  if (array->GetNumberOfValues() == 0 && !array->SetNumberOfValues(static_cast<vtkIdType>(count)))
    throw std::bad_alloc();
  return array;
}

}  // namespace clabi::detail::filter
